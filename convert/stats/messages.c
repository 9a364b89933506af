// The `messages` table: point-to-point traffic between each pair of ranks.
#include "convert/stats/analyses.h"
#include "convert/stats/sparse.h"
#include "convert/stats/traffic.h"

struct messages {
    const struct study *study;
    struct sparse *pairs;
};

static uint32_t start(void *state, struct study *study) {
    *(struct messages *)state =
        (struct messages){study, sparse_new(study, sizeof(struct pair_traffic))};
    return traffic_events(study);
}

static void on_message(void *state, const struct event *event) {
    struct messages *messages = state;
    if (!traffic_counts(messages->study, event))
        return;
    int own = event->thread->process->rank, peer = event->message.peer_rank;
    int from = event->kind == EVENT_RECEIVE ? peer : own;
    int to = event->kind == EVENT_RECEIVE ? own : peer;
    struct pair_traffic *pair = sparse_at(messages->pairs, sparse_key(from, to));
    pair->from = from;
    pair->to = to;
    traffic_add(&pair->traffic, event);
}

static void finish(void *state, G_GNUC_UNUSED struct study *study, GPtrArray *items) {
    sparse_list(((struct messages *)state)->pairs, items);
    for (unsigned i = items->len; i-- > 0;)
        if (((struct pair_traffic *)items->pdata[i])->traffic.count == 0)
            g_ptr_array_remove_index_fast(items, i);
}

static int compare(const void *item, const void *other) {
    const struct pair_traffic *a = item, *b = other;
    return smaller_first(a->key, b->key);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct pair_traffic *pair = item;
    return (struct row){{cell_rank(pair->from), cell_rank(pair->to),
                         cell_number(pair->traffic.count), cell_number(pair->traffic.bytes)}};
}

const struct analysis messages_analysis = {
    .table = {.name = "messages",
              .title = "point-to-point traffic between ranks",
              .columns = {{"from", COLUMN_ID, IN_TEXT},
                          {"to", COLUMN_ID, IN_TEXT},
                          {"count", COLUMN_COUNT, IN_TEXT},
                          {"bytes", COLUMN_BYTES, IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .state_size = sizeof(struct messages),
    .start = start,
    .on_event = on_message,
    .finish = finish,
};
