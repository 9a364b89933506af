// A libFuzzer target over the reader, the timeline and the analyses.
//
// An input is a trace's files back to back, each after MARKER and a letter for its kind. Sizes and
// checksums are mended, so that mutations reach the decoder, except in a structure whose `reserved`
// field is set.
#include "convert/print.h"
#include "convert/stats/stats.h"
#include "litl/checksum.h"
#include "tests/unit/audit.h"

#include <glib/gstdio.h>

#define MARKER "=FILE="

enum { MOST_FILES = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

static size_t find(const uint8_t *bytes, size_t size, size_t from, const void *wanted,
                   size_t wanted_size) {
    const uint8_t *found = from < size ? memmem(bytes + from, size - from, wanted, wanted_size) : 0;
    return found ? (size_t)(found - bytes) : size;
}

static size_t find_magic(const uint8_t *bytes, size_t size, size_t from, uint32_t magic) {
    return find(bytes, size, from, &magic, sizeof magic);
}

static void mend_trace_file(uint8_t *bytes, size_t size) {
    struct litl_header *header = (void *)bytes;
    if (size >= sizeof *header && !header->reserved) {
        header->job = 0;
        header->checksum = litl_header_checksum(header);
    }
    struct litl_chunk chunk;
    size_t skipped = offsetof(struct litl_chunk, stream);
    size_t start = find_magic(bytes, size, sizeof *header, LITL_CHUNK_MAGIC);
    for (size_t end; start + sizeof chunk <= size; start = end) {
        end = find_magic(bytes, size, start + sizeof chunk, LITL_CHUNK_MAGIC);
        memcpy(&chunk, bytes + start, sizeof chunk);
        if (chunk.reserved)
            continue;
        chunk.size = (uint32_t)(end - start - sizeof chunk);
        chunk.checksum = litl_checksum(bytes + start + skipped, end - start - skipped);
        memcpy(bytes + start, &chunk, sizeof chunk);
    }
}

static void mend_live_file(uint8_t *bytes, size_t size) {
    struct litl_live *live = (void *)bytes;
    if (size < sizeof *live || live->reserved)
        return;
    size_t start = find_magic(bytes, size, sizeof *live, LITL_WINDOW_MAGIC);
    live->first_window = (uint32_t)start;
    live->job = 0;
    live->size = size;
    live->committed = UINT64_MAX;
    for (size_t end; start + sizeof(struct litl_window) <= size; start = end) {
        end = find_magic(bytes, size, start + sizeof(struct litl_window), LITL_WINDOW_MAGIC);
        uint32_t window_size = (uint32_t)(end - start);
        memcpy(bytes + start + offsetof(struct litl_window, size), &window_size,
               sizeof window_size);
    }
}

// A live file belongs to the trace file that follows it.
static char *write_file(const char *directory, unsigned *number, const uint8_t *part, size_t size) {
    uint8_t *bytes = g_malloc(size--);
    memcpy(bytes, part + 1, size);
    char *path;
    if (*part == 'H') {
        path = g_strdup_printf("%s/" LITL_LEDGER_PREFIX "host", directory);
    } else if (*part == 'L') {
        path = g_strdup_printf("%s/host-%u" LITL_LIVE_SUFFIX, directory, *number);
        mend_live_file(bytes, size);
    } else {
        path = g_strdup_printf("%s/host-%u" LITL_TRACE_SUFFIX, directory, (*number)++);
        mend_trace_file(bytes, size);
    }
    FILE *file = fopen(path, "we");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        g_error("cannot write %s", path);
    g_free(bytes);
    return path;
}

static void remove_file(void *path) {
    (void)g_remove(path);
    g_free(path);
}

static void discard(const GString *lines G_GNUC_UNUSED) {
}

static void analyse(struct trace *trace, const struct selection *selection, uint64_t choice) {
    const char *broken = audit_play(trace, selection, choice / 96 % (PLAY_BY_PROCESS + 1), 0);
    if (broken)
        g_error("broken promise: %s", broken);
    FILE *nowhere = fopen("/dev/null", "we");
    struct stats_request request = {.format = choice / 4 % STATS_FORMAT_COUNT, .most_rows = 100};
    if (choice / 12 % 2)
        request = (struct stats_request){0};
    stats_write(trace, selection, &request, nowhere);
    (void)fclose(nowhere);
    if (choice / 24 % 4 == 0)
        print_events(trace, selection, discard);
}

static void read_trace(const char *directory, uint64_t choice) {
    struct trace *trace = trace_open((const char *[]){directory, NULL}, NULL);
    if (!trace)
        return;
    struct selection selection = {.to = UINT64_MAX};
    bool *ranks = g_new(bool, trace->ranks->len);
    for (unsigned rank = 0; rank < trace->ranks->len; rank++)
        ranks[rank] = choice >> (56 + rank % 8) & 1;
    if (choice >> 32 & 1) {
        selection.from = trace->duration / 64 * (choice >> 34 & 63);
        selection.to = selection.from + trace->duration / 64 * (choice >> 40 & 63) + 1;
        selection.ranks = choice >> 33 & 1 ? ranks : NULL;
    }
    analyse(trace, &selection, (uint32_t)choice);
    g_free(ranks);
    trace_close(trace);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autofree char *directory = g_dir_make_tmp("hairline-XXXXXX", NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(remove_file);
    unsigned number = 0;
    size_t start = find(input, size, 0, MARKER, strlen(MARKER)) + strlen(MARKER);
    for (size_t end; start < size && paths->len < MOST_FILES; start = end + strlen(MARKER)) {
        end = find(input, size, start + 1, MARKER, strlen(MARKER));
        g_ptr_array_add(paths, write_file(directory, &number, input + start, end - start));
    }
    read_trace(directory, size ? litl_checksum(input, size) : 0);
    g_ptr_array_unref(paths);
    g_rmdir(directory);
    return 0;
}
