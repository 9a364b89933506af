// Claims a trace directory for a job. All ranks do so at once and without talking, and end up in
// the same one. An earlier trace is moved aside, and nothing else is ever touched.
#pragma once

#include "core/job.h"
#include "litl/format.h"

enum { CLAIM_NO_RANK = -1 };

struct claim {
    struct litl_ledger *ledger;
    bool first;                 // of its job
    bool displaced;             // the directory asked for is in use
    bool cannot_move;           // the error is that of moving the earlier trace
    char moved_to[PATH_MAX];    // the earlier trace, or ""
    char foreign[NAME_MAX + 1]; // with -ENOTEMPTY: a file that is no part of a trace
};

// May change `job->directory`. A rank that has joined a job before starts another, so that a
// launcher's key need not be unique. Signals must be blocked. Returns minus the error on failure.
int claim_directory(struct job *job, int local_rank, struct claim *claim);

// Likewise, but only where another process of the job has claimed the directory.
int claim_join(struct job *job, int local_rank, struct claim *claim);
