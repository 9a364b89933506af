// MPI traffic with known counts, for four ranks. The argument names the kind.
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, WORDS = 10 };

static int rank, next, previous;
static int sent[RANKS * WORDS], received[RANKS * WORDS];
static char *program;

static void ring(int words, int tag) {
    MPI_Sendrecv(sent, words, MPI_INT, next, tag, received, WORDS, MPI_INT, previous, tag,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Each rank: a blocking and a non-blocking message to the next, 100 polls, a cancelled receive
// and a send that fails.
static void messages(void) {
    ring(1, 1);
    MPI_Request requests[2];
    MPI_Irecv(received, WORDS, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(sent, 2, MPI_INT, next, 2, MPI_COMM_WORLD, &requests[1]); // the non-blocking send
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    for (int i = 0, found; i < 100; i++)
        MPI_Iprobe(previous, 3, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Irecv(received, 1, MPI_INT, previous, 3, MPI_COMM_WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (MPI_Send(NULL, 1, MPI_INT, next, 1, MPI_COMM_WORLD) == MPI_SUCCESS)
        abort();
}

// Every message has its own size, so a reader that pairs them wrongly sees it. Each is received
// one round after it was sent, so that at any instant some are on their way.
static void overlapping(void) {
    enum { ROUNDS = 2000 };
    static char outgoing[ROUNDS], incoming[ROUNDS];
    static MPI_Request requests[ROUNDS];
    for (int i = 0; i <= ROUNDS; i++) {
        if (i < ROUNDS)
            MPI_Isend(outgoing, i, MPI_CHAR, next, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Barrier(MPI_COMM_WORLD);
        if (i > 0) {
            MPI_Recv(incoming, ROUNDS, MPI_CHAR, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Wait(&requests[i - 1], MPI_STATUS_IGNORE);
        }
    }
}

static void collectives(void) {
    MPI_Comm half, circle;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    MPI_Comm_set_name(half, rank % 2 ? "odd" : "even");
    MPI_Bcast(sent, WORDS, MPI_INT, 1, half);
    MPI_Request request;
    MPI_Iallreduce(sent, received, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &circle);
    MPI_Neighbor_allgather(sent, 1, MPI_INT, received, 1, MPI_INT, circle);
    MPI_Comm_free(&half);
}

// Ranks 0 and 2 send to 1 and 3, and rank 0 broadcasts to those.
static void intercommunicator(void) {
    MPI_Comm half, bridge;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &bridge);
    if (rank % 2)
        MPI_Recv(received, WORDS, MPI_INT, rank / 2, 0, bridge, MPI_STATUS_IGNORE);
    else
        MPI_Send(sent, 3, MPI_INT, rank / 2, 0, bridge);
    MPI_Bcast(sent, 1, MPI_INT, rank % 2 ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL, bridge);
}

static void windows(void) {
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof sent, sizeof *sent, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(sent, 2, MPI_INT, next, 0, 2, MPI_INT, window);
    MPI_Get(received, 3, MPI_INT, previous, 4, 3, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    MPI_Accumulate(sent, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_flush(next, window);
    MPI_Win_unlock(next, window);
    MPI_Win_lock_all(0, window);
    MPI_Win_sync(window);
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Group everyone;
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Win_post(everyone, 0, window);
    MPI_Win_start(everyone, 0, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Win_free(&window);
}

static void files(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_Offset offset = rank * (MPI_Offset)sizeof(int[WORDS]);
    MPI_File_write_at_all(file, offset, sent, WORDS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Request request;
    MPI_File_iread_at(file, offset, received, 2, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

// Rank 0 sends to the one child.
static void spawn(void) {
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    if (link == MPI_COMM_NULL) {
        MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                       &link, MPI_ERRCODES_IGNORE);
        if (rank == 0)
            MPI_Send(sent, 5, MPI_INT, 0, 0, link);
    } else {
        MPI_Recv(received, WORDS, MPI_INT, 0, 0, link, MPI_STATUS_IGNORE);
    }
    MPI_Comm_disconnect(&link);
}

// Rank 0 dies while the others wait for it.
static void killed(void) {
    ring(1, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        raise(SIGKILL);
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = {
        {"messages", messages},
        {"overlapping", overlapping},
        {"collectives", collectives},
        {"windows", windows},
        {"files", files},
        {"intercommunicator", intercommunicator},
        {"spawn", spawn},
        {"killed", killed},
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    next = (rank + 1) % RANKS;
    previous = (rank + RANKS - 1) % RANKS;
    program = argv[0];
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (argc > 1 && strcmp(argv[1], kinds[i].name) == 0)
            kinds[i].run();
    return MPI_Finalize();
}
