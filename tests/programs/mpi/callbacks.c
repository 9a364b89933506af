// Calls from the user's functions that MPI calls back. Several are tail calls, which return
// straight into the library. It also works as a shared library that holds `main`.
#include "expect.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock_and_unlock(void) {
    CALL(pthread_mutex_lock, &mutex);
    CALL(pthread_mutex_unlock, &mutex);
}

static void combine(void *in, void *sum, int *count, MPI_Datatype *type) {
    (void)in, (void)sum, (void)count, (void)type;
    lock_and_unlock();
}

static int copy(MPI_Comm comm, int key, void *state, void *value, void *copied, int *keep) {
    (void)comm, (void)key, (void)state, (void)value, (void)copied;
    *keep = 0;
    lock_and_unlock();
    return MPI_SUCCESS;
}

// Libraries clean up like this, at the start of MPI_Finalize.
static int say_farewell(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    expect_message(1 - world_rank, 0, 4);
    return CALL(MPI_Sendrecv_replace, &key, 1, MPI_INT, 1 - world_rank, 0, 1 - world_rank, 0,
                MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void handle(MPI_Comm *comm, int *code, ...) {
    (void)comm, (void)code;
    lock_and_unlock();
}

static int query(void *state, MPI_Status *status) {
    (void)state;
    lock_and_unlock();
    return MPI_Status_set_cancelled(status, 0);
}

static int release(void *state) {
    (void)state;
    CALL(pthread_mutex_lock, &mutex);
    return CALL(pthread_mutex_unlock, &mutex);
}

static int cancel(void *state, int is_complete) {
    return is_complete ? MPI_SUCCESS : release(state);
}

static void use_callbacks(void) {
    int key, numbers[2] = {0};
    MPI_Op op;
    MPI_Comm comm;
    MPI_Errhandler handler;
    MPI_Request request;
    CALL(MPI_Op_create, combine, 1, &op);
    CALL(MPI_Reduce_local, numbers, numbers + 1, 1, MPI_INT, op);
    expect_collective("allreduce", 4, 4);
    CALL(MPI_Allreduce, numbers, numbers + 1, 1, MPI_INT, op, MPI_COMM_WORLD);

    CALL(MPI_Comm_create_keyval, copy, say_farewell, &key, NULL);
    CALL(MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
    expect_collective("create_communicator", 0, 0);
    CALL(MPI_Comm_dup, MPI_COMM_SELF, &comm);

    CALL(MPI_Comm_create_errhandler, handle, &handler);
    CALL(MPI_Comm_set_errhandler, comm, handler);
    CHECK(CALL(MPI_Send, numbers, 1, MPI_INT, 99, 0, comm) != MPI_SUCCESS);

    CALL(MPI_Grequest_start, query, release, cancel, NULL, &request);
    CALL(MPI_Cancel, &request);
    CALL(MPI_Grequest_complete, request);
    CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

int main(void) {
    start();
    use_callbacks();
    finish();
}
