// Counts each point-to-point message once: at its sender, or at its receiver where the sender is
// not traced or not selected. A send that is cancelled or fails is taken back.
#pragma once

#include "convert/stats/study.h"

// The kinds of events to listen to.
uint32_t traffic_events(const struct study *study);

struct traffic {
    uint64_t count, bytes;
};

static inline bool traffic_counts(const struct study *study, const struct event *event) {
    return event->kind != EVENT_RECEIVE || !study_process_of(study, event->message.peer_rank);
}

static inline void traffic_add(struct traffic *traffic, const struct event *event) {
    if (event->kind != EVENT_SEND_UNDONE) {
        traffic->count++;
        traffic->bytes += event->message.bytes;
    } else if (traffic->count) {
        traffic->count--;
        traffic->bytes -= event->message.bytes;
    }
}

// An item of the `messages` table.
struct pair_traffic {
    uint64_t key;
    int from, to;
    struct traffic traffic;
};
