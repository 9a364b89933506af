// Turns the ticks of one host's clock into the trace's time, along straight lines between points.
#pragma once

#include "litl/format.h"

#include <glib.h>

// About 36 years. Later times are cut to it, so that sums of a few cannot overflow.
#define CLOCK_LATEST_NS 0x1p60

struct clock {
    unsigned index;
    struct host *host;
    GArray *anchors; // of struct litl_anchor, until clock_fit
    GArray *points;
    double origin_ns; // the trace's time from which the points count
};

// A short straight piece of a clock in fixed point. The merge of threads waits for each record's
// time, and this yields it several times sooner than floating point.
struct clock_stretch {
    uint64_t ticks, span; // it holds for `span` ticks from `ticks` on
    uint64_t ns;
    uint64_t fraction, ns_per_tick; // in units of 2^-32 ns
};

struct clock *clock_new(unsigned index, struct host *host);
void clock_free(struct clock *clock);

// Lays the points through the anchors and on to both ends of the ticks in use. The trace's time is
// then real time since `zero_real_ns`.
void clock_fit(struct clock *clock, uint64_t first_ticks, uint64_t last_ticks,
               uint64_t zero_real_ns);

// Adds a function of the trace's time: straight lines through `count` values, at least two, which
// lie `step_ns` apart from time 0 on.
void clock_correct(struct clock *clock, const double *corrections, size_t count, double step_ns);

struct clock_stretch clock_stretch_from(const struct clock *clock, uint64_t ticks);

static inline uint64_t clock_stretch_ns(const struct clock_stretch *stretch, uint64_t ticks) {
    return stretch->ns +
           ((stretch->fraction + (ticks - stretch->ticks) * stretch->ns_per_tick) >> 32);
}

// Rounds down to a time between 0 and `latest`.
static inline uint64_t clock_confine(double ns, double latest) {
    ns = ns > 0 ? ns : 0;
    return (uint64_t)(int64_t)(ns < latest ? ns : latest);
}

// May be negative while the trace's start is still being found.
double clock_ns(const struct clock *clock, uint64_t ticks);
