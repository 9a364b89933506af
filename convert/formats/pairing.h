// Tells a writer, at each end of a message, whether the other end exists and where it is.
// A first play finds that out and keeps it on disk; the writer then plays in PLAY_MERGED order.
#pragma once

#include "convert/timeline/events.h"

struct pair {
    uint64_t key;          // the same at both ends; 0 for an unmatched message
    uint64_t bytes;        // likewise
    uint64_t other_thread; // its index
};

struct pairing;

// `draft` is the path that the format writes to.
struct pairing *pairing_find(struct trace *trace, const struct selection *selection,
                             const char *draft);
void pairing_free(struct pairing *pairing);

// `event` is a SEND or a RECEIVE.
struct pair pairing_of(struct pairing *pairing, const struct event *event);
