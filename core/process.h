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
    uint64_t limit; // of the ledger's bytes
    uint64_t directory_inode;
    uint32_t ending_pid; // a process that has reached exit or exec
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

// Returns minus the error where the job's directory cannot be used, or is no longer the job's.
int process_check_directory(void);

// Goes before a call that starts another program.
void process_will_start(void);

// Whether a program started now could write the trace.
bool process_can_hand_on(void);

// Go around a call that replaces or ends the process where it succeeds.
void process_may_end(void);
void process_goes_on(void);

void process_end(void);

// The child's part of a fork. See thread.h for the others.
void process_after_fork_in_child(void);
