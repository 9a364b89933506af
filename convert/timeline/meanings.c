#include "convert/timeline/meanings.h"

#include "convert/timeline/accesses.h"
#include "convert/timeline/actors.h"
#include "convert/timeline/locks.h"
#include "convert/timeline/requests.h"

static struct frame *note_wait(struct actor *actor, enum litl_meaning meaning,
                               const uint64_t *fields) {
    struct frame *frame = actor_frame(actor);
    frame->meaning = meaning;
    memcpy(frame->fields, fields, sizeof frame->fields);
    return frame;
}

static void wait_on_condition(struct play *play, struct actor *actor, const uint64_t *fields) {
    struct lock_state *lock = locks_find(play, actor, fields[1]);
    note_wait(actor, LITL_CONDITION_WAIT, fields)->released =
        locks_release(play, actor, lock) ? lock : NULL;
}

void meanings_interpret(struct play *play, struct actor *actor, enum litl_meaning meaning,
                        const uint64_t *fields) {
    switch (meaning) {
    case LITL_THREAD_BEGIN:
        actors_take_handle(play, actor, fields[0]);
        break;
    case LITL_THREAD_CREATE:
        actors_create(play, actor, fields[0]);
        break;
    case LITL_THREAD_JOIN:
        note_wait(actor, meaning, fields)->joined =
            actors_thread_with_handle(play, actor, fields[0]);
        break;
    case LITL_THREAD_JOINED:
        actors_join(play, actor, fields[0]);
        break;
    case LITL_LOCK_BUSY:
        locks_miss(play, locks_find(play, actor, fields[0]),
                   play->event.call ? play->event.time - play->event.call->entered : 0);
        break;
    case LITL_CONDITION_WAIT:
        wait_on_condition(play, actor, fields);
        break;
    case LITL_LOCK_WAIT:
    case LITL_OBJECT:
    case LITL_AWAIT:
    case LITL_AWAIT_ANY:
    case LITL_PROBE:
        note_wait(actor, meaning, fields);
        break;
    case LITL_SEND:
    case LITL_RECEIVE:
    case LITL_COLLECTIVE:
    case LITL_ISEND:
    case LITL_IRECEIVE:
    case LITL_ICOLLECTIVE:
        operations_announce(play, actor, meaning,
                            communicators_find(actor->image, fields[0], play->ticks), fields);
        break;
    case LITL_RECEIVED:
        operations_end_first(play, actor, OPERATION_RECEIVE, fields);
        break;
    case LITL_REQUEST:
        requests_name(play, actor, fields[0]);
        break;
    case LITL_START:
        requests_start_persistent(play, actor, fields[0]);
        break;
    case LITL_COMPLETE:
    case LITL_COMPLETE_NEXT:
        actor->last_completed = fields[0] + (meaning == LITL_COMPLETE ? 0 : actor->last_completed);
        requests_end(play, actor, actor->last_completed, OUTCOME_DONE, fields + 1);
        break;
    case LITL_CANCELLED:
        requests_end(play, actor, fields[0], OUTCOME_UNDONE, NULL);
        break;
    case LITL_REQUEST_FREE:
        requests_end(play, actor, fields[0], OUTCOME_FREED, NULL);
        break;
    case LITL_REQUEST_MOVE:
        requests_move(play, actor, fields[0], fields[1]);
        break;
    case LITL_REMOTE_ACCESS:
        accesses_remote(play, actor, fields);
        break;
    case LITL_REMOTE_SYNC:
        accesses_begin_sync(play, actor, fields);
        break;
    case LITL_FILE_ACCESS:
        accesses_begin_file(play, actor, fields);
        break;
    case LITL_FILE_DONE:
        operations_end_first(play, actor, OPERATION_FILE, (uint64_t[]){[STATUS_BYTES] = fields[0]});
        break;
    default:
        break;
    }
}
