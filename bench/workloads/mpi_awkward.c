// The rounds of mpi_exchange, in forms that are hard on a tracer. Prints nanoseconds per round.
//   outstanding: one MPI_Waitall ends 10,000 requests
//   pending:     10,000 other requests stay outstanding meanwhile
//   varied:      peer and size are random, and the tag counts up, so that no message repeats
// usage: mpi_awkward ROUNDS outstanding|pending|varied
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 5000, LARGEST = 256, TAGS = 32768 };
static int rank, size;

static void start_batch(int count, double *in, MPI_Request *requests) {
    static double out;
    for (int i = 0; i < count; i++)
        MPI_Irecv(&in[i], 1, MPI_DOUBLE, rank, 7, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < count; i++)
        MPI_Isend(&out, 1, MPI_DOUBLE, rank, 7, MPI_COMM_WORLD, &requests[count + i]);
}

static void run_batches(long rounds, int batch) {
    static double in[BATCH];
    static MPI_Request requests[2 * BATCH];
    for (; rounds > 0; rounds -= batch) {
        int count = rounds < batch ? (int)rounds : batch;
        start_batch(count, in, requests);
        MPI_Waitall(2 * count, requests, MPI_STATUSES_IGNORE);
    }
}

static void run_outstanding(long rounds) {
    run_batches(rounds, BATCH);
}

static void run_pending(long rounds) {
    static double in[BATCH];
    static MPI_Request requests[2 * BATCH];
    start_batch(BATCH, in, requests);
    run_batches(rounds, 1);
    MPI_Waitall(2 * BATCH, requests, MPI_STATUSES_IGNORE);
}

static void run_varied(long rounds) {
    static char in[LARGEST], out[LARGEST];
    uint32_t random = 1;
    for (long i = 0; i < rounds; i++) {
        random = random * 1664525 + 1013904223;
        int bytes = (int)(random >> 24) % LARGEST, step = (int)(random >> 12) % size;
        int from = (rank + size - step) % size, to = (rank + step) % size, tag = (int)(i % TAGS);
        MPI_Request requests[2];
        MPI_Irecv(in, bytes, MPI_BYTE, from, tag, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, bytes, MPI_BYTE, to, tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    long rounds = atol(argv[1]);
    void (*run)(long) = strcmp(argv[2], "varied") == 0    ? run_varied
                        : strcmp(argv[2], "pending") == 0 ? run_pending
                                                          : run_outstanding;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    run(rounds);
    double elapsed = MPI_Wtime() - start;
    if (rank == 0)
        printf("%.2f ns/round\n", elapsed * 1e9 / rounds);
    return MPI_Finalize();
}
