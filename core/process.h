// The recorder's life in a process: from the first call that reaches it to exit or exec.
#pragma once

#include "core/job.h"
#include "litl/format.h"

// What a forked child inherits.
struct process {
    bool in_job;
    bool is_launcher; // passes the job on, and records nothing
    struct litl_ledger *ledger;
    int ledger_error;
    const char *program;
    char host[JOB_HOST_SIZE];
    struct job job;
    char library_directory[PATH_MAX];
};
extern struct process process;

// Wrapped calls arrive before any constructor, so every entry point begins here.
void process_initialise(void);

// `environ`, also before libc has set it.
char **process_environment(void);

// Go around a call that replaces or ends the process where it succeeds.
void process_may_end(void);
void process_goes_on(void);

void process_end(void);
