#include "convert/timeline/image.h"

#include "convert/timeline/definitions.h"

struct image *image_new(void) {
    struct image *image = g_new0(struct image, 1);
    image->anchors = g_array_new(FALSE, FALSE, sizeof(struct litl_anchor));
    image->functions = g_hash_table_new(NULL, NULL);
    image->kept = g_ptr_array_new_with_free_func(g_free);
    return image;
}

void image_free(struct image *image) {
    litl_image_close(&image->file);
    g_array_free(image->anchors, TRUE);
    g_hash_table_unref(image->functions);
    if (image->mappings)
        g_array_free(image->mappings, TRUE);
    g_ptr_array_unref(image->kept);
    bindings_clear(&image->memberships);
    bindings_clear(&image->persistents);
    bindings_clear(&image->windows);
    bindings_clear(&image->openings);
    g_free(image);
}

char *image_host_in_name(const char *path) {
    char *name = g_path_get_basename(path);
    char *dash = strrchr(name, '-');
    if (dash)
        *dash = 0;
    return name;
}

static void report_problems(struct trace *trace, const struct litl_image *file) {
    if (file->problems & LITL_BAD_HEADER)
        store_warn(trace, "%s has a damaged header; its times may be wrong", file->path);
    if (file->problems & LITL_BAD_CHUNKS)
        store_warn(trace, "%s is damaged; only its intact parts are read", file->path);
    if (file->problems & LITL_MISSING_CHUNKS)
        store_warn(trace, "%s lacks some of its records", file->path);
    if (file->problems & LITL_TRUNCATED)
        store_warn(trace, "%s is cut short%s; it is read as far as it goes", file->path,
                   file->has_live_file ? "" : ", or its " LITL_LIVE_SUFFIX " file is missing");
    if (file->problems & LITL_BAD_LIVE_FILE)
        store_warn(trace, "%.*s%s is damaged; the last records of its process may be missing",
                   (int)(strlen(file->path) - strlen(LITL_TRACE_SUFFIX)), file->path,
                   LITL_LIVE_SUFFIX);
}

static void count_lost_calls(struct trace *trace, struct image *image) {
    const struct litl_image *file = &image->file;
    uint64_t lost = 0;
    for (size_t i = 0; i < file->tally_count; i++) {
        uint64_t calls = file->tallies[i] & ((UINT64_C(1) << LITL_TALLY_SHIFT) - 1);
        struct function *function =
            definitions_function(image, file->tallies[i] >> LITL_TALLY_SHIFT);
        if (function)
            function->untimed_calls += calls;
        image->lacks_messages |= file->stop == LITL_STOP_NONE && function &&
                                 function->role >= LITL_ROLE_SEND &&
                                 function->role <= LITL_ROLE_COLLECTIVE;
        lost += calls;
    }
    trace->lost_events += lost;
    if (lost == 0 && file->stop == LITL_STOP_NONE)
        return;
    const char *cause = file->stop == LITL_STOP_NONE       ? ""
                        : file->stop == LITL_STOP_MAX_SIZE ? "recording reached --max-size; "
                                                           : "recording stopped at a write error; ";
    store_warn(trace, "%s: %s%" G_GUINT64_FORMAT " calls were counted but not recorded", file->path,
               cause, lost);
}

static void find_ticks_in_use(struct image *image) {
    const struct litl_image *file = &image->file;
    image->first_ticks = file->problems & LITL_BAD_HEADER ? UINT64_MAX : file->header.start.ticks;
    for (size_t i = 0; i < file->stream_count; i++) {
        const struct litl_stream *stream = &file->streams[i];
        if (!stream->has_record || stream->extents->chunk.stream == LITL_DEFINITION_STREAM)
            continue;
        image->first_ticks = MIN(image->first_ticks, stream->begin_ticks);
        image->last_ticks = MAX(image->last_ticks, stream->end_ticks);
    }
    for (unsigned i = 0; i < image->anchors->len; i++)
        image->last_ticks =
            MAX(image->last_ticks, g_array_index(image->anchors, struct litl_anchor, i).ticks);
    if (image->first_ticks == UINT64_MAX)
        image->first_ticks = image->last_ticks;
    image->last_ticks = MAX(image->last_ticks, image->first_ticks);
}

// After a stop, only a thread that ends still adds a chunk to the trace file.
static void find_unstopped_ticks(struct image *image) {
    for (size_t i = 0; i < image->file.extent_count; i++) {
        const struct litl_extent *extent = &image->file.extents[i];
        if (!extent->copy && !(extent->chunk.flags & LITL_CHUNK_LAST))
            image->unstopped_ticks = MAX(image->unstopped_ticks, extent->chunk.last_ticks);
    }
}

void image_read(struct trace *trace, struct image *image, struct progress *progress) {
    litl_image_index(&image->file, progress_advance, progress);
    image->read_at_ns = (uint64_t)g_get_real_time() * 1000;
    report_problems(trace, &image->file);
    definitions_read(trace, image);
    count_lost_calls(trace, image);
    find_ticks_in_use(image);
    find_unstopped_ticks(image);
}

static bool is_on_this_machine(const struct litl_header *header) {
    g_autofree char *boot_id = NULL;
    return g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot_id, NULL, NULL) &&
           strcmp(g_strchomp(boot_id), header->boot_id) == 0;
}

static bool is_running(const struct litl_header *header) {
    // Counted from the state, which is the first field after the program's name.
    enum { STATE, THREADS = 17, START = 19 };
    g_autofree char *path = g_strdup_printf("/proc/%u/stat", header->pid);
    g_autofree char *line = NULL;
    if (!is_on_this_machine(header) || !g_file_get_contents(path, &line, NULL, NULL))
        return false;
    const char *name_end = g_strrstr(line, ") ");
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= START)
        return false;
    // A process whose main thread has left shows as a zombie while the others run on.
    bool is_zombie = strchr("ZX", *fields[STATE]) && g_ascii_strtoull(fields[THREADS], 0, 10) <= 1;
    return !is_zombie && g_ascii_strtoull(fields[START], NULL, 10) == header->process_start;
}

enum process_fate image_fate(const struct image *image) {
    if (image->file.exited)
        return PROCESS_EXITED;
    if (!image->file.has_live_file)
        return PROCESS_CUT_SHORT;
    return is_running(&image->file.header) ? PROCESS_RUNNING : PROCESS_DIED;
}
