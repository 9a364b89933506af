// Heat spreads along a rod. Each rank has a piece of it and each thread a part of that piece.
// Two things are slow on purpose, for the trace to show: rank 0 has the longest piece, and the
// threads add up their changes under one lock.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { STEPS = 100, THREADS = 2, CELLS = 100000, BLOCK = 5000 };

static double now[2 * CELLS + 2], next[2 * CELLS + 2];
static long cells;
static double change;
static pthread_mutex_t change_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t step_barrier;

static void relax(long part) {
    for (long first = 1 + part * BLOCK; first <= cells; first += THREADS * BLOCK) {
        for (long i = first; i < first + BLOCK; i++)
            next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
        pthread_mutex_lock(&change_lock);
        for (long i = first; i < first + BLOCK; i++)
            change += (next[i] - now[i]) * (next[i] - now[i]);
        pthread_mutex_unlock(&change_lock);
    }
}

static void *help(void *part) {
    pthread_setname_np(pthread_self(), "helper");
    for (int step = 0; step < STEPS; step++) {
        pthread_barrier_wait(&step_barrier);
        relax((long)part);
        pthread_barrier_wait(&step_barrier);
    }
    return NULL;
}

static void exchange_ends(int rank, int size) {
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(&now[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&now[cells + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&now[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&now[cells], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

int main(int argc, char **argv) {
    int provided, rank, size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    cells = rank == 0 ? 2 * CELLS : CELLS;
    now[cells] = 1000;

    pthread_t helpers[THREADS];
    pthread_barrier_init(&step_barrier, NULL, THREADS);
    for (long part = 1; part < THREADS; part++)
        pthread_create(&helpers[part], NULL, help, (void *)part);
    double total = 0;
    for (int step = 0; step < STEPS; step++) {
        exchange_ends(rank, size);
        change = 0;
        pthread_barrier_wait(&step_barrier);
        relax(0);
        pthread_barrier_wait(&step_barrier);
        memcpy(&now[1], &next[1], (size_t)cells * sizeof *now);
        MPI_Allreduce(&change, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    for (long part = 1; part < THREADS; part++)
        pthread_join(helpers[part], NULL);
    if (rank == 0)
        printf("squared change in step %d: %.3f\n", STEPS, total);
    MPI_Finalize();
    return 0;
}
