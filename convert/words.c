#include "convert/words.h"

const char *const collective_words[LITL_COLLECTIVE_COUNT] = {
    [LITL_BARRIER] = "barrier",
    [LITL_BROADCAST] = "broadcast",
    [LITL_GATHER] = "gather",
    [LITL_GATHERV] = "gatherv",
    [LITL_SCATTER] = "scatter",
    [LITL_SCATTERV] = "scatterv",
    [LITL_ALLGATHER] = "allgather",
    [LITL_ALLGATHERV] = "allgatherv",
    [LITL_ALLTOALL] = "alltoall",
    [LITL_ALLTOALLV] = "alltoallv",
    [LITL_ALLTOALLW] = "alltoallw",
    [LITL_ALLREDUCE] = "allreduce",
    [LITL_REDUCE] = "reduce",
    [LITL_REDUCE_SCATTER] = "reduce_scatter",
    [LITL_REDUCE_SCATTER_BLOCK] = "reduce_scatter_block",
    [LITL_SCAN] = "scan",
    [LITL_EXSCAN] = "exscan",
    [LITL_NEIGHBOR_ALLGATHER] = "neighbor_allgather",
    [LITL_NEIGHBOR_ALLGATHERV] = "neighbor_allgatherv",
    [LITL_NEIGHBOR_ALLTOALL] = "neighbor_alltoall",
    [LITL_NEIGHBOR_ALLTOALLV] = "neighbor_alltoallv",
    [LITL_NEIGHBOR_ALLTOALLW] = "neighbor_alltoallw",
    [LITL_CREATE_COMMUNICATOR] = "create_communicator",
    [LITL_FREE_COMMUNICATOR] = "free_communicator",
};

const char *const access_words[LITL_ACCESS_COUNT] = {
    [LITL_PUT] = "put",
    [LITL_GET] = "get",
    [LITL_ACCUMULATE] = "accumulate",
    [LITL_GET_ACCUMULATE] = "get_accumulate",
    [LITL_COMPARE_AND_SWAP] = "compare_and_swap",
};

const char *const sync_words[LITL_SYNC_COUNT] = {
    [LITL_WINDOW_CREATE] = "window_create",
    [LITL_WINDOW_FREE] = "window_free",
    [LITL_FENCE] = "fence",
    [LITL_LOCK_EXCLUSIVELY] = "lock_exclusively",
    [LITL_LOCK_SHARING] = "lock_sharing",
    [LITL_UNLOCK] = "unlock",
    [LITL_FLUSH] = "flush",
    [LITL_EPOCH_OPEN] = "epoch_open",
    [LITL_EPOCH_CLOSE] = "epoch_close",
    [LITL_MEMORY_SYNC] = "memory_sync",
};

const char *const file_operation_words[LITL_FILE_OPERATION_COUNT] = {
    [LITL_FILE_OPEN] = "open",
    [LITL_FILE_CLOSE] = "close",
    [LITL_FILE_READ] = "read",
    [LITL_FILE_WRITE] = "write",
};
