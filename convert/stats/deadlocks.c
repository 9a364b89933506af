// The `deadlocks` table: cycles of threads that wait for each other's locks, ends or messages.
// Every thread in a call starts out as stuck. One is freed when those that it waits for are free,
// until nothing changes; each that is left then waits for another that is left.
#include "convert/awaited.h"
#include "convert/stats/analyses.h"
#include "convert/stats/in_flight.h"
#include "convert/timeline/places.h"

struct node {
    const struct open_call *call;
    bool stuck;
    bool communicates, ended;
    struct node *next; // a stuck thread that it waits for
    unsigned walk;     // the first that reached it, from 1
    unsigned cycle;
};

struct graph {
    struct study *study;
    const struct in_flight *flight;
    struct node *nodes; // by thread
};

static uint32_t start(void *state, struct study *study) {
    struct graph *graph = state;
    graph->study = study;
    graph->nodes = STUDY_NEW(study, struct node, study->trace->threads->len);
    return study_job_stopped(study) ? EVENT_BIT(SEND) | EVENT_BIT(RECEIVE_POST) |
                                          EVENT_BIT(COLLECTIVE_BEGIN) | EVENT_BIT(THREAD_JOIN)
                                    : 0;
}

static void on_event(void *state, const struct event *event) {
    struct node *nodes = ((struct graph *)state)->nodes;
    if (event->kind == EVENT_THREAD_JOIN)
        nodes[event->other_thread->index].ended = true;
    else
        nodes[event->thread->index].communicates = true;
}

// A rank can act while any of its threads that communicate can. Returns NULL if so.
static struct node *stuck_thread_of(const struct graph *graph, int rank) {
    const struct process *process = study_process_of(graph->study, rank);
    struct node *stuck = NULL;
    for (unsigned i = 0; process && i < process->threads->len; i++) {
        struct node *node = &graph->nodes[((struct thread *)process->threads->pdata[i])->index];
        if (!node->communicates || node->ended)
            continue;
        if (!node->stuck)
            return NULL;
        stuck = stuck ? stuck : node;
    }
    return stuck;
}

static struct node *blocking_rank(const struct graph *graph, const struct node *node) {
    const struct awaited *awaited = &node->call->awaited;
    struct node *blocker = NULL;
    for (unsigned i = 0; i < awaited->rank_count; i++) {
        struct node *peer = stuck_thread_of(graph, awaited->ranks[i]);
        bool blocks = peer && in_flight_needs_peer(graph->flight, node->call, awaited->ranks[i]);
        if (blocks != awaited->any_rank)
            return blocks ? peer : NULL;
        if (blocks && (!blocker || blocker == node))
            blocker = peer;
    }
    return blocker;
}

// A wait on a condition, barrier or semaphore can be ended by any thread, so it has no blocker.
static struct node *blocker_of(const struct graph *graph, const struct node *node) {
    const struct awaited *awaited = &node->call->awaited;
    if (awaited->thread && !awaited->object.address) {
        struct node *other = &graph->nodes[awaited->thread->index];
        return other->stuck ? other : NULL;
    }
    return node->call->thread->process->fate == PROCESS_EXITED ? NULL : blocking_rank(graph, node);
}

// Sweeping back and forth frees a chain of ranks in a few sweeps, whichever way it runs.
static void free_all_that_can_go_on(const struct graph *graph) {
    unsigned count = graph->study->trace->threads->len;
    for (bool changed = true, backwards = false; changed; backwards = !backwards) {
        changed = false;
        for (unsigned i = 0; i < count; i++) {
            struct node *node = &graph->nodes[backwards ? count - 1 - i : i];
            if (!node->stuck)
                continue;
            node->next = blocker_of(graph, node);
            node->stuck = node->next != NULL;
            changed |= !node->stuck;
        }
    }
}

static void list_cycles(const struct graph *graph, GPtrArray *items) {
    unsigned cycles = 0;
    for (unsigned walk = 1; walk <= graph->study->trace->threads->len; walk++) {
        struct node *node = &graph->nodes[walk - 1];
        for (; node->stuck && !node->walk; node = node->next)
            node->walk = walk;
        if (node->walk != walk)
            continue;
        for (cycles++; !node->cycle; node = node->next) {
            node->cycle = cycles;
            g_ptr_array_add(items, node);
        }
    }
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct graph *graph = state;
    graph->flight = study_items(study, &in_flight_analysis)->pdata[0];
    const GPtrArray *calls = study_items(study, &open_calls_analysis);
    for (unsigned i = 0; i < calls->len; i++) {
        const struct open_call *call = calls->pdata[i];
        struct node *node = &graph->nodes[call->thread->index];
        if (call->innermost) {
            node->call = call;
            node->stuck = true;
            node->communicates |= call->awaited.rank_count > 0;
        }
    }
    free_all_that_can_go_on(graph);
    list_cycles(graph, items);
}

static struct row describe(struct trace *trace, const void *item) {
    const struct node *node = item;
    const struct open_call *call = node->call;
    const struct thread *next = node->next->call->thread;
    return (struct row){{
        cell_number(node->cycle),
        cell_text(call->thread->process->label),
        cell_text(call->thread->name),
        cell_text(call->site->function->name),
        cell_owned_text(awaited_describe(trace, &call->awaited)),
        cell_text(place_source(trace, call->site->place)->text),
        cell_rank(call->thread->process->rank),
        cell_rank(next->process->rank),
        cell_text(next->name),
    }};
}

const struct analysis deadlocks_analysis = {
    .table = {.name = "deadlocks",
              .title = "cycles in which each thread waits for the next",
              .columns = {{"cycle", COLUMN_ID, IN_TEXT},
                          {"process", COLUMN_TEXT, IN_TEXT},
                          {"thread", COLUMN_TEXT, IN_TEXT},
                          {"function", COLUMN_TEXT, IN_TEXT},
                          {"waits_for", COLUMN_TEXT, IN_TEXT},
                          {"site", COLUMN_TEXT, IN_TEXT},
                          {"rank", COLUMN_ID, NOT_IN_TEXT},
                          {"next_rank", COLUMN_ID, NOT_IN_TEXT},
                          {"next_thread", COLUMN_TEXT, NOT_IN_TEXT}},
              .describe = describe},
    .needs = {&open_calls_analysis, &in_flight_analysis},
    .state_size = sizeof(struct graph),
    .start = start,
    .on_event = on_event,
    .finish = finish,
};
