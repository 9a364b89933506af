// Each rank does the steps of its own argument, and then sleeps for ever.
//   rN  receives from rank N       r*  receives from any rank      wN  likewise, with MPI_Wait
//   sN  sends to rank N            tN  sends with another tag      SN  sends synchronously
//   pN  probes for rank N          b-  enters a barrier            g-  waits for a file named "go"
//   aN  waits for rank N or the one after it, with MPI_Waitany; AN for both, with MPI_Waitall
// usage: hung_ranks STEPS_OF_RANK_0 STEPS_OF_RANK_1 ...
#include <mpi.h>
#include <unistd.h>

static void take_step(char step, int peer) {
    int number = 0, other_number, which;
    MPI_Request requests[2];
    switch (step) {
    case 'r':
        MPI_Recv(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        break;
    case 'w':
        MPI_Irecv(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
        break;
    case 'a':
    case 'A':
        MPI_Irecv(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&other_number, 1, MPI_INT, peer + 1, 0, MPI_COMM_WORLD, &requests[1]);
        if (step == 'a')
            MPI_Waitany(2, requests, &which, MPI_STATUS_IGNORE);
        else
            MPI_Waitall(2, requests, (MPI_Status[2]){0});
        break;
    case 's':
    case 't':
        MPI_Send(&number, 1, MPI_INT, peer, step == 't', MPI_COMM_WORLD);
        break;
    case 'S':
        MPI_Ssend(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
        break;
    case 'p':
        MPI_Probe(peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        break;
    case 'b':
        MPI_Barrier(MPI_COMM_WORLD);
        break;
    default:
        while (access("go", F_OK) != 0)
            usleep(1000);
    }
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (const char *step = argv[1 + rank]; step[0] && step[1]; step += 2)
        take_step(step[0], step[1] == '*' ? MPI_ANY_SOURCE : step[1] - '0');
    pause();
    return 0;
}
