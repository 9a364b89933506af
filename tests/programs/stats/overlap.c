// Two threads of one rank are in MPI at the same time: one sends synchronously to the other.
#include <mpi.h>
#include <pthread.h>

static void *answer(void *unused) {
    for (int i = 0; i < 100; i++)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

int main(void) {
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    pthread_t thread;
    pthread_create(&thread, NULL, answer, NULL);
    for (int i = 0; i < 100; i++)
        MPI_Ssend(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    pthread_join(thread, NULL);
    return MPI_Finalize();
}
