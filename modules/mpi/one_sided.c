// One-sided communication: windows, accesses and their synchronisation.
#include "modules/mpi/datatypes.h"

#define WINDOW(name, parameters, arguments)                                                     \
    HOOK(name, UNPACK parameters, MPI_Win *window) {                                            \
        struct hairline_call call = CALL(name);                                                 \
        ENTER(&call, LITL_PLAIN);                                                               \
        int result = REAL(name)(UNPACK arguments, window);                                      \
        if (call.stream && result == MPI_SUCCESS)                                               \
            HAIRLINE_DEFINE(LITL_DEFINE_WINDOW, NULL, hairline_now(), HANDLE(*window),          \
                            HANDLE(comm));                                                      \
        return LEAVE_WITH(&call, result, LITL_REMOTE_SYNC, HANDLE(*window), LITL_WINDOW_CREATE, \
                          (uint64_t)LITL_ANY);                                                  \
    }
#define ALLOCATED_WINDOW(name)                                                                   \
    WINDOW(name, (MPI_Aint size, displacement_t unit, MPI_Info info, MPI_Comm comm, void *base), \
           (size, unit, info, comm, base))
WINDOW(MPI_Win_create,
       (void *base, MPI_Aint size, displacement_t unit, MPI_Info info, MPI_Comm comm),
       (base, size, unit, info, comm))
ALLOCATED_WINDOW(MPI_Win_allocate)
ALLOCATED_WINDOW(MPI_Win_allocate_shared)

#define ACCESS_FIELDS(access, sent, received) \
    HANDLE(window), LITL_##access, peer_of(peer), sent, received
#define ACCESS(name, access, sent, received, parameters, arguments)              \
    HOOK(name, UNPACK parameters, MPI_Win window) {                              \
        struct hairline_call call = CALL(name);                                  \
        ENTER(&call, LITL_REMOTE_ACCESS, ACCESS_FIELDS(access, sent, received)); \
        return leave(&call, REAL(name)(UNPACK arguments, window));               \
    }
#define ACCESSES(name, with_request, access, sent, received, parameters, arguments)        \
    ACCESS(name, access, sent, received, parameters, arguments)                            \
    HOOK(with_request, UNPACK parameters, MPI_Win window, MPI_Request *request) {          \
        struct hairline_call call = CALL(with_request);                                    \
        ENTER(&call, LITL_REMOTE_ACCESS, ACCESS_FIELDS(access, sent, received));           \
        return LEAVE_STARTED(&call, REAL(with_request)(UNPACK arguments, window, request), \
                             request);                                                     \
    }
#define LOCAL void *buffer, count_t count, MPI_Datatype type
#define TARGET int peer, MPI_Aint at, count_t target_count, MPI_Datatype target_type
#define TARGET_ARGUMENTS peer, at, target_count, target_type

ACCESSES(MPI_Put, MPI_Rput, PUT, bytes_of(count, type), 0, (const LOCAL, TARGET),
         (buffer, count, type, TARGET_ARGUMENTS))
ACCESSES(MPI_Get, MPI_Rget, GET, 0, bytes_of(count, type), (LOCAL, TARGET),
         (buffer, count, type, TARGET_ARGUMENTS))
ACCESSES(MPI_Accumulate, MPI_Raccumulate, ACCUMULATE, bytes_of(count, type), 0,
         (const LOCAL, TARGET, MPI_Op op), (buffer, count, type, TARGET_ARGUMENTS, op))
ACCESSES(MPI_Get_accumulate, MPI_Rget_accumulate, GET_ACCUMULATE,
         op == MPI_NO_OP ? 0 : bytes_of(count, type), bytes_of(old_count, old_type),
         (const LOCAL, void *old, count_t old_count, MPI_Datatype old_type, TARGET, MPI_Op op),
         (buffer, count, type, old, old_count, old_type, TARGET_ARGUMENTS, op))

#ifndef LARGE_COUNTS
WINDOW(MPI_Win_create_dynamic, (MPI_Info info, MPI_Comm comm), (info, comm))
ACCESS(MPI_Fetch_and_op, GET_ACCUMULATE, bytes_of(op != MPI_NO_OP, type), bytes_of(1, type),
       (const void *buffer, void *old, MPI_Datatype type, int peer, MPI_Aint at, MPI_Op op),
       (buffer, old, type, peer, at, op))
ACCESS(MPI_Compare_and_swap, COMPARE_AND_SWAP, bytes_of(2, type), bytes_of(1, type),
       (const void *buffer, const void *expected, void *old, MPI_Datatype type, int peer,
        MPI_Aint at),
       (buffer, expected, old, type, peer, at))

#define SYNC(name, sync, target, parameters, arguments)                        \
    HOOK(name, UNPACK parameters MPI_Win window) {                             \
        struct hairline_call call = CALL(name);                                \
        ENTER(&call, LITL_REMOTE_SYNC, HANDLE(window), sync, peer_of(target)); \
        return leave(&call, REAL(name)(UNPACK arguments window));              \
    }
#define SYNC_ALL(name, sync) SYNC(name, sync, MPI_ANY_SOURCE, (), ())
#define SYNC_ONE(name, sync) SYNC(name, sync, peer, (int peer, ), (peer, ))
SYNC(MPI_Win_fence, LITL_FENCE, MPI_ANY_SOURCE, (int hints, ), (hints, ))
SYNC(MPI_Win_lock, kind == MPI_LOCK_SHARED ? LITL_LOCK_SHARING : LITL_LOCK_EXCLUSIVELY, peer,
     (int kind, int peer, int hints, ), (kind, peer, hints, ))
SYNC(MPI_Win_lock_all, LITL_LOCK_SHARING, MPI_ANY_SOURCE, (int hints, ), (hints, ))
SYNC(MPI_Win_post, LITL_EPOCH_OPEN, MPI_ANY_SOURCE, (MPI_Group group, int hints, ),
     (group, hints, ))
SYNC(MPI_Win_start, LITL_EPOCH_OPEN, MPI_ANY_SOURCE, (MPI_Group group, int hints, ),
     (group, hints, ))
SYNC_ONE(MPI_Win_unlock, LITL_UNLOCK)
SYNC_ONE(MPI_Win_flush, LITL_FLUSH)
SYNC_ONE(MPI_Win_flush_local, LITL_FLUSH)
SYNC_ALL(MPI_Win_unlock_all, LITL_UNLOCK)
SYNC_ALL(MPI_Win_flush_all, LITL_FLUSH)
SYNC_ALL(MPI_Win_flush_local_all, LITL_FLUSH)
SYNC_ALL(MPI_Win_complete, LITL_EPOCH_CLOSE)
SYNC_ALL(MPI_Win_wait, LITL_EPOCH_CLOSE)
SYNC_ALL(MPI_Win_sync, LITL_MEMORY_SYNC)

HOOK(MPI_Win_test, MPI_Win window, int *closed) {
    struct hairline_call call = CALL(MPI_Win_test);
    POLL(&call);
    int result = REAL(MPI_Win_test)(window, closed);
    if (result != MPI_SUCCESS || !*closed)
        return leave_poll(&call, result, closed);
    LEAVE(&call, LITL_REMOTE_SYNC, HANDLE(window), LITL_EPOCH_CLOSE, (uint64_t)LITL_ANY);
    return result;
}

HOOK(MPI_Win_free, MPI_Win *window) {
    struct hairline_call call = CALL(MPI_Win_free);
    ENTER(&call, LITL_REMOTE_SYNC, window ? HANDLE(*window) : 0, LITL_WINDOW_FREE,
          (uint64_t)LITL_ANY);
    return leave(&call, REAL(MPI_Win_free)(window));
}
#endif
