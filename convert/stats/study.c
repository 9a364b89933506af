#include "convert/stats/study.h"

#include "convert/dense.h"

struct run {
    const struct analysis *analysis;
    void *state;
    GPtrArray *items;
};

struct kept {
    void *memory;
    GDestroyNotify release;
};

static void release_kept(void *element) {
    struct kept *kept = element;
    kept->release(kept->memory);
}

struct study *study_new(struct trace *trace, const struct selection *selection) {
    struct study *study = g_new(struct study, 1);
    *study = (struct study){trace, selection, g_ptr_array_new(),
                            g_array_new(FALSE, FALSE, sizeof(struct kept))};
    g_array_set_clear_func(study->kept, release_kept);
    return study;
}

void study_free(struct study *study) {
    g_array_unref(study->kept);
    g_ptr_array_unref(study->runs);
    g_free(study);
}

void *study_keep(struct study *study, void *memory, GDestroyNotify release) {
    g_array_append_vals(study->kept, &(struct kept){memory, release}, 1);
    return memory;
}

GArray *study_dense(struct study *study, size_t element_size) {
    return study_keep(study, dense_new(element_size), (GDestroyNotify)g_array_unref);
}

GPtrArray *study_items(const struct study *study, const struct analysis *analysis) {
    for (unsigned i = 0; i < study->runs->len; i++) {
        const struct run *run = study->runs->pdata[i];
        if (run->analysis == analysis)
            return run->items;
    }
    return NULL;
}

struct table study_table(const struct study *study, const struct analysis *analysis) {
    return (struct table){&analysis->table, study->trace, study_items(study, analysis)};
}

void study_add(struct study *study, const struct analysis *analysis) {
    if (study_items(study, analysis))
        return;
    for (const struct analysis *const *need = analysis->needs; *need; need++)
        study_add(study, *need);
    struct run *run = STUDY_NEW(study, struct run, 1);
    run->analysis = analysis;
    run->state = STUDY_NEW(study, char, analysis->state_size);
    run->items = study_keep(study, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(study->runs, run);
}

void study_play(struct study *study) {
    g_autofree struct listener *listeners = g_new(struct listener, study->runs->len);
    size_t count = 0;
    bool merged = false;
    for (unsigned i = 0; i < study->runs->len; i++) {
        const struct run *run = study->runs->pdata[i];
        uint32_t kinds = run->analysis->start ? run->analysis->start(run->state, study) : 0;
        if (kinds) {
            listeners[count++] = (struct listener){kinds, run->analysis->on_event, run->state};
            merged |= run->analysis->compares_processes && study->trace->ranks->len > 0;
        }
    }
    // Only what is left in flight in a stopped job depends on the exact order of its processes.
    enum play_order together = study_job_stopped(study) ? PLAY_MERGED : PLAY_LOOSELY;
    events_play(study->trace, study->selection, merged ? together : PLAY_BY_PROCESS, listeners,
                count);
    for (unsigned i = 0; i < study->runs->len; i++) {
        const struct run *run = study->runs->pdata[i];
        run->analysis->finish(run->state, study, run->items);
    }
}

struct process *study_process_of(const struct study *study, int rank) {
    struct process *process = rank == NO_RANK ? NULL : study->trace->ranks->pdata[rank];
    return process && selection_has(study->selection, process) ? process : NULL;
}

bool study_job_stopped(const struct study *study) {
    for (unsigned rank = 0; rank < study->trace->ranks->len; rank++) {
        const struct process *process = study_process_of(study, (int)rank);
        if (process && process->fate != PROCESS_EXITED)
            return true;
    }
    return false;
}
