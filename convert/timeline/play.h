// The state of one play, which the files that interpret records share.
//
// Records outside the selection are interpreted like any others, but nothing is shown: no event
// reaches a listener. What begins unseen also ends unseen.
#pragma once

#include "convert/timeline/events.h"
#include "convert/timeline/matcher.h"
#include "convert/timeline/progress.h"
#include "convert/timeline/store.h"

#include <sys/queue.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))

// An open call.
struct frame {
    struct call call;
    const struct reading *source; // of the stream that holds it
    uint64_t inner_time;
    struct operation *operations, *last_operation; // that it has announced and not yet ended
    enum litl_meaning meaning;                     // what it waits for, with these fields
    uint64_t fields[2];
    union {
        struct lock_state *released; // for a wait on a condition, or NULL
        struct thread *joined;       // as far as is known at the join's entry
    };
};

// A thread as it plays.
struct actor {
    struct thread *thread;
    struct image *image;
    struct frame *frames; // NULL unless it is alive; the first stands for what is outside any call
    unsigned depth, capacity;
    unsigned too_deep; // open calls beyond the format's limit
    unsigned open_streams;
    uint64_t last_completed; // the handle
    uint64_t lost_at_age;    // requests older than this may have ended in lost records
    LIST_HEAD(, lane) lanes;
    bool was_created, has_said_end, has_ended, was_joined;
};

struct play {
    uint32_t shown_kinds;                         // 0 outside the selected time
    struct event event;                           // its time, thread and call follow the record
    uint64_t ticks;                               // of the record
    struct listener *listeners[EVENT_KIND_COUNT]; // each list ends in an empty one

    struct trace *trace;
    const struct selection *selection;
    uint32_t kinds;
    bool is_showing;
    enum play_order order;
    bool keeps_backward_messages;
    struct actor *actors; // by thread
    bool *is_out_of_step; // by process: it has lost records, so its counts are behind
    struct progress progress;
    unsigned open_streams;

    struct hash_table thread_handles;
    struct pool thread_handle_pool;
    struct hash_table locks;
    struct pool holds;
    unsigned shown_locks;
    struct hash_table requests;
    struct pool lanes, operations;
    uint64_t age; // counts operations
    uint64_t serials;
    struct matcher *matcher; // NULL where nobody listens to it
    uint64_t open_ends;      // shown sends and receives that the matcher has not reported
};

static ALWAYS_INLINE bool play_shows(const struct play *play, enum event_kind kind) {
    return play->shown_kinds >> kind & 1;
}

static ALWAYS_INLINE void play_deliver(const struct play *play, const struct event *event,
                                       enum event_kind kind) {
    for (const struct listener *each = play->listeners[kind]; each->on_event; each++)
        each->on_event(each->state, event);
}

// Hands out `play->event`, whose own part the caller has filled in.
static ALWAYS_INLINE void play_emit(struct play *play, enum event_kind kind) {
    if (!play_shows(play, kind))
        return;
    play->event.kind = kind;
    play_deliver(play, &play->event, kind);
}

static ALWAYS_INLINE struct frame *actor_frame(const struct actor *actor) {
    return &actor->frames[actor->depth];
}

// Makes the next events this actor's.
static ALWAYS_INLINE void play_focus(struct play *play, const struct actor *actor) {
    play->event.thread = actor->thread;
    play->event.call = actor->depth ? &actor_frame(actor)->call : NULL;
}

// Plays everything for the alignment of clocks: a MATCH may be received before it was sent.
void play_unaligned(struct trace *trace, const struct listener *listener);
