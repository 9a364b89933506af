// The `collectives` table: each operation on each communicator, summed over its members.
#include "convert/stats/analyses.h"
#include "convert/stats/sparse.h"
#include "convert/words.h"

struct collective_sums {
    uint64_t key;
    const struct communicator *communicator;
    enum litl_collective operation;
    uint64_t calls, sent, received, time;
};

struct collectives {
    struct sparse *sums;
};

static uint32_t start(void *state, struct study *study) {
    ((struct collectives *)state)->sums = sparse_new(study, sizeof(struct collective_sums));
    return EVENT_BIT(COLLECTIVE_END);
}

static void on_end(void *state, const struct event *event) {
    const struct collective_event *collective = &event->collective;
    uint64_t key = sparse_key(collective->communicator->index, collective->operation);
    struct collective_sums *sums = sparse_at(((struct collectives *)state)->sums, key);
    sums->communicator = collective->communicator;
    sums->operation = collective->operation;
    sums->calls++;
    sums->sent += collective->sent;
    sums->received += collective->received;
    sums->time += event->time - MIN(collective->begun, event->time);
}

static void finish(void *state, G_GNUC_UNUSED struct study *study, GPtrArray *items) {
    sparse_list(((struct collectives *)state)->sums, items);
}

static int compare(const void *item, const void *other) {
    const struct collective_sums *a = item, *b = other;
    return larger_first(a->time, b->time) ?: smaller_first(a->key, b->key);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct collective_sums *sums = item;
    struct group *const *groups = sums->communicator->groups;
    return (struct row){{
        cell_text(sums->communicator->name),
        cell_number(groups[0]->size + (groups[1] ? groups[1]->size : 0)),
        cell_text(collective_words[sums->operation]),
        cell_number(sums->calls),
        cell_number(sums->sent),
        cell_number(sums->received),
        cell_number(sums->time),
    }};
}

const struct analysis collectives_analysis = {
    .table = {.name = "collectives",
              .title = "collective operations by communicator, summed over its members",
              .columns = {{"communicator", COLUMN_TEXT, IN_TEXT},
                          {"size", COLUMN_COUNT, IN_TEXT},
                          {"operation", COLUMN_TEXT, IN_TEXT},
                          {"calls", COLUMN_COUNT, IN_TEXT},
                          {"bytes", COLUMN_BYTES, IN_TEXT},
                          {"received_bytes", COLUMN_BYTES, NOT_IN_TEXT},
                          {"time_ns", COLUMN_TIME, IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .state_size = sizeof(struct collectives),
    .start = start,
    .on_event = on_end,
    .finish = finish,
};
