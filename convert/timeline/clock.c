#include "convert/timeline/clock.h"

#include "convert/timeline/order.h"

#include <math.h>

// An anchor is off by some tens of nanoseconds, which would bend a shorter line.
enum { SHORTEST_LINE_NS = 50 * 1000 * 1000 };

struct point {
    uint64_t ticks;
    double ns;
};

// From one point to the next.
struct line {
    uint64_t ticks, end_ticks;
    double ns, ns_per_tick;
};

#define POINT(points, i) g_array_index(points, struct point, i)
#define ANCHOR(clock, i) g_array_index((clock)->anchors, struct litl_anchor, i)

struct clock *clock_new(unsigned index, struct host *host) {
    struct clock *clock = g_new(struct clock, 1);
    *clock = (struct clock){
        .index = index,
        .host = host,
        .anchors = g_array_new(FALSE, FALSE, sizeof(struct litl_anchor)),
        .points = g_array_new(FALSE, FALSE, sizeof(struct point)),
    };
    return clock;
}

void clock_free(struct clock *clock) {
    g_array_free(clock->anchors, TRUE);
    g_array_free(clock->points, TRUE);
    g_free(clock);
}

static int64_t real_offset(const struct litl_anchor *anchor) {
    return (int64_t)(anchor->real_ns - anchor->monotonic_ns);
}

static int compare_real_offsets(const void *a, const void *b) {
    return ORDER(real_offset(a), real_offset(b));
}

static int compare_anchors(const void *a, const void *b) {
    return ORDER(((const struct litl_anchor *)a)->ticks, ((const struct litl_anchor *)b)->ticks);
}

static int compare_points(const void *a, const void *b) {
    return ORDER(((const struct point *)a)->ticks, ((const struct point *)b)->ticks);
}

static void add_anchor(GArray *points, struct point point) {
    const struct point *last = &POINT(points, points->len - 1);
    if (point.ticks <= last->ticks || point.ns <= last->ns)
        return;
    if (points->len > 1 && last->ns - last[-1].ns < SHORTEST_LINE_NS)
        g_array_set_size(points, points->len - 1);
    g_array_append_val(points, point);
}

static double slope_between(struct point first, struct point last) {
    return (last.ns - first.ns) / (double)(last.ticks - first.ticks);
}

static void extend(GArray *points, uint64_t first_ticks, uint64_t last_ticks) {
    struct point first = POINT(points, 0), last = POINT(points, points->len - 1);
    double slope = points->len > 1 ? slope_between(first, last) : 1;
    if (first_ticks < first.ticks) {
        struct point point = {first_ticks, first.ns - (double)(first.ticks - first_ticks) * slope};
        g_array_prepend_val(points, point);
    }
    if (last_ticks > last.ticks) {
        struct point point = {last_ticks, last.ns + (double)(last_ticks - last.ticks) * slope};
        g_array_append_val(points, point);
    }
}

void clock_fit(struct clock *clock, uint64_t first_ticks, uint64_t last_ticks,
               uint64_t zero_real_ns) {
    // Real time keeps its distance from monotonic time, except where it is set.
    g_array_sort(clock->anchors, compare_real_offsets);
    uint64_t offset = (uint64_t)real_offset(&ANCHOR(clock, clock->anchors->len / 2));
    g_array_sort(clock->anchors, compare_anchors);
    struct litl_anchor first = ANCHOR(clock, 0);
    clock->origin_ns = (double)(int64_t)(first.monotonic_ns + offset - zero_real_ns);

    g_array_append_val(clock->points, ((struct point){first.ticks, 0}));
    for (unsigned i = 1; i < clock->anchors->len; i++) {
        int64_t ns = (int64_t)(ANCHOR(clock, i).monotonic_ns - first.monotonic_ns);
        add_anchor(clock->points, (struct point){ANCHOR(clock, i).ticks, (double)ns});
    }
    g_array_set_size(clock->anchors, 0);
    extend(clock->points, first_ticks, last_ticks);
}

static struct line line_at(const struct clock *clock, uint64_t ticks) {
    const struct point *points = &POINT(clock->points, 0);
    size_t count = clock->points->len;
    if (count == 1)
        return (struct line){points->ticks, UINT64_MAX, clock->origin_ns + points->ns, 1};
    size_t after = order_count_up_to(&(struct point){.ticks = ticks}, points, count, sizeof *points,
                                     compare_points);
    after = CLAMP(after, 1, count - 1);
    return (struct line){
        .ticks = points[after - 1].ticks,
        .end_ticks = after + 1 < count ? points[after].ticks : UINT64_MAX,
        .ns = clock->origin_ns + points[after - 1].ns,
        .ns_per_tick = slope_between(points[after - 1], points[after]),
    };
}

double clock_ns(const struct clock *clock, uint64_t ticks) {
    struct line line = line_at(clock, ticks);
    return line.ns + (double)(int64_t)(ticks - line.ticks) * line.ns_per_tick;
}

struct clock_stretch clock_stretch_from(const struct clock *clock, uint64_t ticks) {
    // The product must fit 64 bits, and the slope's rounding stay far below a nanosecond.
    const double unit = 0x1p32, longest_ns = 0x1p30, most_ticks = 0x1p26;
    struct line line = line_at(clock, ticks);
    double ns = fmin(fmax(clock_ns(clock, ticks), 0), CLOCK_LATEST_NS);
    double slope = fmin(line.ns_per_tick, longest_ns);
    uint64_t span = clock_confine(longest_ns / slope, most_ticks);
    return (struct clock_stretch){
        .ticks = ticks,
        .span = MIN(span, line.end_ticks - ticks),
        .ns = (uint64_t)ns,
        .fraction = (uint64_t)((ns - floor(ns)) * unit),
        .ns_per_tick = clock_confine(slope * unit, 4 * CLOCK_LATEST_NS),
    };
}

// Gives the clock a point at every multiple of `step_ns`.
static void subdivide(struct clock *clock, size_t count, double step_ns) {
    GArray *old = clock->points;
    clock->points = g_array_new(FALSE, FALSE, sizeof(struct point));
    g_array_append_val(clock->points, POINT(old, 0));
    size_t step = 0;
    for (unsigned i = 1; i < old->len; i++) {
        struct point from = POINT(old, i - 1), to = POINT(old, i);
        double slope = slope_between(from, to), ns;
        for (; step < count && (ns = (double)step * step_ns - clock->origin_ns) < to.ns; step++) {
            uint64_t elapsed = clock_confine((ns - from.ns) / slope, CLOCK_LATEST_NS);
            struct point point = {from.ticks + elapsed, from.ns + (double)elapsed * slope};
            if (point.ticks > POINT(clock->points, clock->points->len - 1).ticks &&
                point.ticks < to.ticks)
                g_array_append_val(clock->points, point);
        }
        g_array_append_val(clock->points, to);
    }
    g_array_free(old, TRUE);
}

void clock_correct(struct clock *clock, const double *corrections, size_t count, double step_ns) {
    subdivide(clock, count, step_ns);
    for (unsigned i = 0; i < clock->points->len; i++) {
        struct point *point = &POINT(clock->points, i);
        double steps = (clock->origin_ns + point->ns) / step_ns;
        size_t step = (size_t)clock_confine(steps, (double)(count - 2));
        double rise = corrections[step + 1] - corrections[step];
        point->ns += corrections[step] + (steps - (double)step) * rise;
        if (i > 0)
            point->ns = fmax(point->ns, point[-1].ns);
    }
}
