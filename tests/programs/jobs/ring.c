// Passes messages around a ring of ranks, then ends in the way that it is told.
// usage: ring ROUNDS [abort | hang FILE | wait FILE]
// With a FILE, rank 0 makes it once all rounds are done. "wait" goes on when it has been removed.
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm ring;
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &ring);
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
        int in;
        MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &in, 1, MPI_INT,
                     (rank + size - 1) % size, 0, ring, MPI_STATUS_IGNORE);
        sum += in;
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, ring);
    MPI_Barrier(MPI_COMM_WORLD);
    const char *ending = argc > 2 ? argv[2] : "";
    if (rank == 0) {
        printf("sum %d\n", sum);
        fflush(stdout);
        if (strcmp(ending, "abort") == 0)
            MPI_Abort(MPI_COMM_WORLD, 7);
        if (argc > 3)
            close(creat(argv[3], 0600));
        while (argc > 3 && (strcmp(ending, "hang") == 0 || access(argv[3], F_OK) == 0))
            usleep(10000);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
