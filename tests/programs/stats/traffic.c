// A little of every kind of communication, in known amounts. NAME names a communicator.
// usage: traffic [NAME]
#include <mpi.h>

static char out[1 << 16], in[1 << 16];
static int rank, size;

// Rank r sends r + 1 messages of 1000 bytes to the next, and an empty one to the one before.
static void pass_around(void) {
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    for (int i = 0; i < size; i++)
        MPI_Sendrecv(out, 1000, MPI_BYTE, i <= rank ? next : MPI_PROC_NULL, 5, in, 1000, MPI_BYTE,
                     i <= previous ? previous : MPI_PROC_NULL, 5, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    MPI_Request request;
    MPI_Irecv(in, 8, MPI_BYTE, MPI_ANY_SOURCE, 6, MPI_COMM_WORLD, &request);
    MPI_Send(out, 0, MPI_BYTE, previous, 6, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void poll_in_vain(void) {
    for (int i = 0, found; i < 1000; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, 99, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void reduce(const char *name) {
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_set_name(copy, name);
    for (int i = 0; i < 4; i++)
        MPI_Allreduce(out, in, 16, MPI_BYTE, MPI_BOR, copy);
    MPI_Comm_free(&copy);
}

static void access_rank_1(void) {
    MPI_Win window;
    void *memory;
    MPI_Win_allocate(256, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    if (rank == 0) {
        MPI_Put(out, 32, MPI_BYTE, 1, 0, 32, MPI_BYTE, window);
        MPI_Put(out, 32, MPI_BYTE, 1, 32, 32, MPI_BYTE, window);
        MPI_Get(in, 24, MPI_BYTE, 1, 128, 24, MPI_BYTE, window);
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void write_and_read(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 100 * rank, out, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    if (rank == 0)
        MPI_File_read_at(file, 0, in, 40, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    pass_around();
    poll_in_vain();
    reduce(argc > 1 ? argv[1] : "copy");
    access_rank_1();
    write_and_read();
    return MPI_Finalize();
}
