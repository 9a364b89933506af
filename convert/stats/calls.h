// Sums calls by site, once, for all the tables about calls.
#pragma once

#include "convert/stats/study.h"

struct call_sums {
    uint64_t calls;
    uint64_t total, self;
    uint64_t shortest, longest; // of the calls that are not idle
    uint64_t idle_calls, idle;  // waits of a library's own threads, which `total` leaves out
};

struct site_calls {
    const struct site *site;
    struct call_sums sums;
};

// Its items are struct site_calls.
extern const struct analysis calls_analysis;

void call_sums_add(struct call_sums *sums, const struct call_sums *more);
int call_sums_compare(const struct call_sums *sums, const struct call_sums *other);

static inline bool call_sums_are_timed(const struct call_sums *sums) {
    return sums->calls > sums->idle_calls;
}

// A library's own thread waits for work, which says nothing about the program.
static inline bool call_is_idle(const struct thread *thread, const struct site *site) {
    return thread->of_library &&
           (site->function->role == LITL_ROLE_CONDITION ||
            site->function->role == LITL_ROLE_BARRIER || site->function->role == LITL_ROLE_THREAD);
}
