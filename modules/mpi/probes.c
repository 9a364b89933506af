// Probes, plain and matched.
#include "modules/mpi/hook.h"

HOOK(MPI_Probe, int peer, int tag, MPI_Comm comm, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Probe);
    ENTER(&call, LITL_PROBE, HANDLE(comm), peer_of(peer), tag_of(tag));
    return leave(&call, REAL(MPI_Probe)(peer, tag, comm, status));
}

HOOK(MPI_Iprobe, int peer, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Iprobe);
    POLL(&call);
    return leave_poll(&call, REAL(MPI_Iprobe)(peer, tag, comm, found, status), found);
}

HOOK(MPI_Mprobe, int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Mprobe);
    ENTER(&call, LITL_IRECEIVE, HANDLE(comm), peer_of(peer), tag_of(tag));
    return LEAVE_STARTED(&call, REAL(MPI_Mprobe)(peer, tag, comm, message, status), message);
}

HOOK(MPI_Improbe, int peer, int tag, MPI_Comm comm, int *found, MPI_Message *message,
     MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Improbe);
    POLL(&call);
    int result = REAL(MPI_Improbe)(peer, tag, comm, found, message, status);
    if (!call.stream || result != MPI_SUCCESS || !*found)
        return leave_poll(&call, result, found);
    uint64_t ticks = hairline_now();
    HAIRLINE_POINT(&call, ticks, LITL_IRECEIVE, HANDLE(comm), peer_of(peer), tag_of(tag));
    HAIRLINE_LEAVE_AT(&call, ticks, LITL_REQUEST, HANDLE(*message));
    return result;
}

HOOK(MPI_Parrived, MPI_Request request, int partition, int *found) {
    struct hairline_call call = CALL(MPI_Parrived);
    POLL(&call);
    return leave_poll(&call, REAL(MPI_Parrived)(request, partition, found), found);
}
