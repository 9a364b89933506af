// Scenarios for two ranks.
#include "scenarios.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define PEER (1 - world_rank)

static int out[64], in[64];

static void barrier(void) {
    expect_collective("barrier", 0, 0);
    CALL(MPI_Barrier, MPI_COMM_WORLD);
}

// The requests outlive their datatype and their communicator.
static void restart(int tag, int ints) {
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Request requests[2];
    CALL(MPI_Comm_dup, MPI_COMM_WORLD, &comm);
    COUNTED(MPI_Type_contiguous, ints, MPI_INT, &type);
    CALL(MPI_Type_commit, &type);
    COUNTED(MPI_Recv_init, in, LENGTH(in), MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, requests);
    COUNTED(MPI_Send_init, out, 1, type, PEER, tag, comm, requests + 1);
    CALL(MPI_Type_free, &type);
    CALL(MPI_Waitall, 2, requests, MPI_STATUSES_IGNORE); // not active yet
    for (int round = 0; round < 3; round++) {
        expect_message(PEER, tag, ints * 4L);
        CALL(MPI_Startall, 2, requests);
        CALL(MPI_Waitall, 2, requests, MPI_STATUSES_IGNORE);
    }
    CALL(MPI_Request_free, requests);
    CALL(MPI_Request_free, requests + 1);
    CALL(MPI_Comm_free, &comm);
    expect_collective("create_communicator", 0, 0);
    expect_collective("free_communicator", 0, 0);
}

static void restart_reduction(void) {
    MPI_Request request;
    PERSISTENT_CALL(COUNTED, Allreduce, out, in, 5, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                    &request);
    for (int round = 0; round < 3; round++) {
        expect_collective("allreduce", 20, 20);
        CALL(MPI_Start, &request);
        CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
    }
    CALL(MPI_Request_free, &request);
}

// The program knows that the message is there, and so it needs no wait.
static void free_finished_receive(void) {
    MPI_Request request;
    COUNTED(MPI_Irecv, in, LENGTH(in), MPI_INT, MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &request);
    expect_message(PEER, 9, 12);
    COUNTED(MPI_Send, out, 3, MPI_INT, PEER, 9, MPI_COMM_WORLD);
    for (int found = 0; !found;)
        CALL(MPI_Request_get_status, request, &found, MPI_STATUS_IGNORE);
    CALL(MPI_Request_free, &request);
}

void persistent(void) {
    restart(1, 2);
    restart(1, 2);
    restart(2, 7);
    restart_reduction();
    free_finished_receive();
}

void outstanding(void) {
    enum { COUNT = 5000 };
    static MPI_Request requests[2 * COUNT];
    static int slots[COUNT][4], indices[2 * COUNT];
    for (int i = 0; i < COUNT; i++)
        CALL(MPI_Irecv, slots[i], 4, MPI_INT, i % 3 ? PEER : MPI_ANY_SOURCE, i % 7, MPI_COMM_WORLD,
             &requests[i]);
    for (int i = 0; i < COUNT; i++) {
        expect_message(PEER, i % 7, i % 5 * 4L);
        CALL(MPI_Isend, out, i % 5, MPI_INT, PEER, i % 7, MPI_COMM_WORLD, &requests[COUNT + i]);
    }
    if (world_rank == 0)
        CALL(MPI_Waitall, 2 * COUNT, requests, MPI_STATUSES_IGNORE);
    for (int ended = 0; ended != MPI_UNDEFINED;)
        CALL(MPI_Testsome, 2 * COUNT, requests, &ended, indices, MPI_STATUSES_IGNORE);
}

void polls(void) {
    MPI_Request request;
    MPI_Message message;
    int found, index;
    CALL(MPI_Irecv, in, 1, MPI_INT, PEER, 1, MPI_COMM_WORLD, &request);
    for (int i = 0; world_rank == 0 && i < 20000; i++) {
        CALL(MPI_Test, &request, &found, MPI_STATUS_IGNORE);
        CALL(MPI_Testany, 1, &request, &index, &found, MPI_STATUS_IGNORE);
        CALL(MPI_Iprobe, PEER, 2, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    for (int i = 0; world_rank == 0 && i < 20000; i++) {
        CALL(MPI_Testall, 1, &request, &found, MPI_STATUSES_IGNORE);
        CALL(MPI_Testsome, 1, &request, &found, &index, MPI_STATUSES_IGNORE);
        CALL(MPI_Improbe, PEER, 2, MPI_COMM_WORLD, &found, &message, MPI_STATUS_IGNORE);
    }
    barrier();
    expect_message(PEER, 1, 4);
    CALL(MPI_Send, out, 1, MPI_INT, PEER, 1, MPI_COMM_WORLD);
    for (found = 0; !found;)
        CALL(MPI_Test, &request, &found, MPI_STATUS_IGNORE);
}

// One rank sends itself more than 4 GiB, into a buffer that is the same piece of memory over and
// over.
void huge(void) {
    enum { PIECE = 1 << 22, PIECES = 1025 };
    long bytes = (long)PIECE * PIECES;
    char *buffer = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int memory = memfd_create("piece", 0);
    CHECK(buffer != MAP_FAILED && ftruncate(memory, PIECE) == 0);
    for (long at = 0; at < bytes; at += PIECE)
        CHECK(mmap(buffer + at, PIECE, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_FIXED | MAP_POPULATE, memory, 0) == buffer + at);
    bool is_large = sizeof(count_t) > sizeof(int);
    count_t count = (count_t)(is_large ? bytes : bytes / 8);
    MPI_Datatype type = is_large ? MPI_BYTE : MPI_DOUBLE;
    const char *zeros = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)zeros, bytes, MADV_HUGEPAGE);
    expect_message(world_rank, 0, bytes);
    COUNTED(MPI_Sendrecv, zeros, count, type, 0, 0, buffer, count, type, 0, 0, MPI_COMM_SELF,
            MPI_STATUS_IGNORE);
}

enum { THREADS = 3, ROUNDS = 200 };
static MPI_Request handed_over[THREADS];

// Each thread makes its own types, and leaves a request for the main thread to complete.
static void *talk(void *argument) {
    static int last[THREADS];
    MPI_Request *left = argument, request;
    int tag = (int)(left - handed_over), received[LENGTH(out)];
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Datatype type;
        int ints = 1 + (tag + round) % 5, size;
        CALL(MPI_Type_contiguous, ints, MPI_INT, &type);
        CALL(MPI_Type_commit, &type);
        MPI_Type_size(type, &size);
        expect_message(PEER, tag, size);
        CALL(MPI_Isend, out, 1, type, PEER, tag, MPI_COMM_WORLD, &request);
        CALL(MPI_Type_free, &type);
        CALL(MPI_Recv, received, LENGTH(received), MPI_INT, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
        CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
    }
    CALL(MPI_Irecv, &last[tag], 1, MPI_INT, PEER, THREADS + tag, MPI_COMM_WORLD, left);
    return NULL;
}

void threads(void) {
    int provided, rank, found;
    void *value;
    pthread_t talkers[THREADS];
    CALL(MPI_Init_thread, NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    CHECK(provided == MPI_THREAD_MULTIPLE);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &value, &found); // a query that locks
    expect_open(rank, 2);
    for (int i = 0; i < THREADS; i++)
        CALL(pthread_create, &talkers[i], NULL, talk, &handed_over[i]);
    for (int i = 0; i < THREADS; i++) {
        CALL(pthread_join, talkers[i], NULL);
        expect_message(PEER, THREADS + i, 4);
        CALL(MPI_Send, out, 1, MPI_INT, PEER, THREADS + i, MPI_COMM_WORLD);
    }
    CALL(MPI_Waitall, THREADS, handed_over, MPI_STATUSES_IGNORE);
    finish();
}

#if MPI_VERSION >= 4
// An ordinary message with the same envelope goes first, and is received last.
void partitioned(void) {
    MPI_Request request, ordinary = MPI_REQUEST_NULL;
    int arrived = 0, one;
    if (world_rank == 0) {
        expect_message(1, 5, 4);
        CALL(MPI_Isend, out, 1, MPI_INT, 1, 5, MPI_COMM_WORLD, &ordinary);
        CALL(MPI_Psend_init, out, 4, 6, MPI_INT, 1, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    } else {
        CALL(MPI_Precv_init, in, 2, 12, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    }
    for (int round = 0; round < 3; round++) {
        CALL(MPI_Start, &request);
        if (world_rank == 0) {
            expect_message(1, 5, 96);
            CALL(MPI_Pready, 0, request);
            CALL(MPI_Pready_range, 1, 3, request);
        }
        while (world_rank == 1 && !arrived)
            CALL(MPI_Parrived, request, 1, &arrived);
        CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
    }
    if (world_rank == 1)
        CALL(MPI_Irecv, &one, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, &ordinary);
    CALL(MPI_Wait, &ordinary, MPI_STATUS_IGNORE);
    CALL(MPI_Request_free, &request);
}

void exchanges(void) {
    MPI_Request request;
    MPI_Status status = {0};
    free_finished_receive(); // leaves a status behind in the library
    for (int tag = 1; tag <= 4; tag++) {
        expect_message(PEER, tag, 12);
        if (tag % 2)
            COUNTED(MPI_Isendrecv, out, 3, MPI_INT, PEER, tag, in, 3, MPI_INT, PEER, tag,
                    MPI_COMM_WORLD, &request);
        else
            COUNTED(MPI_Isendrecv_replace, in, 3, MPI_INT, PEER, tag, PEER, tag, MPI_COMM_WORLD,
                    &request);
        CALL(MPI_Wait, &request, tag > 2 ? &status : MPI_STATUS_IGNORE);
    }
}

// The status that MPICH 4.0 gives back has the tag of the first message.
void blind_exchange(void) {
    MPI_Request request;
    free_finished_receive();
    COUNTED(MPI_Isendrecv, out, 1, MPI_INT, PEER, 1, in, 1, MPI_INT, PEER, MPI_ANY_TAG,
            MPI_COMM_WORLD, &request);
    CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
}
#endif
