#include "convert/timeline/calls.h"

#include "convert/timeline/awaited.h"
#include "convert/timeline/locks.h"

void calls_make_room(struct actor *actor) {
    actor->capacity = MIN(2 * actor->capacity, LITL_MAX_NESTING + 1);
    actor->frames = g_renew(struct frame, actor->frames, actor->capacity);
}

void calls_regain_lock(struct play *play, struct actor *actor) {
    const struct frame *frame = actor_frame(actor);
    if (frame->meaning == LITL_CONDITION_WAIT && frame->released)
        locks_acquire(play, actor, frame->released, LITL_LOCK_REGAINED, 0);
}

static void end_innermost(struct play *play, struct actor *actor, enum call_end end) {
    play_focus(play, actor);
    bool tells_awaited = end == CALL_OPEN && play_shows(play, EVENT_LEAVE);
    g_autoptr(GArray) ranks = tells_awaited ? g_array_new(FALSE, FALSE, sizeof(int)) : NULL;
    struct awaited awaited = tells_awaited ? awaited_by(play, actor, ranks) : (struct awaited){0};
    if (end == CALL_ABANDONED)
        calls_regain_lock(play, actor);
    operations_settle(play, actor, OUTCOME_UNKNOWN);
    calls_describe_end(play, actor_frame(actor), end);
    play->event.leave.awaited = tells_awaited ? &awaited : NULL;
    calls_pop(play, actor);
}

void calls_unwind(struct play *play, struct actor *actor, unsigned depth, enum call_end end) {
    actor->too_deep = 0;
    while (actor->depth > depth)
        end_innermost(play, actor, end);
    play_focus(play, actor);
}

unsigned calls_outside(const struct actor *actor, const struct reading *source, uint64_t depth) {
    unsigned outside = 0;
    while (outside < actor->depth && (actor->frames[outside + 1].source != source || depth-- > 0))
        outside++;
    return outside;
}

void calls_show(struct play *play, struct actor *actor) {
    for (struct frame *frame = actor->frames + 1; frame <= actor_frame(actor); frame++) {
        frame->call.entered = play->event.time;
        frame->inner_time = 0;
        play->event.call = &frame->call;
        play_emit(play, EVENT_ENTER);
        operations_show(play, frame);
    }
}

void calls_hide(struct play *play, struct actor *actor) {
    for (struct frame *frame = actor_frame(actor); frame > actor->frames; frame--) {
        play->event.call = &frame->call;
        operations_hide(play, frame);
        calls_describe_end(play, frame, CALL_CUT);
        play_emit(play, EVENT_LEAVE);
    }
    play->event.call = NULL;
}
