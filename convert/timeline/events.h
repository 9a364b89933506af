// Plays a trace's events to listeners, in time order and with every handle resolved.
//
// Whatever the trace holds, also when it is damaged or cut to a selection, a listener can rely on:
// - a thread's events lie between its one BEGIN and its one END, and their time never decreases;
// - ENTER and LEAVE nest, and every ENTER has its LEAVE;
// - a thread releases only a lock that it acquired, and a request ends only after its start;
// - a COLLECTIVE_BEGIN without a request has its COLLECTIVE_END inside the same call;
// - peers and roots lie within their communicator.
// An event, and the call that it points to, are valid only until the listener returns.
#pragma once

#include "convert/timeline/trace.h"

enum event_kind {
    EVENT_THREAD_BEGIN, // `other_thread` is its creator, or NULL
    EVENT_THREAD_END,
    EVENT_THREAD_CREATE, // `other_thread`
    EVENT_THREAD_JOIN,   // `other_thread`, which has ended
    EVENT_ENTER,
    EVENT_LEAVE,            // `leave`
    EVENT_ACQUIRE,          // `lock`
    EVENT_RELEASE,          // `lock`
    EVENT_LOCK_MISS,        // `lock`: a try or a timed wait did not get it
    EVENT_SEND,             // `message`
    EVENT_SEND_DONE,        // `message`: its request is complete or freed
    EVENT_SEND_UNDONE,      // `message`: it was cancelled, or its call failed
    EVENT_RECEIVE_POST,     // `message`; peer and tag may be LITL_ANY
    EVENT_RECEIVE,          // `message`
    EVENT_RECEIVE_UNDONE,   // `message`: it was cancelled or freed, or its call failed
    EVENT_COLLECTIVE_BEGIN, // `collective`
    EVENT_COLLECTIVE_END,   // `collective`
    EVENT_REMOTE_ACCESS,    // `remote`
    EVENT_REMOTE_SYNC,      // `remote`, at the end of its call
    EVENT_FILE_BEGIN,       // `file`
    EVENT_FILE_END,         // `file`
    // The next two belong to no thread and come when the pairing is certain, not in time order.
    EVENT_MATCH,     // `match`
    EVENT_UNMATCHED, // `match`, with only one of its ends
    EVENT_KIND_COUNT,
};

struct lock {
    unsigned index; // dense over one play
    struct process *process;
    struct place place;
};

// What a call that never returned was waiting for.
struct awaited {
    struct lock *lock;
    struct thread *thread; // the lock's holder, or the thread to be joined
    struct place object;   // a condition, barrier or semaphore
    struct communicator *communicator;
    const int *ranks; // the peers, or the members that have not reached the collective
    unsigned rank_count;
    bool any_rank; // any one of `ranks` would do
};

struct call {
    struct site *site;
    uint64_t entered;
    unsigned depth; // 0 for a call that is inside no other
};

enum call_end {
    CALL_RETURNED,
    CALL_ABANDONED, // by longjmp, an exception, cancellation or pthread_exit
    CALL_OPEN,      // still running when the process ended, or now
    CALL_CUT,       // its end was lost, or lies outside the selection
};

struct leave_event {
    enum call_end end;
    uint64_t calls; // more than 1 for a run of polls, whose times are laid end to end
    uint64_t shortest, longest;
    uint64_t self_time;
    const struct awaited *awaited; // for CALL_OPEN
};

struct lock_event {
    struct lock *lock;
    unsigned flags;    // enum litl_lock_flags
    uint32_t order;    // of the acquisition among its lock's, from 0; its release has the same
    uint64_t duration; // waited for an acquisition or a miss, held for a release
};

struct message_event {
    struct communicator *communicator;
    int peer;      // in the communicator; in the remote group of an intercommunicator
    int peer_rank; // as in struct process, or NO_RANK
    int tag;
    uint64_t bytes;
    uint64_t request; // unique in the process; 0 for a blocking operation
    uint64_t serial;  // of a SEND or a RECEIVE: dense over one play, and the same in the next
};

struct collective_event {
    struct communicator *communicator;
    enum litl_collective operation;
    int root; // in the communicator, or LITL_NOBODY; LITL_THIS_ROOT in an intercommunicator
    uint64_t sent, received;
    uint64_t request; // as for a message
    uint64_t begun;
    uint64_t sequence; // on its communicator, from 1 and the same in all members; 0 where unknown
    bool was_cut;      // at its END: it failed, or it was not seen to complete
};

struct remote_event {
    struct window *window;
    enum litl_access access; // of a REMOTE_ACCESS
    enum litl_sync sync;     // of a REMOTE_SYNC
    int peer;                // in the window's communicator; LITL_ANY for all or none
    int peer_rank;
    uint64_t sent, received;
};

struct file_event {
    struct file *file;
    unsigned opening; // which opening of a file this works on; dense over the trace
    unsigned mode;    // enum litl_file_mode
    enum litl_file_operation operation;
    unsigned flags; // enum litl_file_flags
    uint64_t bytes; // asked for at the beginning, moved at the end
    uint64_t id;    // pairs the end with the beginning; unique in the process
    uint64_t begun;
};

struct message_end {
    struct thread *thread; // NULL where this end is missing
    uint64_t time;
    uint64_t serial;
};

struct match_event {
    struct message_end send, receive;
    uint64_t bytes;
};

struct event {
    enum event_kind kind;
    uint64_t time;
    struct thread *thread;
    const struct call *call; // the innermost open call: never NULL for ENTER and LEAVE
    union {
        struct thread *other_thread;
        struct leave_event leave;
        struct lock_event lock;
        struct message_event message;
        struct collective_event collective;
        struct remote_event remote;
        struct file_event file;
        struct match_event match;
    };
};

#define EVENT_BIT(kind) (1U << EVENT_##kind)

struct listener {
    uint32_t kinds; // of EVENT_BIT
    void (*on_event)(void *state, const struct event *event);
    void *state;
};

// The part of a trace that the user asked for. Calls that cross its edges are cut to them.
struct selection {
    uint64_t from, to;
    const bool *ranks; // by rank; NULL for all processes
};

static inline bool selection_has(const struct selection *selection, const struct process *process) {
    return !selection->ranks || (process->rank != NO_RANK && selection->ranks[process->rank]);
}

enum play_order {
    PLAY_MERGED,     // all processes in one time order
    PLAY_LOOSELY,    // likewise but faster: a process may be some microseconds ahead of others
    PLAY_BY_PROCESS, // one process after the other; gives no MATCH and no UNMATCHED
};

// The locks that events point to stay valid until the next play. Shows progress on a terminal.
void events_play(struct trace *trace, const struct selection *selection, enum play_order order,
                 const struct listener *listeners, size_t listener_count);
