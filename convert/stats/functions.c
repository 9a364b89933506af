// The `functions` table: calls and time of each traced function.
#include "convert/stats/analyses.h"
#include "convert/stats/calls.h"

#include <string.h>

struct function_calls {
    const struct function *function;
    struct call_sums sums;
    uint64_t untimed;
};

// Calls that were only counted have no time and no process, so no narrower selection holds them.
static bool selects_all(const struct study *study) {
    const struct selection *selection = study->selection;
    return selection->from == 0 && selection->to >= study->trace->duration && !selection->ranks;
}

static void finish(G_GNUC_UNUSED void *state, struct study *study, GPtrArray *items) {
    const GPtrArray *functions = study->trace->functions;
    struct function_calls *all = STUDY_NEW(study, struct function_calls, functions->len);
    const GPtrArray *sites = study_items(study, &calls_analysis);
    for (unsigned i = 0; i < sites->len; i++) {
        const struct site_calls *site = sites->pdata[i];
        call_sums_add(&all[site->site->function->index].sums, &site->sums);
    }
    for (unsigned i = 0; i < functions->len; i++) {
        all[i].function = functions->pdata[i];
        all[i].untimed = selects_all(study) ? all[i].function->untimed_calls : 0;
        if (all[i].sums.calls || all[i].untimed)
            g_ptr_array_add(items, &all[i]);
    }
}

static int compare(const void *item, const void *other) {
    const struct function_calls *a = item, *b = other;
    return call_sums_compare(&a->sums, &b->sums) ?: strcmp(a->function->name, b->function->name);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct function_calls *function = item;
    const struct call_sums *sums = &function->sums;
    return (struct row){{
        cell_text(function->function->name),
        cell_text(function->function->module),
        cell_number(sums->calls + function->untimed),
        cell_number(sums->total),
        cell_number(sums->self),
        cell_number(sums->shortest),
        cell_number(sums->longest),
        cell_number(function->untimed),
        cell_number(sums->idle),
    }};
}

const struct analysis functions_analysis = {
    .table = {.name = "functions",
              .title = "time in traced calls, summed over all threads",
              .columns = {{"name", COLUMN_TEXT, IN_TEXT},
                          {"module", COLUMN_TEXT, NOT_IN_TEXT},
                          {"calls", COLUMN_COUNT, IN_TEXT},
                          {"total_ns", COLUMN_TIME, IN_TEXT},
                          {"self_ns", COLUMN_TIME, IN_TEXT},
                          {"min_ns", COLUMN_TIME, IN_TEXT},
                          {"max_ns", COLUMN_TIME, IN_TEXT},
                          {"untimed_calls", COLUMN_COUNT, IN_TEXT_UNLESS_ZERO},
                          {"idle_ns", COLUMN_TIME, NOT_IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .needs = {&calls_analysis},
    .finish = finish,
};
