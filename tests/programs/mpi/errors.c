// Two ranks make calls that fail, and rank 0 prints all that it gets back. Only the copy of the
// world returns errors, so a question that the tracer puts about a bad handle would end the job.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static MPI_Comm comm;
static int out[8], in[8], handled;
static MPI_Status statuses[2];

#define SHOW(call) show(#call, (memset(statuses, 0, sizeof statuses), call))

static int class_of(int code) {
    MPI_Error_class(code, &code);
    return code;
}

static void show(const char *call, int code) {
    printf("%s: class %d, handled %d", call, class_of(code), handled);
    for (const MPI_Status *status = statuses; status < statuses + 2; status++)
        printf(", {%d %d %d}", status->MPI_SOURCE, status->MPI_TAG, class_of(status->MPI_ERROR));
    puts("");
}

static void count_error(MPI_Comm *where, int *code, ...) {
    (void)where;
    (void)code;
    handled++;
}

static void pass_bad_arguments(void) {
    MPI_Request request;
    SHOW(MPI_Send(out, 1, MPI_INT, 99, 0, comm));
    SHOW(MPI_Send(out, 1, MPI_INT, 1, -5, comm));
    SHOW(MPI_Send(out, -1, MPI_INT, 1, 0, comm));
    SHOW(MPI_Send(out, 1, MPI_DATATYPE_NULL, 1, 0, comm));
    SHOW(MPI_Recv(in, 1, MPI_DATATYPE_NULL, 1, 0, comm, statuses));
    SHOW(MPI_Irecv(in, -1, MPI_INT, 1, 0, comm, &request));
    SHOW(MPI_Send_init(out, 1, MPI_INT, 99, 0, comm, &request));
    SHOW(MPI_Sendrecv(out, 1, MPI_INT, 1, 0, in, 1, MPI_INT, 99, 0, comm, statuses));
    SHOW(MPI_Iprobe(99, 0, comm, in, statuses));
    SHOW(MPI_Bcast(out, 1, MPI_INT, 99, comm));
    SHOW(MPI_Allreduce(out, in, 1, MPI_INT, MPI_OP_NULL, comm));
    SHOW(MPI_Allgather(out, 1, MPI_DATATYPE_NULL, in, 1, MPI_INT, comm));
#ifdef MPICH // where a handle of the wrong kind is an error like any other
    SHOW(MPI_Send(out, 1, (MPI_Datatype)MPI_SUM, 1, 0, comm));
    SHOW(MPI_Allreduce(out, in, 1, 12345, MPI_SUM, comm));
#endif
}

// The errors of requests and of bad communicators go to the world.
static void pass_bad_handles(void) {
    SHOW(MPI_Send(out, 1, MPI_INT, 1, 0, MPI_COMM_NULL));
    SHOW(MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, 0, MPI_COMM_NULL));
    SHOW(MPI_Wait(NULL, statuses));
    SHOW(MPI_Waitall(-1, NULL, statuses));
    SHOW(MPI_Request_free((MPI_Request[]){MPI_REQUEST_NULL}));
    SHOW(MPI_Comm_free((MPI_Comm[]){MPI_COMM_NULL}));
#ifdef MPICH
    SHOW(MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, 0, (MPI_Comm)MPI_INT));
    SHOW(MPI_Request_free((MPI_Request[]){(MPI_Request)MPI_INT}));
#endif
}

// Each takes a message that does not fit.
enum { TRUNCATIONS = 10 };

static MPI_Request requests[2];

static MPI_Request *post(void) {
    MPI_Irecv(in, 2, MPI_INT, 1, 0, comm, requests);
    requests[1] = MPI_REQUEST_NULL;
    for (int found = 0; !found && MPI_Request_get_status(*requests, &found, statuses) == 0;)
        continue;
    return requests;
}

static void truncate_messages(void) {
    MPI_Message message;
    int index, found;
    SHOW(MPI_Recv(in, 2, MPI_INT, 1, 0, comm, statuses));
    SHOW(MPI_Recv(in, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE));
    SHOW(MPI_Wait(post(), statuses));
    SHOW(MPI_Test(post(), &found, MPI_STATUS_IGNORE));
    SHOW(MPI_Waitany(2, post(), &index, statuses));
    SHOW(MPI_Waitall(2, post(), statuses));
    SHOW(MPI_Waitall(2, post(), MPI_STATUSES_IGNORE));
    SHOW(MPI_Testall(2, post(), &found, MPI_STATUSES_IGNORE));
    SHOW(MPI_Waitsome(2, post(), &found, &index, MPI_STATUSES_IGNORE));
    MPI_Mprobe(1, 0, comm, &message, statuses);
    SHOW(MPI_Mrecv(in, 2, MPI_INT, &message, statuses));
}

int main(void) {
    int rank;
    MPI_Errhandler handler;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    if (rank == 0) {
        pass_bad_arguments();
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
        MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
        pass_bad_handles();
        truncate_messages();
    }
    for (int i = 0; rank == 1 && i < TRUNCATIONS; i++)
        MPI_Send(out, 8, MPI_INT, 0, 0, comm);
    MPI_Barrier(comm);
    MPI_Finalize();
}
