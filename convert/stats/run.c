#include "convert/stats/run.h"

#include "convert/stats/analyses.h"
#include "convert/stats/calls.h"
#include "convert/stats/sparse.h"

static uint32_t start(G_GNUC_UNUSED void *state, struct study *study) {
    return study->trace->ranks->len ? EVENT_BIT(UNMATCHED) : 0;
}

static void on_unmatched(void *state, G_GNUC_UNUSED const struct event *event) {
    ((struct run_summary *)state)->unmatched_messages++;
}

static void count_ranks(struct run_summary *run, const struct study *study) {
    for (unsigned rank = 0; rank < study->trace->ranks->len; rank++) {
        run->ranks += !study->selection->ranks || study->selection->ranks[rank];
        run->traced_ranks += study_process_of(study, (int)rank) != NULL;
    }
}

// The images that one process runs in turn share its host and pid.
static void count_processes(struct run_summary *run, struct study *study) {
    struct sparse *pids = sparse_new(study, sizeof(uint64_t));
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < study->trace->processes->len; i++) {
        const struct process *process = study->trace->processes->pdata[i];
        if (!selection_has(study->selection, process))
            continue;
        sparse_at(pids, sparse_key(process->host->index, process->pid));
        g_hash_table_add(hosts, process->host);
        run->threads += process->threads->len;
        run->running += process->fate == PROCESS_RUNNING;
        run->died += process->fate == PROCESS_DIED;
        run->clock_uncertainty = MAX(run->clock_uncertainty, process->host->uncertainty_ns);
        if (!run->program)
            run->program = process->program;
    }
    run->processes = g_hash_table_size(pids->entries);
    run->hosts = g_hash_table_size(hosts);
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct run_summary *run = state;
    count_ranks(run, study);
    count_processes(run, study);
    uint64_t end = MIN(study->selection->to, study->trace->duration);
    run->duration = end - MIN(study->selection->from, end);
    const GPtrArray *sites = study_items(study, &calls_analysis);
    for (unsigned i = 0; i < sites->len; i++)
        run->events += ((const struct site_calls *)sites->pdata[i])->sums.calls;
    g_ptr_array_add(items, run);
}

static struct row describe(struct trace *trace, const void *item) {
    const struct run_summary *run = item;
    return (struct row){{
        cell_number(run->ranks),
        cell_number(run->processes),
        cell_number(run->threads),
        cell_number(run->duration),
        cell_number(run->events),
        cell_number(trace->lost_events),
        cell_number(run->unmatched_messages),
        cell_number(trace->complete),
        cell_text(run->program),
        cell_number(run->hosts),
        cell_number_if(run->clock_uncertainty != UINT64_MAX, run->clock_uncertainty),
        cell_number(run->traced_ranks),
        cell_number(run->running),
        cell_number(run->died),
    }};
}

const struct analysis run_analysis = {
    .table = {.name = "run",
              .title = "the job as a whole",
              .columns = {{"ranks", COLUMN_COUNT, IN_TEXT},
                          {"processes", COLUMN_COUNT, IN_TEXT},
                          {"threads", COLUMN_COUNT, IN_TEXT},
                          {"duration_ns", COLUMN_TIME, IN_TEXT},
                          {"events", COLUMN_COUNT, IN_TEXT},
                          {"lost_events", COLUMN_COUNT, IN_TEXT},
                          {"unmatched_messages", COLUMN_COUNT, IN_TEXT},
                          {"complete", COLUMN_FLAG, IN_TEXT},
                          {"program", COLUMN_TEXT, IN_TEXT},
                          {"hosts", COLUMN_COUNT, IN_TEXT},
                          {"clock_uncertainty_ns", COLUMN_TIME, IN_TEXT},
                          {"traced_ranks", COLUMN_COUNT, IN_TEXT},
                          {"running_processes", COLUMN_COUNT, IN_TEXT},
                          {"killed_processes", COLUMN_COUNT, IN_TEXT}},
              .describe = describe},
    .needs = {&calls_analysis},
    .state_size = sizeof(struct run_summary),
    .start = start,
    .on_event = on_unmatched,
    .compares_processes = true,
    .finish = finish,
};
