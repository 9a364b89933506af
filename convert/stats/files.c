// The `files` table: reads and writes of each file, over all processes.
#include "convert/stats/analyses.h"

struct file_sums {
    const struct file *file;
    uint64_t counts[LITL_FILE_OPERATION_COUNT], bytes[LITL_FILE_OPERATION_COUNT];
    uint64_t time;
};

struct files {
    struct file_sums *sums;
};

static uint32_t start(void *state, struct study *study) {
    ((struct files *)state)->sums = STUDY_NEW(study, struct file_sums, study->trace->files->len);
    return EVENT_BIT(FILE_END);
}

static void on_end(void *state, const struct event *event) {
    const struct file_event *access = &event->file;
    struct file_sums *sums = &((struct files *)state)->sums[access->file->index];
    sums->file = access->file;
    sums->counts[access->operation]++;
    sums->bytes[access->operation] += access->bytes;
    sums->time += event->time - MIN(access->begun, event->time);
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct file_sums *sums = ((struct files *)state)->sums;
    for (unsigned i = 0; i < study->trace->files->len; i++)
        if (sums[i].file)
            g_ptr_array_add(items, &sums[i]);
}

static int compare(const void *item, const void *other) {
    return larger_first(((const struct file_sums *)item)->time,
                        ((const struct file_sums *)other)->time);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct file_sums *sums = item;
    return (struct row){{
        cell_text(sums->file->path),
        cell_number(sums->counts[LITL_FILE_OPEN]),
        cell_number(sums->counts[LITL_FILE_READ]),
        cell_number(sums->counts[LITL_FILE_WRITE]),
        cell_number(sums->bytes[LITL_FILE_READ] + sums->bytes[LITL_FILE_WRITE]),
        cell_number(sums->bytes[LITL_FILE_READ]),
        cell_number(sums->bytes[LITL_FILE_WRITE]),
        cell_number(sums->time),
    }};
}

const struct analysis files_analysis = {
    .table = {.name = "files",
              .title = "accesses to files, summed over all processes",
              .columns = {{"path", COLUMN_TEXT, IN_TEXT},
                          {"opens", COLUMN_COUNT, IN_TEXT},
                          {"reads", COLUMN_COUNT, IN_TEXT},
                          {"writes", COLUMN_COUNT, IN_TEXT},
                          {"bytes", COLUMN_BYTES, NOT_IN_TEXT},
                          {"read_bytes", COLUMN_BYTES, IN_TEXT},
                          {"written_bytes", COLUMN_BYTES, IN_TEXT},
                          {"time_ns", COLUMN_TIME, IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .state_size = sizeof(struct files),
    .start = start,
    .on_event = on_end,
    .finish = finish,
};
