#include "convert/stats/open_calls.h"

#include "convert/awaited.h"
#include "convert/stats/analyses.h"
#include "convert/stats/calls.h"
#include "convert/text.h"
#include "convert/timeline/places.h"

#include <string.h>

struct open_calls {
    struct study *study;
    GArray *calls;
    bool *has_open_call; // by thread
};

static uint32_t start(void *state, struct study *study) {
    *(struct open_calls *)state =
        (struct open_calls){study, study_dense(study, sizeof(struct open_call)),
                            STUDY_NEW(study, bool, study->trace->threads->len)};
    // With messages being paired, a call names only the peers that have not answered it.
    return EVENT_BIT(LEAVE) | (study_job_stopped(study) ? EVENT_BIT(UNMATCHED) : 0);
}

// Apart, so that the many calls that returned pay for one test and nothing else.
G_GNUC_NO_INLINE static void add_call(struct open_calls *open, const struct event *event) {
    struct open_call call = {
        .thread = event->thread,
        .site = event->call->site,
        .depth = event->call->depth,
        .innermost = !open->has_open_call[event->thread->index],
        .entered = event->call->entered,
        .duration = event->time - event->call->entered,
    };
    open->has_open_call[event->thread->index] = true;
    if (event->leave.awaited)
        call.awaited = *event->leave.awaited;
    if (call.awaited.rank_count)
        call.awaited.ranks = memcpy(STUDY_NEW(open->study, int, call.awaited.rank_count),
                                    call.awaited.ranks, call.awaited.rank_count * sizeof(int));
    g_array_append_val(open->calls, call);
}

static void on_event(void *state, const struct event *event) {
    if (G_UNLIKELY(event->kind == EVENT_LEAVE && event->leave.end == CALL_OPEN))
        add_call(state, event);
}

static int compare(const void *item, const void *other) {
    const struct open_call *a = item, *b = other;
    return smaller_first(a->thread->index, b->thread->index) ?: smaller_first(a->depth, b->depth);
}

static void finish(void *state, G_GNUC_UNUSED struct study *study, GPtrArray *items) {
    GArray *calls = ((struct open_calls *)state)->calls;
    g_array_sort(calls, compare);
    for (unsigned i = 0; i < calls->len; i++)
        g_ptr_array_add(items, &g_array_index(calls, struct open_call, i));
}

// A thread that was merely alive at a normal exit is no sign of trouble.
static bool is_alarming(const struct open_call *call) {
    return call->innermost && call->thread->process->fate != PROCESS_EXITED &&
           !call_is_idle(call->thread, call->site);
}

// One call of each site comes first, since among thousands of threads the odd one out is the clue.
static void highlight(const GPtrArray *items, GPtrArray *picked) {
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    GPtrArray *repeats = g_ptr_array_new();
    for (unsigned i = 0; i < items->len; i++) {
        struct open_call *call = items->pdata[i];
        if (is_alarming(call))
            g_ptr_array_add(g_hash_table_add(sites, (void *)call->site) ? picked : repeats, call);
    }
    g_ptr_array_extend_and_steal(picked, repeats);
}

static char *list_peers(const struct awaited *awaited) {
    GString *peers = g_string_new(NULL);
    text_append_ranks(peers, awaited->ranks, awaited->rank_count, UINT_MAX);
    return g_string_free(peers, awaited->rank_count == 0);
}

static struct row describe(struct trace *trace, const void *item) {
    static const char *const fates[] = {
        [PROCESS_EXITED] = "exited",
        [PROCESS_DIED] = "killed",
        [PROCESS_RUNNING] = "running",
        [PROCESS_CUT_SHORT] = "cut_short",
    };
    const struct open_call *call = item;
    const struct process *process = call->thread->process;
    const struct awaited *awaited = &call->awaited;
    return (struct row){{
        cell_text(process->label),
        cell_text(call->thread->name),
        cell_text(call->site->function->name),
        cell_number(call->entered),
        cell_owned_text(awaited_describe(trace, awaited)),
        cell_text(place_source(trace, call->site->place)->text),
        cell_rank(process->rank),
        cell_number(call->duration),
        cell_number(call->depth),
        cell_text(fates[process->fate]),
        cell_owned_text(awaited->lock ? place_variable_name(trace, awaited->lock->place) : NULL),
        cell_text(awaited->lock && awaited->thread ? awaited->thread->name : NULL),
        cell_text(awaited->communicator ? awaited->communicator->name : NULL),
        cell_owned_text(list_peers(awaited)),
    }};
}

const struct analysis open_calls_analysis = {
    .table = {.name = "open_calls",
              .title = "calls that have not returned",
              .columns = {{"process", COLUMN_TEXT, IN_TEXT},
                          {"thread", COLUMN_TEXT, IN_TEXT},
                          {"function", COLUMN_TEXT, IN_TEXT},
                          {"since_ns", COLUMN_TIME, IN_TEXT},
                          {"waits_for", COLUMN_TEXT, IN_TEXT},
                          {"site", COLUMN_TEXT, IN_TEXT},
                          {"rank", COLUMN_ID, NOT_IN_TEXT},
                          {"duration_ns", COLUMN_TIME, NOT_IN_TEXT},
                          {"depth", COLUMN_ID, NOT_IN_TEXT},
                          {"fate", COLUMN_TEXT, NOT_IN_TEXT},
                          {"lock", COLUMN_TEXT, NOT_IN_TEXT},
                          {"holder", COLUMN_TEXT, NOT_IN_TEXT},
                          {"communicator", COLUMN_TEXT, NOT_IN_TEXT},
                          {"peers", COLUMN_TEXT, NOT_IN_TEXT}},
              .describe = describe,
              .highlight = highlight},
    .state_size = sizeof(struct open_calls),
    .start = start,
    .on_event = on_event,
    .compares_processes = true,
    .finish = finish,
};
