// Asks about communicators, and defines them in the trace. No question sends a message, and none
// is put about a handle that the library would answer with the user's error handler.
#pragma once

#include "modules/mpi/hook.h"

// All 0 for a communicator that is none.
struct side {
    int rank, size;
    int partners; // the size of the remote group, where there is one
    bool is_inter;
};
struct side side_of(MPI_Comm comm);

struct neighbours {
    int sources, targets;
    uint64_t absent; // a bit for each neighbour beyond the edge of a grid
};
struct neighbours neighbours_of(MPI_Comm comm);

struct origin {
    enum litl_origin kind;
    MPI_Comm parent;
    uint64_t key;
    uint64_t entered; // when the call that makes the communicator began
};

// A bridge to processes of another world becomes a link.
void communicator_define(MPI_Comm comm, struct origin origin);
uint64_t communicators_defined(void);

// The same in all members of the communicator.
uint64_t communicator_hash(MPI_Comm comm);

HAIRLINE_INLINE uint64_t hash_more(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    for (; text && *text; text++)
        hash = hash_more(hash, (unsigned char)*text);
    return hash;
}

// For a call that all members of `parent` make. Returns the origin with its time.
HAIRLINE_INLINE struct origin enter_creation(struct hairline_call *call, enum litl_meaning meaning,
                                             struct origin origin) {
    if (meaning == LITL_PLAIN)
        ENTER(call, LITL_PLAIN);
    else
        ENTER(call, meaning, HANDLE(origin.parent), LITL_CREATE_COMMUNICATOR,
              (uint64_t)LITL_NOBODY);
    origin.entered = call->stream ? hairline_latest(call) : 0;
    return origin;
}

// Defines it while the call is open, so that the library's work for that is not recorded.
static inline int created(const struct hairline_call *call, int result, const MPI_Comm *comm,
                          struct origin origin) {
    if (call->stream && result == MPI_SUCCESS)
        communicator_define(*comm, origin);
    return result;
}
