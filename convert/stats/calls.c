#include "convert/stats/calls.h"

#include "convert/dense.h"

struct calls {
    GArray *sites; // of struct site_calls
};

static uint32_t start(void *state, struct study *study) {
    ((struct calls *)state)->sites = study_dense(study, sizeof(struct site_calls));
    return EVENT_BIT(LEAVE);
}

static inline void add_times(struct call_sums *sums, uint64_t total, uint64_t self,
                             uint64_t shortest, uint64_t longest) {
    sums->shortest = call_sums_are_timed(sums) ? MIN(sums->shortest, shortest) : shortest;
    sums->longest = MAX(sums->longest, longest);
    sums->total += total;
    sums->self += self;
}

G_GNUC_NO_INLINE static void add_call(GArray *sites, const struct event *event) {
    const struct site *site = event->call->site;
    const struct leave_event *leave = &event->leave;
    struct call_sums *sums = &DENSE_AT(sites, struct site_calls, site->index)->sums;
    uint64_t duration = event->time - event->call->entered;
    if (G_UNLIKELY(call_is_idle(event->thread, site))) {
        sums->idle_calls += leave->calls;
        sums->idle += duration;
    } else {
        add_times(sums, duration, leave->self_time, leave->shortest, leave->longest);
    }
    sums->calls += leave->calls;
}

// Most calls on locks have one timestamp, and so only need counting.
static void on_leave(void *state, const struct event *event) {
    GArray *sites = ((struct calls *)state)->sites;
    unsigned index = event->call->site->index;
    if (event->time != event->call->entered || index >= sites->len) {
        add_call(sites, event);
        return;
    }
    struct call_sums *sums = &g_array_index(sites, struct site_calls, index).sums;
    sums->calls += event->leave.calls;
    sums->shortest = 0;
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    GArray *sites = ((struct calls *)state)->sites;
    for (unsigned i = 0; i < sites->len; i++) {
        struct site_calls *item = &g_array_index(sites, struct site_calls, i);
        item->site = study->trace->sites->pdata[i];
        if (item->sums.calls)
            g_ptr_array_add(items, item);
    }
}

void call_sums_add(struct call_sums *sums, const struct call_sums *more) {
    if (call_sums_are_timed(more))
        add_times(sums, more->total, more->self, more->shortest, more->longest);
    sums->calls += more->calls;
    sums->idle_calls += more->idle_calls;
    sums->idle += more->idle;
}

int call_sums_compare(const struct call_sums *sums, const struct call_sums *other) {
    return larger_first(sums->total, other->total) ?: larger_first(sums->calls, other->calls);
}

const struct analysis calls_analysis = {
    .state_size = sizeof(struct calls),
    .start = start,
    .on_event = on_leave,
    .finish = finish,
};
