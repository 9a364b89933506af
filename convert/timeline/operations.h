// What a call announces and a later record ends: messages, collectives, and accesses to windows
// and files. An operation belongs to its call's frame, and from there it may pass to a request.
#pragma once

#include "convert/timeline/handles.h"
#include "convert/timeline/play.h"

enum operation_kind {
    OPERATION_NONE, // stands for a request that has started nothing
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_COLLECTIVE,
    OPERATION_REMOTE_SYNC,
    OPERATION_FILE,
};

struct operation {
    struct operation *next;         // of the same call or request
    struct operation *next_request; // of the same lane, for a request's first operation
    enum operation_kind kind;
    bool is_shown, is_nonblocking;
    bool is_persistent; // then it has its `handle` from the start
    uint64_t handle;
    uint64_t age;
    const struct membership *membership;
    union {
        struct {
            int64_t peer, tag; // the tag with LITL_PARTITIONED
            uint64_t serial, bytes;
            union { // NULL where the matcher does not follow it
                struct send *send;
                struct receive *receive;
            };
        };
        struct collective_event collective;
        struct remote_event remote;
        struct file_event file;
    };
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_UNDONE, // failed or cancelled
    OUTCOME_FREED,  // it goes on unseen
    OUTCOME_UNKNOWN,
};

// A status is a peer, a tag and a number of bytes.
enum { STATUS_PEER, STATUS_TAG, STATUS_BYTES };

static ALWAYS_INLINE struct operation *operations_new(struct play *play, enum operation_kind kind,
                                                      bool is_nonblocking) {
    struct operation *operation = pool_take(&play->operations);
    operation->next = NULL;
    operation->kind = kind;
    operation->is_shown = play->is_showing;
    operation->is_nonblocking = is_nonblocking;
    operation->is_persistent = false;
    operation->age = ++play->age;
    return operation;
}

// A new operation of the innermost call.
static ALWAYS_INLINE struct operation *operations_add(struct play *play, struct actor *actor,
                                                      enum operation_kind kind,
                                                      bool is_nonblocking) {
    struct operation *operation = operations_new(play, kind, is_nonblocking);
    struct frame *frame = actor_frame(actor);
    *(frame->operations ? &frame->last_operation->next : &frame->operations) = operation;
    return frame->last_operation = operation;
}

// Adds what a send, receive or collective record says, unless it says nothing valid.
struct operation *operations_announce(struct play *play, struct actor *actor,
                                      enum litl_meaning meaning, struct membership *membership,
                                      const uint64_t *fields);

// Ends an operation that is in no list any more. `status` may be NULL.
void operations_end(struct play *play, struct actor *actor, struct operation *operation,
                    enum outcome outcome, const uint64_t *status);

// Ends the first blocking operation of this kind in the innermost call.
void operations_end_first(struct play *play, struct actor *actor, enum operation_kind kind,
                          const uint64_t *status);

// At the end of the innermost call, ends its operations or passes them on to their requests.
void operations_settle(struct play *play, struct actor *actor, enum outcome outcome);

// Shows or hides the operations of a call that lies across an edge of the selection.
void operations_show(struct play *play, struct frame *frame);
void operations_hide(struct play *play, struct frame *frame);
