// What records and definitions mean. The numbers are part of the format: add, never renumber.
// A reader skips the meanings and definitions that it does not know.
#pragma once

#include <stdint.h>

// A record is a time and up to LITL_WORDS words: its head, its call site and its fields.
enum { LITL_HEAD, LITL_SITE, LITL_FIELDS, LITL_WORDS = 8 };

// Where a record stands in its call.
enum litl_phase {
    LITL_ENTER = 1,
    LITL_LEAVE,
    LITL_INSTANT, // a whole call with one timestamp
    LITL_POINT,   // inside the innermost open call, or outside any
    LITL_RESUME,  // restates, at the start of a chunk, a call still open; fields: entry time
};

// What a record says beside that, with its fields.
enum litl_meaning {
    LITL_PLAIN,
    LITL_ABANDONED, // depth: the calls inside that many others were left without returning
    LITL_FAILED,    // what the call announced did not take place
    LITL_FOLDED,    // calls, shortest, longest: the call stands for that many, back to back

    LITL_THREAD_BEGIN = 8, // handle, creating thread; the site is the start routine
    LITL_THREAD_END,       //
    LITL_THREAD_CREATE,    // thread
    LITL_THREAD_JOIN,      // handle: waits for that thread
    LITL_THREAD_JOINED,    // handle

    LITL_LOCK_WAIT = 16, // lock, litl_lock_flags
    LITL_LOCK_ACQUIRE,   // lock, litl_lock_flags
    LITL_LOCK_RELEASE,   // lock
    LITL_LOCK_BUSY,      // lock: a try or a timed wait did not get it
    LITL_CONDITION_WAIT, // condition, lock: releases the lock while it waits
    LITL_OBJECT,         // the condition, barrier or semaphore that the call works on

    LITL_SEND = 24,     // communicator, peer, tag, bytes
    LITL_RECEIVE,       // communicator, peer, tag: posts a receive that ends in this call
    LITL_RECEIVED,      // peer, tag, bytes
    LITL_COLLECTIVE,    // communicator, litl_collective, root, bytes sent, bytes received
    LITL_ISEND,         // as LITL_SEND, and goes on as a request
    LITL_IRECEIVE,      // as LITL_RECEIVE, likewise; then 1 + its room where it gets no status
    LITL_ICOLLECTIVE,   // as LITL_COLLECTIVE, likewise
    LITL_REQUEST,       // request: names what this call has started
    LITL_START,         // request: starts a persistent one
    LITL_COMPLETE,      // request, peer, tag, bytes; the last three only count for a receive
    LITL_CANCELLED,     // request
    LITL_REQUEST_FREE,  // request
    LITL_REQUEST_MOVE,  // request, its new name
    LITL_AWAIT,         // request, number of requests: the first that the call waits for
    LITL_PROBE,         // communicator, peer, tag: waits for a message and leaves it there
    LITL_AWAIT_ANY,     // as LITL_AWAIT, where one of the requests is enough
    LITL_COMPLETE_NEXT, // as LITL_COMPLETE, with the request less the previous one of its call

    LITL_REMOTE_ACCESS = 48, // window, litl_access, peer, bytes sent, bytes received
    LITL_REMOTE_SYNC,        // window, litl_sync, peer

    LITL_FILE_ACCESS = 56, // file, litl_file_operation, bytes asked for, litl_file_flags
    LITL_FILE_DONE,        // bytes moved
};

// Peers, tags and roots are signed, with these in place of each library's own constants.
enum { LITL_ANY = -1, LITL_NOBODY = -2, LITL_THIS_ROOT = -3 };

// Added to the tag of partitioned messages, which never match ordinary ones.
#define LITL_PARTITIONED (UINT64_C(1) << 32)

enum litl_lock_flags {
    LITL_LOCK_SHARED = 1,
    LITL_LOCK_CONTENDED = 2,
    LITL_LOCK_RECURSIVE = 4,
    LITL_LOCK_REGAINED = 8, // at the end of a wait on a condition
};

enum litl_collective {
    LITL_BARRIER,
    LITL_BROADCAST,
    LITL_GATHER,
    LITL_GATHERV,
    LITL_SCATTER,
    LITL_SCATTERV,
    LITL_ALLGATHER,
    LITL_ALLGATHERV,
    LITL_ALLTOALL,
    LITL_ALLTOALLV,
    LITL_ALLTOALLW,
    LITL_ALLREDUCE,
    LITL_REDUCE,
    LITL_REDUCE_SCATTER,
    LITL_REDUCE_SCATTER_BLOCK,
    LITL_SCAN,
    LITL_EXSCAN,
    LITL_NEIGHBOR_ALLGATHER,
    LITL_NEIGHBOR_ALLGATHERV,
    LITL_NEIGHBOR_ALLTOALL,
    LITL_NEIGHBOR_ALLTOALLV,
    LITL_NEIGHBOR_ALLTOALLW,
    LITL_CREATE_COMMUNICATOR,
    LITL_FREE_COMMUNICATOR,
    LITL_COLLECTIVE_COUNT,
};

enum litl_access {
    LITL_PUT,
    LITL_GET,
    LITL_ACCUMULATE,
    LITL_GET_ACCUMULATE,
    LITL_COMPARE_AND_SWAP,
    LITL_ACCESS_COUNT,
};

enum litl_sync {
    LITL_WINDOW_CREATE,
    LITL_WINDOW_FREE,
    LITL_FENCE,
    LITL_LOCK_EXCLUSIVELY, // the peer is LITL_ANY for all
    LITL_LOCK_SHARING,
    LITL_UNLOCK,
    LITL_FLUSH,
    LITL_EPOCH_OPEN,  // post or start
    LITL_EPOCH_CLOSE, // complete, wait or a successful test
    LITL_MEMORY_SYNC,
    LITL_SYNC_COUNT,
};

enum litl_file_operation {
    LITL_FILE_OPEN,
    LITL_FILE_CLOSE,
    LITL_FILE_READ,
    LITL_FILE_WRITE,
    LITL_FILE_OPERATION_COUNT,
};
enum litl_file_flags { LITL_FILE_COLLECTIVE = 1, LITL_FILE_NONBLOCKING = 2 };

// What a function is for. Viewers colour by it.
enum litl_role {
    LITL_ROLE_OTHER,
    LITL_ROLE_SETUP, // starts or ends the library
    LITL_ROLE_SEND,
    LITL_ROLE_RECEIVE,
    LITL_ROLE_WAIT, // for requests or messages
    LITL_ROLE_COLLECTIVE,
    LITL_ROLE_BARRIER,
    LITL_ROLE_REMOTE,
    LITL_ROLE_FILE,
    LITL_ROLE_THREAD,
    LITL_ROLE_LOCK,
    LITL_ROLE_CONDITION, // conditions and semaphores
    LITL_ROLE_COUNT,
};

// A definition is a list of numbers and a list of texts. Those marked * begin with the time from
// which they hold and the handle that they explain, since handles are reused.
enum litl_definition_type {
    LITL_DEFINE_ANCHOR = 1,        // ticks, monotonic, real
    LITL_DEFINE_FUNCTION,          // function, litl_role; name, module
    LITL_DEFINE_OBJECT,            // start, end, bias, file size, modification time; path, build id
    LITL_DEFINE_UNLOAD,            // time, start
    LITL_DEFINE_THREAD_NAME,       // tid, time; name
    LITL_DEFINE_RANK,              // world, rank, size
    LITL_DEFINE_COMMUNICATOR,      // * litl_communicator_field
    LITL_DEFINE_COMMUNICATOR_NAME, // *; name
    LITL_DEFINE_PERSISTENT,        // * the meaning that a start has, and its fields
    LITL_DEFINE_WINDOW,            // * communicator
    LITL_DEFINE_FILE,              // * litl_file_mode; path
};

enum litl_file_mode { LITL_FILE_READABLE = 1, LITL_FILE_WRITABLE = 2 };

// How a communicator came about, which says what its members are counted in.
enum litl_origin {
    LITL_ORIGIN_WORLD,
    LITL_ORIGIN_SELF,
    LITL_ORIGIN_COPY,   // the parent's members
    LITL_ORIGIN_SUBSET, // members index the parent's local group, then its remote group
    LITL_ORIGIN_GROUPS, // no parent; members are ranks of the process's own world
    LITL_ORIGIN_BRIDGE, // the local group is the parent's; remote members are ranks of the world
    LITL_ORIGIN_LINK,   // likewise, but the remote group is whichever side has the same key
};

// The local and then the remote members follow as (first, count, stride) ranges. A first of
// LITL_NOBODY stands for members that the process cannot name.
enum litl_communicator_field {
    LITL_COMMUNICATOR_TIME,
    LITL_COMMUNICATOR_HANDLE,
    LITL_COMMUNICATOR_ENTERED, // the time of the call's entry, which orders creations
    LITL_COMMUNICATOR_ORIGIN,
    LITL_COMMUNICATOR_PARENT,
    LITL_COMMUNICATOR_KEY, // tag or link; tells apart creations that may overtake each other
    LITL_COMMUNICATOR_LOCAL_SIZE,
    LITL_COMMUNICATOR_REMOTE_SIZE,
    LITL_COMMUNICATOR_RANGES,
};

static inline uint64_t litl_head(enum litl_phase phase, enum litl_meaning meaning, unsigned fields,
                                 uint32_t function) {
    return phase | fields << 3 | (unsigned)meaning << 6 | (uint64_t)function << 14;
}

static inline enum litl_phase litl_phase_of(uint64_t head) {
    return (enum litl_phase)(head & 7);
}

static inline unsigned litl_words_of(uint64_t head) {
    return LITL_FIELDS + (head >> 3 & 7);
}

static inline enum litl_meaning litl_meaning_of(uint64_t head) {
    return (enum litl_meaning)(head >> 6 & 0xff);
}

static inline uint64_t litl_function_of(uint64_t head) {
    return head >> 14;
}
