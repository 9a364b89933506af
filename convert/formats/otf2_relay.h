// Hands records in batches to a second thread that writes them, so that reading the trace and
// libotf2's work overlap. While the relay runs, only that thread may use the archive.
#pragma once

#include "convert/formats/otf2_locations.h"

struct relay {
    union record_slot *next, *limit; // in the batch being filled
    struct batch *batch;
    GAsyncQueue *full, *empty;
    GThread *thread; // NULL where none could be made: the caller's thread then writes
    struct locations *locations;
};

void relay_start(struct relay *relay, struct locations *locations);
// Returns when all is written.
void relay_finish(struct relay *relay);

void relay_pass_on(struct relay *relay);

// Room for one record and, with a `count` of 2, its detail.
static inline union record_slot *relay_reserve(struct relay *relay, unsigned count) {
    if (G_UNLIKELY(relay->next + count > relay->limit))
        relay_pass_on(relay);
    relay->next += count;
    return relay->next - count;
}
