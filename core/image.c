#include "core/image.h"

#include "core/clock.h"
#include "core/notice.h"
#include "core/proc.h"
#include "core/process.h"
#include "core/system.h"
#include "litl/checksum.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/auxv.h>

enum {
    DEFINITION_WINDOW = 8 << 10,
    ANCHOR_DISTANCE_NS = 100000,
    // Records leave this much of the limit, or a sixteenth, for naming the calls counted later.
    LEAST_RESERVE = 32 << 10,
    BLOCK_SIZE = 4 << 10, // what a file may take beyond its length
    PAST_MAX_SIZE = -E2BIG,
};

static struct image until_prepared;
struct image *image = &until_prepared;

void image_prepare(void) {
    struct image *wiped = system_map_memory(sizeof *image, true);
    if (wiped)
        image = wiped;
}

void image_reset(void) {
    size_t kept = offsetof(struct image, pid);
    memset((char *)image + kept, 0, offsetof(struct image, definitions) - kept);
}

// Each may use more of the limit than the one before.
enum purpose { FOR_RECORDS, FOR_COUNTS, FOR_NAMES };

static int spend(uint64_t bytes, enum purpose purpose) {
    uint64_t reserve = process.limit / 16 > LEAST_RESERVE ? process.limit / 16 : LEAST_RESERVE;
    uint64_t spent = __atomic_add_fetch(&process.ledger->bytes, bytes, __ATOMIC_RELAXED);
    if (spent + reserve / 2 * (FOR_NAMES - purpose) <= process.limit)
        return 0;
    __atomic_sub_fetch(&process.ledger->bytes, bytes, __ATOMIC_RELAXED);
    return PAST_MAX_SIZE;
}

int image_append(const struct litl_chunk *chunk) {
    size_t size = sizeof *chunk + chunk->size;
    int error = spend(size, chunk->stream == LITL_DEFINITION_STREAM ? FOR_NAMES : FOR_RECORDS);
    if (!error)
        error = held_file_append(&image->trace, chunk, size);
    if (!error)
        __atomic_store_n(&image->live->committed, image->trace.size, __ATOMIC_SEQ_CST);
    return error;
}

static size_t in_pages(size_t size) {
    size_t page = getauxval(AT_PAGESZ);
    return (size + page - 1) / page * page;
}

static int grow_live_file(size_t size, enum purpose purpose, void **mapping) {
    int error = spend(size, purpose);
    return error ? error : held_file_map_more(&image->windows, size, mapping);
}

static void publish_window(struct litl_live *live, struct litl_window *window, size_t size) {
    window->magic = LITL_WINDOW_MAGIC;
    window->size = (uint32_t)size;
    __atomic_store_n(&live->size, image->windows.size, __ATOMIC_RELEASE);
}

int image_take_window(size_t size, struct litl_window **window) {
    size = in_pages(size);
    if (image->spare_windows && image->spare_windows->size >= size) {
        *window = image->spare_windows;
        memcpy(&image->spare_windows, (*window)->payload, sizeof image->spare_windows);
        return 0;
    }
    void *mapping;
    int error = grow_live_file(size, FOR_RECORDS, &mapping);
    if (!error)
        publish_window(image->live, *window = mapping, size);
    return error;
}

struct litl_window *image_take_tally(void) {
    size_t size = in_pages(sizeof(struct litl_window));
    void *mapping;
    if (!image->live || grow_live_file(size, FOR_COUNTS, &mapping))
        return NULL;
    publish_window(image->live, mapping, size);
    return mapping;
}

void image_give_back(struct litl_window *window) {
    __atomic_store_n(&window->active, 0, __ATOMIC_SEQ_CST);
    memcpy(window->payload, &image->spare_windows, sizeof image->spare_windows);
    image->spare_windows = window;
}

// The live header and the window of definitions share one mapping.
static int create_live_file(struct litl_live **created) {
    size_t size = in_pages(LITL_WINDOW_ALIGNMENT + DEFINITION_WINDOW);
    void *mapping;
    int error = held_file_create(&image->windows);
    if (error)
        return error;
    if ((error = grow_live_file(size, FOR_NAMES, &mapping))) {
        held_file_remove(&image->windows);
        return error;
    }
    struct litl_live *live = *created = mapping;
    *live = (struct litl_live){.magic = LITL_LIVE_MAGIC,
                               .first_window = LITL_WINDOW_ALIGNMENT,
                               .job = process.job.id,
                               .committed = sizeof(struct litl_header),
                               .streams = 1,
                               .exited = process.ending_pid == image->pid};
    struct litl_window *window = (void *)((char *)mapping + LITL_WINDOW_ALIGNMENT);
    publish_window(live, window, size - LITL_WINDOW_ALIGNMENT);
    litl_writer_start(&image->definitions, window, &(struct litl_chunk){0});
    return 0;
}

static void describe(struct litl_header *header) {
    static char boot_id[sizeof header->boot_id];
    if (!boot_id[0])
        system_read_text("/proc/sys/kernel/random/boot_id", boot_id, sizeof boot_id);
    memcpy(header->boot_id, boot_id, strcspn(boot_id, "\n"));
    struct stat namespace = {0};
    system_stat(AT_FDCWD, "/proc/self/ns/time", &namespace);
    header->time_namespace = namespace.st_ino;
    header->process_start = proc_field(0, PROC_START_TIME);
    snprintf(header->program, sizeof header->program, "%s", process.program);
    header->start = image->start;
    do
        header->opened = clock_anchor();
    while (header->opened.monotonic_ns - header->start.monotonic_ns < ANCHOR_DISTANCE_NS);
    image->next_anchor = 2 * header->opened.ticks - header->start.ticks;
    header->checksum = litl_header_checksum(header);
}

static int create_trace_file(struct litl_header *header) {
    int error = held_file_create(&image->trace);
    if (error)
        return error;
    describe(header);
    if (!(error = spend(sizeof *header + BLOCK_SIZE, FOR_NAMES)))
        error = held_file_append(&image->trace, header, sizeof *header);
    if (error)
        held_file_remove(&image->trace);
    return error;
}

static void name_file(struct held_file *file, const struct litl_header *header,
                      const char *suffix) {
    snprintf(file->path, sizeof file->path, "%s/%s-%u%s", process.job.directory, header->host,
             header->number, suffix);
}

static int create_files(void) {
    struct litl_ledger *ledger = process.ledger;
    int error = process_check_directory();
    if (error)
        return error;
    struct litl_header header = {
        .magic = LITL_TRACE_MAGIC,
        .version = LITL_VERSION,
        .size = sizeof header,
        .job = process.job.id,
        .pid = image->pid,
        .number = __atomic_fetch_add(&ledger->next_number, 1, __ATOMIC_RELAXED),
        .clock = ledger->clock,
    };
    memcpy(header.host, process.host, sizeof process.host);
    name_file(&image->trace, &header, LITL_TRACE_SUFFIX);
    name_file(&image->windows, &header, LITL_LIVE_SUFFIX);
    struct litl_live *live;
    if ((error = create_live_file(&live)))
        return error;
    if ((error = create_trace_file(&header))) {
        held_file_remove(&image->windows);
        return error;
    }
    __atomic_fetch_add(&ledger->files, 1, __ATOMIC_RELAXED);
    image->live = live;
    return 0;
}

bool image_open(void) {
    if (image->pid == 0) {
        image->pid = (uint32_t)SYSTEM(getpid);
        if (image->start.ticks == 0)
            image->start = clock_anchor();
        int error = create_files();
        if (error)
            image_stop(error);
    }
    return image->live;
}

void image_stop(int error) {
    if (error == -ECANCELED || (image->live && image->live->stop))
        return;
    if (image->live)
        image->live->stop = error == PAST_MAX_SIZE ? LITL_STOP_MAX_SIZE : LITL_STOP_ERROR;
    image->next_anchor = 0; // sends every stream to the slow path, which sees the stop
    image_report(error);
}

void image_report(int error) {
    const char *directory = process.job.directory;
    if (error == PAST_MAX_SIZE)
        notice(NOTICE_STOPPED, "%s has reached %s; further calls are only counted", directory,
               process.job.max_size ? "--max-size"
                                    : "its share of the free space (see --max-size)");
    else if (error == -ENOENT)
        notice(NOTICE_STOPPED, "%s has vanished; the program runs on untraced", directory);
    else
        notice(NOTICE_STOPPED, "cannot write to %s: %s; further calls are only counted", directory,
               system_error_text(-error));
}

void image_close(void) {
    struct litl_chunk end = {
        .magic = LITL_CHUNK_MAGIC, .sequence = image->live->streams, .flags = LITL_CHUNK_END};
    end.checksum = litl_chunk_checksum(&end);
    if (image_append(litl_writer_seal(&image->definitions, LITL_CHUNK_LAST)) || image_append(&end))
        return;
    held_file_close(&image->trace);
    held_file_remove(&image->windows);
    __atomic_sub_fetch(&process.ledger->bytes, image->windows.size, __ATOMIC_RELAXED);
    image_reset();
}

void image_count_lost(struct litl_window *window, uint32_t function) {
    struct litl_live *live = image->live;
    if (!live) {
        if (process.ledger)
            __atomic_fetch_add(&process.ledger->lost_calls, 1, __ATOMIC_RELAXED);
        return;
    }
    if (!image->has_lost)
        image->has_lost = true;
    if (window)
        arch_increment(litl_tally_slot(&window->tally, function));
    else
        litl_tally_add(&live->tally, function);
}
