// Persistent and partitioned requests, which do their work at each start.
#include "modules/mpi/communicators.h"
#include "modules/mpi/datatypes.h"

// Programs that make the same request in every step get the same handle, and one definition.
static bool is_new(const uint64_t *numbers, unsigned count) {
    static uint64_t latest[1024];
    uint64_t hash = communicators_defined();
    for (unsigned i = 0; i < count; i++)
        hash = hash_more(hash, numbers[i]);
    uint64_t *slot = &latest[hash_more(0, numbers[0]) % (sizeof latest / sizeof *latest)];
    return __atomic_exchange_n(slot, hash, __ATOMIC_RELAXED) != hash;
}

int leave_persistent(struct hairline_call call, int result, const MPI_Request *request,
                     const uint64_t *values, unsigned count) {
    uint64_t numbers[2 + LITL_WORDS] = {hairline_now(), HANDLE(*request)};
    memcpy(numbers + 2, values, count * sizeof *values);
    HAIRLINE_LEAVE_AT(&call, numbers[0], LITL_PLAIN);
    if (is_new(numbers + 1, count + 1))
        hairline_define(&(struct litl_definition){LITL_DEFINE_PERSISTENT, count + 2, numbers, {0}});
    return result;
}

HOOK(MPI_Start, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Start);
    ENTER(&call, LITL_START, request ? HANDLE(*request) : 0);
    return leave(&call, REAL(MPI_Start)(request));
}

HOOK(MPI_Startall, int count, MPI_Request requests[]) {
    struct hairline_call call = CALL(MPI_Startall);
    ENTER(&call, LITL_PLAIN);
    for (int i = 0; requests && i < count; i++)
        ALSO(&call, LITL_START, HANDLE(requests[i]));
    return leave(&call, REAL(MPI_Startall)(count, requests));
}

#if MPI_VERSION >= 4
HOOK(MPI_Psend_init, const void *buffer, int partitions, MPI_Count count, MPI_Datatype type,
     int peer, int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Psend_init);
    ENTER(&call, LITL_PLAIN);
    return LEAVE_PERSISTENT(
        &call,
        REAL(MPI_Psend_init)(buffer, partitions, count, type, peer, tag, comm, info, request),
        request, LITL_ISEND, HANDLE(comm), peer_of(peer), LITL_PARTITIONED + (uint64_t)tag,
        bytes_of(partitions * count, type));
}

HOOK(MPI_Precv_init, void *buffer, int partitions, MPI_Count count, MPI_Datatype type, int peer,
     int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Precv_init);
    ENTER(&call, LITL_PLAIN);
    return LEAVE_PERSISTENT(
        &call,
        REAL(MPI_Precv_init)(buffer, partitions, count, type, peer, tag, comm, info, request),
        request, LITL_IRECEIVE, HANDLE(comm), peer_of(peer), LITL_PARTITIONED + (uint64_t)tag);
}
#endif
