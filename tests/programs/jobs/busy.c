// Every thread of every rank locks and exchanges messages without end, and counts the calls that it
// has finished in a mapped file, which survives a kill.
// usage: busy FILE
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

enum { THREADS = 2, LOCKS_PER_ROUND = 50, MAX_RANKS = 8 };
enum { LOCKS, UNLOCKS, SENDS, WAITS, CREATIONS, KINDS = 8 };

static volatile uint64_t (*finished)[THREADS + 1][KINDS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int rank, size;

static void lock_a_while(volatile uint64_t *counts) {
    for (int i = 0; i < LOCKS_PER_ROUND; i++) {
        pthread_mutex_lock(&mutex);
        counts[LOCKS]++;
        pthread_mutex_unlock(&mutex);
        counts[UNLOCKS]++;
    }
}

static void *pass_by(void *unused) {
    lock_a_while(finished[rank][THREADS]);
    return unused;
}

static void *work(void *number) {
    int thread = (int)(intptr_t)number, in[64], out[64] = {0};
    volatile uint64_t *counts = finished[rank][thread];
    for (unsigned round = 0;; round++) {
        MPI_Request request;
        MPI_Irecv(in, 64, MPI_INT, MPI_ANY_SOURCE, thread, MPI_COMM_WORLD, &request);
        MPI_Send(out, (int)(round % 64), MPI_INT, (rank + 1) % size, thread, MPI_COMM_WORLD);
        counts[SENDS]++;
        lock_a_while(counts);
        int arrived = 0;
        for (unsigned polls = round % 8; polls > 0 && !arrived; polls--)
            MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        counts[WAITS]++;
        if (thread == 0 && round % 16 == 0) {
            pthread_t passer;
            pthread_create(&passer, NULL, pass_by, NULL);
            counts[CREATIONS]++;
            pthread_join(passer, NULL);
        }
    }
}

int main(int argc, char **argv) {
    int provided;
    finished = mmap(NULL, MAX_RANKS * sizeof *finished, PROT_READ | PROT_WRITE, MAP_SHARED,
                    open(argv[1], O_RDWR), 0);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    pthread_t other;
    pthread_create(&other, NULL, work, (void *)1);
    work(0);
}
