// A profiling layer, as a site might link or preload one.
#include <mpi.h>
#include <stdio.h>

static int sends;

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {
    sends++;
    return PMPI_Send(buffer, count, type, peer, tag, comm);
}

int MPI_Finalize(void) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("layer saw %d\n", sends);
    return PMPI_Finalize();
}
