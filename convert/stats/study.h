// Runs analyses over one play of a trace. An analysis listens to events, builds on the results of
// others, or both; it yields a list of items, which are the rows of its table.
#pragma once

#include "convert/stats/table.h"
#include "convert/timeline/events.h"

enum { MOST_NEEDS = 3 };

struct study {
    struct trace *trace;
    const struct selection *selection;
    GPtrArray *runs; // each after those that it needs
    GArray *kept;
};

struct analysis {
    struct table_kind table; // without a name where the analysis only serves others
    const struct analysis *needs[MOST_NEEDS + 1];
    size_t state_size; // the state starts as zeros
    // Returns the kinds of events that it wants of this trace, as EVENT_BITs.
    uint32_t (*start)(void *state, struct study *study);
    void (*on_event)(void *state, const struct event *event);
    bool compares_processes; // so they must be played in one time order
    void (*finish)(void *state, struct study *study, GPtrArray *items);
};

struct study *study_new(struct trace *trace, const struct selection *selection);
void study_add(struct study *study, const struct analysis *analysis);
void study_play(struct study *study);
void study_free(struct study *study);

// Of an analysis that was added, or is needed by the one that asks.
GPtrArray *study_items(const struct study *study, const struct analysis *analysis);
struct table study_table(const struct study *study, const struct analysis *analysis);

// Memory that lasts as long as the study.
void *study_keep(struct study *study, void *memory, GDestroyNotify release);
GArray *study_dense(struct study *study, size_t element_size);
#define STUDY_NEW(study, type, count) ((type *)study_keep(study, g_new0(type, count), g_free))

// The process of a rank, if it was traced and is selected.
struct process *study_process_of(const struct study *study, int rank);
// Whether some rank was killed, or is still running.
bool study_job_stopped(const struct study *study);
