// Sends and receives, in all modes.
#include "modules/mpi/datatypes.h"

#define SEND_PARAMETERS \
    const void *buffer, count_t count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define RECEIVE_PARAMETERS \
    void *buffer, count_t count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define MESSAGE buffer, count, type, peer, tag, comm
#define SEND_FIELDS HANDLE(comm), peer_of(peer), (uint64_t)tag, bytes_of(count, type)
#define RECEIVE_FIELDS(peer, tag) HANDLE(comm), peer_of(peer), tag_of(tag)

#define SEND_MODE(blocking, immediate, persistent)                                              \
    HOOK(blocking, SEND_PARAMETERS) {                                                           \
        struct hairline_call call = CALL(blocking);                                             \
        ENTER(&call, LITL_SEND, SEND_FIELDS);                                                   \
        return leave(&call, REAL(blocking)(MESSAGE));                                           \
    }                                                                                           \
    HOOK(immediate, SEND_PARAMETERS, MPI_Request *request) {                                    \
        struct hairline_call call = CALL(immediate);                                            \
        ENTER(&call, LITL_ISEND, SEND_FIELDS);                                                  \
        return LEAVE_STARTED(&call, REAL(immediate)(MESSAGE, request), request);                \
    }                                                                                           \
    HOOK(persistent, SEND_PARAMETERS, MPI_Request *request) {                                   \
        struct hairline_call call = CALL(persistent);                                           \
        ENTER(&call, LITL_PLAIN);                                                               \
        return LEAVE_PERSISTENT(&call, REAL(persistent)(MESSAGE, request), request, LITL_ISEND, \
                                SEND_FIELDS);                                                   \
    }
SEND_MODE(MPI_Send, MPI_Isend, MPI_Send_init)
SEND_MODE(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init)
SEND_MODE(MPI_Ssend, MPI_Issend, MPI_Ssend_init)
SEND_MODE(MPI_Rsend, MPI_Irsend, MPI_Rsend_init)

// A message that did not fit has been received all the same.
HAIRLINE_INLINE bool has_received(int result) {
    int class = MPI_SUCCESS;
    if (__builtin_expect(result != MPI_SUCCESS, 0))
        ASK(MPI_Error_class)(result, &class);
    return result == MPI_SUCCESS || class == MPI_ERR_TRUNCATE;
}

#define OUTCOME_FIELDS(status) \
    peer_of(status->MPI_SOURCE), tag_of(status->MPI_TAG), status_bytes(status)

HAIRLINE_INLINE int leave_received(const struct hairline_call *call, int result,
                                   const MPI_Status *status) {
    if (!call->stream || !has_received(result))
        return leave(call, result);
    LEAVE(call, LITL_RECEIVED, OUTCOME_FIELDS(status));
    return result;
}

HOOK(MPI_Recv, RECEIVE_PARAMETERS, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Recv);
    status = STATUS_OR_OURS(status);
    ENTER(&call, LITL_RECEIVE, RECEIVE_FIELDS(peer, tag));
    return leave_received(&call, REAL(MPI_Recv)(MESSAGE, status), status);
}

HOOK(MPI_Irecv, RECEIVE_PARAMETERS, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Irecv);
    ENTER(&call, LITL_IRECEIVE, RECEIVE_FIELDS(peer, tag));
    return LEAVE_STARTED(&call, REAL(MPI_Irecv)(MESSAGE, request), request);
}

HOOK(MPI_Recv_init, RECEIVE_PARAMETERS, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Recv_init);
    ENTER(&call, LITL_PLAIN);
    return LEAVE_PERSISTENT(&call, REAL(MPI_Recv_init)(MESSAGE, request), request, LITL_IRECEIVE,
                            RECEIVE_FIELDS(peer, tag));
}

#define EXCHANGE(blocking, immediate, room, parameters, arguments)                        \
    HOOK(blocking, UNPACK parameters, MPI_Status *status) {                               \
        struct hairline_call call = CALL(blocking);                                       \
        status = STATUS_OR_OURS(status);                                                  \
        ENTER(&call, LITL_SEND, SEND_FIELDS);                                             \
        ALSO(&call, LITL_RECEIVE, RECEIVE_FIELDS(source, source_tag));                    \
        return leave_received(&call, REAL(blocking)(UNPACK arguments, status), status);   \
    }                                                                                     \
    HOOK(immediate, UNPACK parameters, MPI_Request *request) {                            \
        struct hairline_call call = CALL(immediate);                                      \
        ENTER(&call, LITL_ISEND, SEND_FIELDS);                                            \
        ALSO(&call, LITL_IRECEIVE, RECEIVE_FIELDS(source, source_tag),                    \
             ABI_EXCHANGE_FILLS_STATUS ? 0 : 1 + room);                                   \
        return LEAVE_STARTED(&call, REAL(immediate)(UNPACK arguments, request), request); \
    }
EXCHANGE(MPI_Sendrecv, MPI_Isendrecv, bytes_of(in_count, in_type),
         (const void *buffer, count_t count, MPI_Datatype type, int peer, int tag, void *in,
          count_t in_count, MPI_Datatype in_type, int source, int source_tag, MPI_Comm comm),
         (buffer, count, type, peer, tag, in, in_count, in_type, source, source_tag, comm))
EXCHANGE(MPI_Sendrecv_replace, MPI_Isendrecv_replace, bytes_of(count, type),
         (void *buffer, count_t count, MPI_Datatype type, int peer, int tag, int source,
          int source_tag, MPI_Comm comm),
         (buffer, count, type, peer, tag, source, source_tag, comm))

// The matched probe has posted the receive, under the message's handle.
HOOK(MPI_Mrecv, void *buffer, count_t count, MPI_Datatype type, MPI_Message *message,
     MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Mrecv);
    uint64_t handle = message ? HANDLE(*message) : 0;
    status = STATUS_OR_OURS(status);
    ENTER(&call, LITL_AWAIT, handle, 1);
    int result = REAL(MPI_Mrecv)(buffer, count, type, message, status);
    if (!call.stream || !has_received(result))
        return leave(&call, result);
    LEAVE(&call, LITL_COMPLETE, handle, OUTCOME_FIELDS(status));
    return result;
}

HOOK(MPI_Imrecv, void *buffer, count_t count, MPI_Datatype type, MPI_Message *message,
     MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Imrecv);
    uint64_t handle = message ? HANDLE(*message) : 0;
    ENTER(&call, LITL_PLAIN);
    return LEAVE_WITH(&call, REAL(MPI_Imrecv)(buffer, count, type, message, request),
                      LITL_REQUEST_MOVE, handle, HANDLE(*request));
}
