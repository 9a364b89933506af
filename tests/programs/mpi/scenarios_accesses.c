// One-sided communication and files, for two ranks.
#include "scenarios.h"

#define PEER (1 - world_rank)

static int out[16], in[16], exposed[16];

static void expect_access(const char *operation, int sent, int received) {
    expect("access %d %d %s %d %d", world_rank, PEER, operation, sent, received);
}

// In these windows, a rank's number is its peer's number in the world.
#define TARGET(at, count) world_rank, at, count, MPI_INT

static void access_between_fences(MPI_Win window) {
    CALL(MPI_Win_fence, 0, window);
    expect_access("put", 12, 0);
    COUNTED(MPI_Put, out, 3, MPI_INT, TARGET(0, 3), window);
    COUNTED(MPI_Put, out, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, window);
    expect_access("get", 0, 8);
    COUNTED(MPI_Get, in, 2, MPI_INT, TARGET(4, 2), window);
    expect_access("accumulate", 16, 0);
    COUNTED(MPI_Accumulate, out, 4, MPI_INT, TARGET(8, 4), MPI_SUM, window);
    CALL(MPI_Win_fence, MPI_MODE_NOSUCCEED, window);
}

static void access_under_lock(MPI_Win window) {
    CALL(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, world_rank, 0, window);
    expect_access("get_accumulate", 8, 8);
    COUNTED(MPI_Get_accumulate, out, 2, MPI_INT, in, 2, MPI_INT, TARGET(0, 2), MPI_SUM, window);
    expect_access("get_accumulate", 0, 8);
    COUNTED(MPI_Get_accumulate, NULL, 7, MPI_DATATYPE_NULL, in + 2, 2, MPI_INT, TARGET(0, 2),
            MPI_NO_OP, window);
    expect_access("get_accumulate", 4, 4);
    CALL(MPI_Fetch_and_op, out, in + 4, MPI_INT, world_rank, 4, MPI_SUM, window);
    CALL(MPI_Win_flush, world_rank, window);
    expect_access("compare_and_swap", 8, 4);
    CALL(MPI_Compare_and_swap, out, out + 1, in + 5, MPI_INT, world_rank, 5, window);
    CALL(MPI_Win_unlock, world_rank, window);
}

static void access_with_requests(MPI_Win window) {
    MPI_Request requests[4];
    CALL(MPI_Win_lock_all, 0, window);
    expect_access("put", 4, 0);
    COUNTED(MPI_Rput, out, 1, MPI_INT, TARGET(0, 1), window, requests);
    expect_access("get", 0, 12);
    COUNTED(MPI_Rget, in, 3, MPI_INT, TARGET(1, 3), window, requests + 1);
    expect_access("accumulate", 8, 0);
    COUNTED(MPI_Raccumulate, out, 2, MPI_INT, TARGET(4, 2), MPI_SUM, window, requests + 2);
    expect_access("get_accumulate", 20, 20);
    COUNTED(MPI_Rget_accumulate, out, 5, MPI_INT, in + 4, 5, MPI_INT, TARGET(6, 5), MPI_SUM, window,
            requests + 3);
    CALL(MPI_Waitall, 4, requests, MPI_STATUSES_IGNORE);
    CALL(MPI_Win_flush_all, window);
    CALL(MPI_Win_sync, window);
    CALL(MPI_Win_unlock_all, window);
}

static void access_in_epoch(MPI_Win window) {
    MPI_Group both;
    CALL(MPI_Win_get_group, window, &both);
    CALL(MPI_Win_post, both, 0, window);
    CALL(MPI_Win_start, both, 0, window);
    expect_access("put", 24, 0);
    COUNTED(MPI_Put, out, 6, MPI_INT, TARGET(0, 6), window);
    CALL(MPI_Win_complete, window);
    for (int closed = 0; !closed;)
        CALL(MPI_Win_test, window, &closed);
    CALL(MPI_Group_free, &both);
}

void windows(void) {
    static void (*const ways[])(MPI_Win) = {access_between_fences, access_under_lock,
                                            access_with_requests, access_in_epoch};
    for (int i = 0; i < LENGTH(ways); i++) {
        MPI_Comm reversed;
        MPI_Win window;
        void *memory;
        CALL(MPI_Comm_split, MPI_COMM_WORLD, 0, PEER, &reversed);
        if (i == 0)
            COUNTED(MPI_Win_create, exposed, sizeof exposed, 4, MPI_INFO_NULL, reversed, &window);
        else if (i % 2)
            COUNTED(MPI_Win_allocate, sizeof in, 4, MPI_INFO_NULL, reversed, &memory, &window);
        else
            COUNTED(MPI_Win_allocate_shared, sizeof in, 4, MPI_INFO_NULL, reversed, &memory,
                    &window);
        CALL(MPI_Comm_free, &reversed);
        expect_collective("create_communicator", 0, 0);
        expect_collective("free_communicator", 0, 0);
        ways[i](window);
        CALL(MPI_Win_free, &window);
    }
}

// Moves `count` ints with each form of reading or of writing.
#define EVERY_FORM(way, buffer, count)                                                     \
    do {                                                                                   \
        MPI_Request request;                                                               \
        MPI_Status status;                                                                 \
        COUNTED(MPI_File_##way, file, buffer, count, MPI_INT, &status);                    \
        COUNTED(MPI_File_##way##_all, file, buffer, count, MPI_INT, MPI_STATUS_IGNORE);    \
        COUNTED(MPI_File_##way##_at, file, 8, buffer, count, MPI_INT, MPI_STATUS_IGNORE);  \
        COUNTED(MPI_File_##way##_at_all, file, 8, buffer, count, MPI_INT, &status);        \
        COUNTED(MPI_File_##way##_shared, file, buffer, count, MPI_INT, MPI_STATUS_IGNORE); \
        COUNTED(MPI_File_##way##_ordered, file, buffer, count, MPI_INT, &status);          \
        COUNTED(MPI_File_i##way, file, buffer, count, MPI_INT, &request);                  \
        CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);                                       \
        COUNTED(MPI_File_i##way##_at, file, 8, buffer, count, MPI_INT, &request);          \
        CALL(MPI_Wait, &request, &status);                                                 \
        COUNTED(MPI_File_##way##_all_begin, file, buffer, count, MPI_INT);                 \
        CALL(MPI_File_##way##_all_end, file, buffer, MPI_STATUS_IGNORE);                   \
        for (int form = 0; form < 9; form++)                                               \
            expect("file %d " #way " %d", world_rank, 4 * (count));                        \
    } while (0)

void files(void) {
    enum { SIZE = 4096 };
    MPI_File file;
    CALL(MPI_File_open, MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
         &file);
    CALL(MPI_File_set_size, file, SIZE);
    EVERY_FORM(write, out, 3 + world_rank);
    EVERY_FORM(write, out, 0);
    CALL(MPI_File_close, &file);

    CALL(MPI_File_open, MPI_COMM_WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    EVERY_FORM(read, in, 5 + world_rank);
    expect("file %d read 8", world_rank); // the file ends there
    COUNTED(MPI_File_read_at, file, SIZE - 8, in, 16, MPI_INT, MPI_STATUS_IGNORE);
    CALL(MPI_File_close, &file);
    CHECK(CALL(MPI_File_open, MPI_COMM_WORLD, "none", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
}
