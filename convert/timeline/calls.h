// Keeps each thread's stack of open calls.
#pragma once

#include "convert/timeline/operations.h"

void calls_make_room(struct actor *actor);

// Returns false for a call that nests deeper than the format allows.
static ALWAYS_INLINE bool calls_enter(struct play *play, struct actor *actor, struct site *site,
                                      const struct reading *source) {
    if (G_UNLIKELY(actor->depth + 1 == actor->capacity)) {
        if (actor->depth == LITL_MAX_NESTING)
            return false;
        calls_make_room(actor);
    }
    struct frame *frame = &actor->frames[actor->depth + 1];
    frame->call = (struct call){site, play->event.time, actor->depth++};
    frame->source = source;
    frame->inner_time = 0;
    frame->operations = NULL;
    frame->meaning = LITL_PLAIN;
    play->event.call = &frame->call;
    play_emit(play, EVENT_ENTER);
    return true;
}

// Fills in the LEAVE of a frame, which the caller may amend before it emits it.
static ALWAYS_INLINE void calls_describe_end(struct play *play, struct frame *frame,
                                             enum call_end end) {
    uint64_t duration = play->event.time - frame->call.entered;
    frame[-1].inner_time += duration;
    play->event.leave =
        (struct leave_event){end, 1, duration, duration, duration - frame->inner_time, NULL};
}

static ALWAYS_INLINE void calls_pop(struct play *play, struct actor *actor) {
    play_emit(play, EVENT_LEAVE);
    actor->depth--;
}

// A wait on a condition ends with its lock, unless its last record says so itself.
void calls_regain_lock(struct play *play, struct actor *actor);

// Ends the calls that lie inside `depth` others or more, none of which has returned.
void calls_unwind(struct play *play, struct actor *actor, unsigned depth, enum call_end end);

// Counts all open calls outside a stream's own call that lies inside `depth` others of that stream.
// Where the stream has no such call, that is all of them.
unsigned calls_outside(const struct actor *actor, const struct reading *source, uint64_t depth);

// Shows or hides the open calls at an edge of the selection. They stay open.
void calls_show(struct play *play, struct actor *actor);
void calls_hide(struct play *play, struct actor *actor);
