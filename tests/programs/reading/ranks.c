// usage: ranks ROUNDS [die]
// Each rank sends ROUNDS messages to the next, and then uses a little of most kinds of MPI. With
// `die`, the last rank is killed while the others wait for it.
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>

static int rank, size, next, previous, in, out;

static void pass_around(long rounds) {
    for (long i = 0; i < rounds; i++) {
        MPI_Request requests[2];
        MPI_Irecv(&in, 1, MPI_INT, i % 2 ? MPI_ANY_SOURCE : previous, 1, MPI_COMM_WORLD,
                  &requests[0]);
        MPI_Isend(&out, 1, MPI_INT, next, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
}

static void poll_for(MPI_Request *request) {
    for (int done = 0; !done;)
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

static void use_requests(MPI_Comm copy) {
    MPI_Request send, receive;
    MPI_Message message;
    MPI_Send_init(&out, 1, MPI_INT, next, 2, copy, &send);
    MPI_Start(&send);
    MPI_Mprobe(previous, MPI_ANY_TAG, copy, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(&in, 1, MPI_INT, &message, &receive);
    poll_for(&receive);
    poll_for(&send);
    MPI_Request_free(&send);
    MPI_Irecv(&in, 1, MPI_INT, previous, 3, copy, &receive);
    MPI_Cancel(&receive);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    MPI_Iallreduce(&out, &in, 1, MPI_INT, MPI_SUM, copy, &receive);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
}

static void use_halves(void) {
    MPI_Comm half, bridge, merged;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 4, &bridge);
    MPI_Intercomm_merge(bridge, rank % 2, &merged);
    MPI_Comm_set_name(merged, "merged");
    MPI_Bcast(&out, 1, MPI_INT, 0, merged);
}

static void use_window_and_file(void) {
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof in, sizeof in, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&out, 1, MPI_INT, next, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "ranks.data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at(file, rank, &out, 1, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    pass_around(strtol(argv[1], NULL, 10));
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    use_requests(copy);
    use_halves();
    use_window_and_file();
    if (argc > 2 && next == 0)
        raise(SIGKILL);
    MPI_Sendrecv(&out, 1, MPI_INT, next, 5, &in, 1, MPI_INT, previous, 5, copy, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
