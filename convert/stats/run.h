// The one item of the `run` table: the job as a whole.
#pragma once

#include "convert/timeline/trace.h"

struct run_summary {
    unsigned ranks, traced_ranks;
    unsigned hosts, processes, threads;
    unsigned running, died; // processes
    uint64_t duration;
    uint64_t events;
    uint64_t unmatched_messages;
    uint64_t clock_uncertainty; // UINT64_MAX where unknown
    const char *program;
};
