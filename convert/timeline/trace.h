// A trace as its readers see it: hosts, processes, threads and what their events refer to.
// Opening reads the definitions and the index of chunks; events.h plays the events.
// Times are nanoseconds since the start of the trace, on one clock for all hosts.
// Every text is valid UTF-8, but may hold any character: a format escapes what it must.
#pragma once

#include "litl/vocabulary.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { NO_RANK = -1 };

struct host {
    unsigned index;
    const char *name;
    uint64_t uncertainty_ns; // of its clock against the first host's; UINT64_MAX where unknown
};

enum process_fate { PROCESS_EXITED, PROCESS_DIED, PROCESS_RUNNING, PROCESS_CUT_SHORT };

// One process image that made a traced call.
struct process {
    unsigned index;
    struct host *host;
    const char *program;
    const char *label; // "rank 3", or "pigz 4711" outside MPI
    uint32_t pid;
    int rank; // among all the trace's MPI worlds, or NO_RANK
    enum process_fate fate;
    uint64_t begin, end;
    GPtrArray *threads; // of struct thread, in order of creation; never empty
    struct image *image;
};

struct thread {
    unsigned index;  // in the trace
    unsigned number; // in its process
    struct process *process;
    const char *name; // as the program set it, else "main", "thread 2" or "library thread 3"
    uint32_t tid;
    bool of_library; // started by a traced library for itself
    uint64_t begin;
    struct thread_source *source;
};

// One for each name, over all processes.
struct function {
    unsigned index;
    const char *name;
    const char *module;
    enum litl_role role;
    uint64_t untimed_calls; // counted, but not recorded
};

// An address in a loaded object, the same for all processes that loaded it. See places.h.
struct place {
    struct object *object; // NULL outside any
    uint64_t address;      // the object's own, else the run-time one
};

// A function and a place that calls it. Sites are found while events play.
struct site {
    unsigned index;
    struct function *function;
    struct place place;
};

struct group {
    unsigned size;
    int *ranks; // as in struct process; NO_RANK for a member outside the trace's worlds
};

struct communicator {
    unsigned index;              // a parent comes before its children
    const char *name;            // the program's, else "MPI_COMM_WORLD" or "communicator 4"
    struct communicator *parent; // or NULL
    struct group *groups[2];     // the second only for an intercommunicator
};

// For one-sided communication.
struct window {
    unsigned index;
    struct communicator *communicator;
};

// One for each path, over all processes.
struct file {
    unsigned index;
    const char *path;
};

// In each array, an element's `index` is its position.
struct trace {
    GPtrArray *hosts;
    GPtrArray *processes; // ranks in order, then the others
    GPtrArray *threads;   // by process
    GPtrArray *functions;
    GPtrArray *sites;
    GPtrArray *communicators;
    GPtrArray *windows;
    GPtrArray *files;
    GPtrArray *ranks; // of struct process, by rank; NULL for a rank that has no file
    uint64_t duration;
    uint64_t start_real_ns; // since the Unix epoch
    uint64_t lost_events;
    bool complete;
    GPtrArray *warnings; // of char *; playing may add more, and clear `complete`
    struct trace_store *store;
};

// `paths` is a NULL-terminated list of directories of one job.
struct trace *trace_open(const char *const *paths, GError **error);
void trace_close(struct trace *trace);
