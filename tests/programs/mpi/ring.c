// The same traffic as ring.F90 and ring.py, for C and C++. Each call stands on one line, where the
// tests look for it.
#include <mpi.h>
#include <stdio.h>

static int handled;

static void add_one_more(void *in, void *sum, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)sum)[i] += ((int *)in)[i] + 1;
}

static void handle(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    (void)code;
    MPI_Barrier(MPI_COMM_SELF);
    handled++;
#ifdef __cplusplus
    throw *code;
#endif
}

static void fail_once(MPI_Comm comm) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(handle, &handler);
    MPI_Comm_set_errhandler(comm, handler);
#ifdef __cplusplus
    try {
        MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
    } catch (int) {
    }
#else
    MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
#endif
}

void ring(void) {
    int rank, size, out[6] = {1, 2, 3, 4, 5, 6}, in[6] = {0};
    double numbers[5] = {0};
    MPI_Request requests[2];
    MPI_Status status;
    MPI_Comm world = MPI_COMM_WORLD, reversed;
    MPI_Op op;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    int next = (rank + 1) % size, last = (rank + size - 1) % size;

    MPI_Irecv(in, 3, MPI_INT, MPI_ANY_SOURCE, 1, world, &requests[0]);
    MPI_Isend(out, 3, MPI_INT, next, 1, world, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Irecv(numbers, 5, MPI_DOUBLE, last, MPI_ANY_TAG, world, &requests[0]);
    MPI_Send(out, 2, MPI_DOUBLE, next, 2, world);
    MPI_Wait(&requests[0], &status);
    MPI_Comm_split(world, 0, -rank, &reversed);
    int to = size - 1 - last, from = size - 1 - next;
    MPI_Sendrecv(out, rank + 1, MPI_INT, to, 3, in, 6, MPI_INT, from, 3, reversed, &status);

    int sums[2] = {rank + 1, rank + 1};
    MPI_Allreduce(MPI_IN_PLACE, &sums[0], 1, MPI_INT, MPI_SUM, world);
    MPI_Op_create(add_one_more, 1, &op);
    MPI_Reduce(rank ? &sums[1] : MPI_IN_PLACE, &sums[1], 1, MPI_INT, op, 0, world);
    fail_once(reversed);
    MPI_Comm_free(&reversed);
    if (rank == 0)
        printf("%d %d %d %d\n", sums[0], sums[1], status.MPI_SOURCE, handled);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    ring();
    MPI_Finalize();
    return 0;
}
