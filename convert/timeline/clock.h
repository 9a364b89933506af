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

// One straight piece of a clock, which holds for all ticks before `end_ticks`.
struct clock_line {
    uint64_t ticks, end_ticks;
    double ns, ns_per_tick;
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

struct clock_line clock_line_at(const struct clock *clock, uint64_t ticks);

static inline double clock_line_ns(const struct clock_line *line, uint64_t ticks) {
    return line->ns + (double)(int64_t)(ticks - line->ticks) * line->ns_per_tick;
}

// Rounds down to a time between 0 and `latest`.
static inline uint64_t clock_confine(double ns, double latest) {
    ns = ns > 0 ? ns : 0;
    return (uint64_t)(int64_t)(ns < latest ? ns : latest);
}

// May be negative while the trace's start is still being found.
double clock_ns(const struct clock *clock, uint64_t ticks);
