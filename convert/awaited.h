// Says in words what a call that never returned is waiting for.
#pragma once

#include "convert/timeline/events.h"

// "lock queue, held by thread 2" or "rank 3 on MPI_COMM_WORLD"; NULL where the trace does not say.
// The caller frees it.
char *awaited_describe(struct trace *trace, const struct awaited *awaited);
