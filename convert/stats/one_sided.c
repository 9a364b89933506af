// The `one_sided` table: accesses of each rank to the memory of each other.
#include "convert/stats/analyses.h"
#include "convert/stats/sparse.h"
#include "convert/words.h"

struct access_sums {
    uint64_t key;
    int from, to;
    enum litl_access access;
    uint64_t count, bytes;
};

struct one_sided {
    struct sparse *sums;
};

static uint32_t start(void *state, struct study *study) {
    ((struct one_sided *)state)->sums = sparse_new(study, sizeof(struct access_sums));
    return EVENT_BIT(REMOTE_ACCESS);
}

static void on_access(void *state, const struct event *event) {
    const struct remote_event *remote = &event->remote;
    int from = event->thread->process->rank;
    uint64_t key =
        sparse_key(from, (uint32_t)(remote->peer_rank + 1) * LITL_ACCESS_COUNT + remote->access);
    struct access_sums *sums = sparse_at(((struct one_sided *)state)->sums, key);
    sums->from = from;
    sums->to = remote->peer_rank;
    sums->access = remote->access;
    sums->count++;
    sums->bytes += remote->sent + remote->received;
}

static void finish(void *state, G_GNUC_UNUSED struct study *study, GPtrArray *items) {
    sparse_list(((struct one_sided *)state)->sums, items);
}

static int compare(const void *item, const void *other) {
    const struct access_sums *a = item, *b = other;
    return larger_first(a->bytes, b->bytes) ?: smaller_first(a->key, b->key);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct access_sums *sums = item;
    return (struct row){{cell_rank(sums->from), cell_rank(sums->to),
                         cell_text(access_words[sums->access]), cell_number(sums->count),
                         cell_number(sums->bytes)}};
}

const struct analysis one_sided_analysis = {
    .table = {.name = "one_sided",
              .title = "accesses to other ranks' memory, from origin to target",
              .columns = {{"from", COLUMN_ID, IN_TEXT},
                          {"to", COLUMN_ID, IN_TEXT},
                          {"operation", COLUMN_TEXT, IN_TEXT},
                          {"count", COLUMN_COUNT, IN_TEXT},
                          {"bytes", COLUMN_BYTES, IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .state_size = sizeof(struct one_sided),
    .start = start,
    .on_event = on_access,
    .finish = finish,
};
