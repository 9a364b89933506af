#include "convert/formats/otf2_relay.h"

enum { BATCHES = 8, BATCH_SLOTS = 16384 };

struct batch {
    size_t count;
    bool last;
    union record_slot slots[BATCH_SLOTS];
};

static bool write_batch(const struct relay *relay) {
    struct batch *batch = g_async_queue_pop(relay->full);
    bool more = !batch->last;
    locations_write(relay->locations, batch->slots, batch->count);
    g_async_queue_push(relay->empty, batch);
    return more;
}

static void *write_batches(void *relay) {
    while (write_batch(relay))
        continue;
    return NULL;
}

static void take_batch(struct relay *relay) {
    relay->batch = g_async_queue_pop(relay->empty);
    relay->next = relay->batch->slots;
    relay->limit = relay->next + BATCH_SLOTS;
}

static void give_batch(struct relay *relay) {
    relay->batch->count = relay->next - relay->batch->slots;
    g_async_queue_push(relay->full, relay->batch);
    if (!relay->thread)
        write_batch(relay);
}

void relay_start(struct relay *relay, struct locations *locations) {
    *relay = (struct relay){
        .full = g_async_queue_new(),
        .empty = g_async_queue_new_full(g_free),
        .locations = locations,
    };
    for (int i = 0; i < BATCHES; i++)
        g_async_queue_push(relay->empty, g_new0(struct batch, 1));
    take_batch(relay);
    relay->thread = g_thread_try_new("otf2", write_batches, relay, NULL);
}

void relay_pass_on(struct relay *relay) {
    give_batch(relay);
    take_batch(relay);
}

void relay_finish(struct relay *relay) {
    relay->batch->last = true;
    give_batch(relay);
    if (relay->thread)
        g_thread_join(relay->thread);
    g_async_queue_unref(relay->full);
    g_async_queue_unref(relay->empty);
}
