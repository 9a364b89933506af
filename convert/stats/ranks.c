// The `ranks` table: how each rank's time divides between MPI and the program itself.
#include "convert/stats/analyses.h"

#include <string.h>

enum { MOST_HIGHLIGHTS = 6 };

// The time during which at least one of several overlapping things goes on.
struct stopwatch {
    unsigned running;
    uint64_t started, total;
};

struct rank_time {
    const struct process *process;
    struct stopwatch in_mpi, in_setup;
    uint64_t wall;
};

struct ranks {
    struct rank_time *processes;
    bool *is_mpi;       // by function
    bool calls_overlap; // some rank has several threads
};

static uint32_t start(void *state, struct study *study) {
    struct ranks *ranks = state;
    const struct trace *trace = study->trace;
    ranks->processes = STUDY_NEW(study, struct rank_time, trace->processes->len);
    ranks->is_mpi = STUDY_NEW(study, bool, trace->functions->len);
    for (unsigned i = 0; i < trace->functions->len; i++)
        ranks->is_mpi[i] =
            strcmp(((struct function *)trace->functions->pdata[i])->module, "mpi") == 0;
    for (unsigned rank = 0; rank < trace->ranks->len; rank++) {
        const struct process *process = study_process_of(study, (int)rank);
        ranks->calls_overlap |= process && process->threads->len > 1;
    }
    return trace->ranks->len ? EVENT_BIT(LEAVE) | (ranks->calls_overlap ? EVENT_BIT(ENTER) : 0) : 0;
}

static inline void click(const struct ranks *ranks, struct stopwatch *watch,
                         const struct event *event) {
    if (!ranks->calls_overlap) {
        watch->total += event->leave.self_time;
    } else if (event->kind == EVENT_ENTER) {
        if (watch->running++ == 0)
            watch->started = event->time;
    } else if (--watch->running == 0 && event->time > watch->started) {
        watch->total += event->time - watch->started;
    }
}

static void on_call(void *state, const struct event *event) {
    struct ranks *ranks = state;
    const struct function *function = event->call->site->function;
    if (!ranks->is_mpi[function->index])
        return;
    struct rank_time *rank = &ranks->processes[event->thread->process->index];
    click(ranks, &rank->in_mpi, event);
    if (function->role == LITL_ROLE_SETUP)
        click(ranks, &rank->in_setup, event);
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct ranks *ranks = state;
    for (unsigned i = 0; i < study->trace->ranks->len; i++) {
        const struct process *process = study_process_of(study, (int)i);
        if (!process)
            continue;
        struct rank_time *rank = &ranks->processes[process->index];
        uint64_t end = MIN(process->end, study->selection->to);
        uint64_t begin = MIN(MAX(process->begin, study->selection->from), end);
        rank->process = process;
        rank->wall = MAX(end - begin, rank->in_mpi.total);
        g_ptr_array_add(items, rank);
    }
}

static int compare_time_outside(const void *item, const void *other) {
    const struct rank_time *a = *(void *const *)item, *b = *(void *const *)other;
    return larger_first(a->wall - a->in_mpi.total, b->wall - b->in_mpi.total);
}

// Of many ranks, the two extremes show an imbalance.
static void highlight(const GPtrArray *items, GPtrArray *picked) {
    g_ptr_array_extend(picked, (GPtrArray *)items, NULL, NULL);
    if (picked->len <= MOST_HIGHLIGHTS)
        return;
    g_ptr_array_sort(picked, compare_time_outside);
    g_ptr_array_remove_range(picked, MOST_HIGHLIGHTS / 2, picked->len - MOST_HIGHLIGHTS);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct rank_time *rank = item;
    uint64_t in_mpi = rank->in_mpi.total;
    return (struct row){{
        cell_rank(rank->process->rank),
        cell_number(rank->wall),
        cell_number(rank->wall - in_mpi),
        cell_number(in_mpi),
        cell_number(rank->in_setup.total),
        cell_number(in_mpi ? (uint64_t)(100.0 * (double)in_mpi / (double)rank->wall + 0.5) : 0),
        cell_text(rank->process->host->name),
        cell_number(rank->process->pid),
    }};
}

const struct analysis ranks_analysis = {
    .table = {.name = "ranks",
              .title = "time outside MPI and in it, setup included",
              .columns = {{"rank", COLUMN_ID, IN_TEXT},
                          {"wall_ns", COLUMN_TIME, IN_TEXT},
                          {"outside_ns", COLUMN_TIME, IN_TEXT},
                          {"mpi_ns", COLUMN_TIME, IN_TEXT},
                          {"setup_ns", COLUMN_TIME, IN_TEXT},
                          {"mpi_percent", COLUMN_PERCENT, IN_TEXT},
                          {"host", COLUMN_TEXT, IN_TEXT},
                          {"pid", COLUMN_ID, NOT_IN_TEXT}},
              .describe = describe,
              .highlight = highlight},
    .state_size = sizeof(struct ranks),
    .start = start,
    .on_event = on_call,
    .finish = finish,
};
