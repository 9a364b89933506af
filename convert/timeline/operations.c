#include "convert/timeline/operations.h"

#include "convert/timeline/accesses.h"
#include "convert/timeline/messages.h"
#include "convert/timeline/requests.h"

static int valid_root(const struct membership *membership, int64_t root) {
    bool is_valid = (root >= 0 && root < membership->peers->size) ||
                    (root == LITL_THIS_ROOT && membership->communicator->groups[1]);
    return is_valid ? (int)root : LITL_NOBODY;
}

static void emit_collective(struct play *play, const struct operation *operation,
                            enum event_kind kind) {
    if (!operation->is_shown)
        return;
    play->event.collective = operation->collective;
    play_emit(play, kind);
}

static struct operation *begin_collective(struct play *play, struct actor *actor,
                                          struct membership *membership, const uint64_t *fields,
                                          bool is_nonblocking) {
    enum { WHICH = 1, ROOT, SENT, RECEIVED };
    if (fields[WHICH] >= LITL_COLLECTIVE_COUNT)
        return NULL;
    struct operation *operation = operations_add(play, actor, OPERATION_COLLECTIVE, is_nonblocking);
    operation->membership = membership;
    membership->collectives++;
    operation->collective = (struct collective_event){
        .communicator = membership->communicator,
        .operation = (enum litl_collective)fields[WHICH],
        .root = valid_root(membership, (int64_t)fields[ROOT]),
        .sent = fields[SENT],
        .received = fields[RECEIVED],
        .request = is_nonblocking ? operation->age : 0,
        .begun = play->event.time,
        .sequence = play->is_out_of_step[membership->process->index] ? 0 : membership->collectives,
    };
    emit_collective(play, operation, EVENT_COLLECTIVE_BEGIN);
    return operation;
}

struct operation *operations_announce(struct play *play, struct actor *actor,
                                      enum litl_meaning meaning, struct membership *membership,
                                      const uint64_t *fields) {
    if (!membership)
        return NULL;
    switch (meaning) {
    case LITL_SEND:
    case LITL_ISEND:
        return messages_send(play, actor, membership, fields, meaning == LITL_ISEND);
    case LITL_RECEIVE:
    case LITL_IRECEIVE:
        return messages_post(play, actor, membership, fields, meaning == LITL_IRECEIVE);
    case LITL_COLLECTIVE:
    case LITL_ICOLLECTIVE:
        return begin_collective(play, actor, membership, fields, meaning == LITL_ICOLLECTIVE);
    default:
        return NULL;
    }
}

void operations_end(struct play *play, struct actor *actor, struct operation *operation,
                    enum outcome outcome, const uint64_t *status) {
    if (operation->kind == OPERATION_SEND) {
        messages_end_send(play, operation, outcome);
    } else if (operation->kind == OPERATION_RECEIVE) {
        messages_end_receive(play, actor, operation, outcome, status);
    } else if (operation->kind == OPERATION_COLLECTIVE) {
        operation->collective.was_cut = outcome != OUTCOME_DONE;
        if (outcome == OUTCOME_UNDONE)
            operation->collective.sent = operation->collective.received = 0;
        emit_collective(play, operation, EVENT_COLLECTIVE_END);
    } else if (operation->kind != OPERATION_NONE) {
        accesses_end(play, operation, outcome, status);
    }
    pool_give_back(&play->operations, operation);
}

void operations_end_first(struct play *play, struct actor *actor, enum operation_kind kind,
                          const uint64_t *status) {
    struct frame *frame = actor_frame(actor);
    struct operation *operation = frame->operations, *previous = NULL;
    for (; operation && (operation->kind != kind || operation->is_nonblocking);
         operation = operation->next)
        previous = operation;
    if (!operation)
        return;
    *(previous ? &previous->next : &frame->operations) = operation->next;
    if (!operation->next)
        frame->last_operation = previous;
    operations_end(play, actor, operation, OUTCOME_DONE, status);
}

void operations_settle(struct play *play, struct actor *actor, enum outcome outcome) {
    struct frame *frame = actor_frame(actor);
    struct operation *next;
    for (struct operation *operation = frame->operations; operation; operation = next) {
        next = operation->next;
        operation->next = NULL;
        if (outcome == OUTCOME_DONE && operation->is_persistent)
            requests_add(play, actor, operation->handle, operation);
        else if (outcome == OUTCOME_DONE && operation->is_nonblocking) // and never named
            operations_end(play, actor, operation, OUTCOME_FREED, NULL);
        else
            operations_end(play, actor, operation, outcome, NULL);
    }
    frame->operations = NULL;
}

void operations_show(struct play *play, struct frame *frame) {
    for (struct operation *operation = frame->operations; operation; operation = operation->next) {
        if (operation->kind == OPERATION_COLLECTIVE && !operation->is_nonblocking) {
            operation->is_shown = true;
            operation->collective.begun = play->event.time;
            emit_collective(play, operation, EVENT_COLLECTIVE_BEGIN);
        }
    }
}

void operations_hide(struct play *play, struct frame *frame) {
    for (struct operation *operation = frame->operations; operation; operation = operation->next) {
        if (operation->kind == OPERATION_COLLECTIVE && !operation->is_nonblocking) {
            operation->collective.was_cut = true;
            emit_collective(play, operation, EVENT_COLLECTIVE_END);
        } else if (operation->kind == OPERATION_FILE && !operation->is_nonblocking) {
            accesses_end(play, operation, OUTCOME_UNKNOWN, NULL);
        }
    }
}
