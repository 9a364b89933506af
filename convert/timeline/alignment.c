#include "convert/timeline/alignment.h"

#include "convert/timeline/delays.h"
#include "convert/timeline/hosts.h"
#include "convert/timeline/hull.h"
#include "convert/timeline/offsets.h"
#include "convert/timeline/routes.h"

#include <math.h>

enum {
    ROUNDING_NS = 3,            // times are rounded down, at both ends and in each play
    TYPICAL_DELAY_NS = 20000,   // how far from a bound an offset probably lies
    TOLERATED_NS = 200000000,   // ranks leave MPI_Init closer together than this
    SHORTEST_STEP_NS = 1000000, // between the bends of a clock
    MOST_ROUNDS = 5,
    MOST_STEPS = 1 << 16,
    MOST_CELLS = 1 << 21,
};

struct alignment {
    struct trace *trace;
    unsigned clocks;
    struct routes routes;
    struct demands demands; // one for each route
    double *real_offsets;   // that would bring back each clock's real time
    double *uncertainties;
};

static struct clock *clock_at(const struct alignment *alignment, unsigned index) {
    return alignment->trace->store->clocks->pdata[index];
}

static double *by_clock(const struct alignment *alignment) {
    return store_allocate(alignment->trace, alignment->clocks * sizeof(double));
}

// Clocks that are seconds apart would keep seconds' worth of messages open in the matcher, so they
// are first brought together at the start of their world.
static void align_roughly(struct alignment *alignment) {
    const GPtrArray *processes = alignment->trace->processes;
    bool *is_placed = g_new0(bool, alignment->clocks);
    const struct image *reference = NULL;
    is_placed[0] = true;
    for (unsigned i = 0; i < processes->len && !reference; i++) {
        const struct image *image = ((struct process *)processes->pdata[i])->image;
        reference = image->world_ticks && image->clock->index == 0 ? image : NULL;
    }
    for (unsigned i = 0; i < processes->len && reference; i++) {
        const struct image *image = ((struct process *)processes->pdata[i])->image;
        if (!image->world_ticks || image->world != reference->world ||
            is_placed[image->clock->index])
            continue;
        double lead = clock_ns(image->clock, image->world_ticks) -
                      clock_ns(reference->clock, reference->world_ticks);
        lead = fabs(lead) > TOLERATED_NS ? lead : 0;
        is_placed[image->clock->index] = true;
        image->clock->origin_ns -= lead;
        alignment->real_offsets[image->clock->index] = lead;
    }
    g_free(is_placed);
    hosts_set_times(alignment->trace);
}

static bool demand_under(struct alignment *alignment, const double *drifts) {
    for (unsigned i = 0; i < alignment->routes.all->len; i++) {
        const struct route *route = alignment->routes.all->pdata[i];
        double least =
            hull_least(route->hull, 1 + drifts[route->to], drifts[route->to] - drifts[route->from]);
        alignment->demands.all[i] = (struct demand){route->from, route->to, least - ROUNDING_NS};
    }
    return offsets_exist(&alignment->demands);
}

// Real time is believed wherever the order of events allows it.
static double choose_offset(double real, double least, double greatest) {
    double margin = fmin((greatest - least) / 2, TYPICAL_DELAY_NS);
    return real < least ? least + margin : real > greatest ? greatest - margin : real;
}

// Gives each clock an offset and a drift. Returns false where straight lines are not enough.
static bool align_straight(struct alignment *alignment) {
    unsigned clocks = alignment->clocks;
    double *drifts = by_clock(alignment), *offsets = by_clock(alignment);
    double *least = by_clock(alignment), *greatest = by_clock(alignment);
    if (!demand_under(alignment, drifts)) {
        routes_estimate_drifts(&alignment->routes, drifts, clocks);
        demand_under(alignment, drifts);
    }
    double excess = offsets_relax(&alignment->demands);
    offsets_bound(&alignment->demands, least, greatest);
    for (unsigned i = 0; i < clocks; i++)
        offsets[i] = choose_offset(alignment->real_offsets[i], least[i], greatest[i]);
    offsets_meet(&alignment->demands, offsets);

    double span = (double)alignment->trace->duration + 1;
    for (unsigned i = 0; i < clocks; i++) {
        clock_correct(clock_at(alignment, i), (double[]){0, drifts[i] * span}, 2, span);
        clock_at(alignment, i)->origin_ns += offsets[i];
        alignment->uncertainties[i] = fmax(greatest[i] - offsets[i], offsets[i] - least[i]);
    }
    hosts_set_times(alignment->trace);
    return excess == 0;
}

// The least delay on each route around each bend. A delay that both ends of a straight piece
// allow is allowed all along it.
struct grid {
    const struct routes *routes;
    size_t bends;
    double step_ns;
    double *least; // by bend, then route
    bool has_backward_delay;
};

static void add_to_grid(void *state, unsigned from, unsigned to, double sent, double delay) {
    struct grid *grid = state;
    const struct route *route = routes_find(grid->routes, from, to);
    if (!route)
        return;
    grid->has_backward_delay |= delay < 0;
    size_t step = (size_t)clock_confine(sent / grid->step_ns, (double)(grid->bends - 2));
    for (size_t bend = step; bend <= step + 1; bend++) {
        double *least = &grid->least[bend * grid->routes->all->len + route->index];
        *least = fmin(*least, delay);
    }
}

// The two ends of a message are corrected at different times, which takes some room to spare.
static void demand_at_bend(struct alignment *alignment, const double *least) {
    enum { MOST_SPARE_NS = 256 };
    struct demands *demands = &alignment->demands;
    for (unsigned spare = MOST_SPARE_NS; spare >= ROUNDING_NS; spare /= 4) {
        for (size_t i = 0; i < demands->count; i++)
            demands->all[i].delay = least[i] - spare;
        if (offsets_exist(demands))
            return;
    }
    offsets_relax(demands);
}

// Bends the clocks, each from one bend to the next by as little as it can. Returns true where
// there was no need.
static bool align_bent(struct alignment *alignment) {
    size_t clocks = alignment->clocks, routes = alignment->demands.count;
    uint64_t duration = alignment->trace->duration + 1;
    size_t steps =
        MIN(duration / SHORTEST_STEP_NS, MIN(MOST_STEPS, MOST_CELLS / (routes + clocks))) + 1;
    struct grid grid = {&alignment->routes, steps + 1, (double)duration / (double)steps, NULL,
                        false};
    g_autofree double *least = grid.least = g_new(double, grid.bends *routes);
    for (size_t i = 0; i < grid.bends * routes; i++)
        least[i] = INFINITY;
    delays_find(alignment->trace, add_to_grid, &grid);
    if (!grid.has_backward_delay)
        return true;

    double *corrections = g_new(double, clocks *grid.bends);
    double *offsets = by_clock(alignment);
    for (size_t bend = 0; bend < grid.bends; bend++) {
        demand_at_bend(alignment, &least[bend * routes]);
        offsets_meet(&alignment->demands, offsets);
        for (size_t i = 0; i < clocks; i++)
            corrections[i * grid.bends + bend] = offsets[i];
    }
    for (unsigned i = 0; i < clocks; i++)
        clock_correct(clock_at(alignment, i), &corrections[i * grid.bends], grid.bends,
                      grid.step_ns);
    g_free(corrections);
    hosts_set_times(alignment->trace);
    return false;
}

static void set_uncertainties(const struct alignment *alignment) {
    for (unsigned i = 1; i < alignment->clocks; i++) {
        struct host *host = clock_at(alignment, i)->host;
        double ns = ceil(alignment->uncertainties[i]);
        host->uncertainty_ns =
            MAX(host->uncertainty_ns, ns < CLOCK_LATEST_NS ? clock_confine(ns, ns) : UINT64_MAX);
    }
}

void alignment_align(struct trace *trace) {
    unsigned clocks = trace->store->clocks->len;
    if (clocks < 2)
        return;
    struct alignment alignment = {.trace = trace, .clocks = clocks};
    alignment.real_offsets = by_clock(&alignment);
    alignment.uncertainties = by_clock(&alignment);
    routes_init(&alignment.routes);
    align_roughly(&alignment);
    if (trace->communicators->len > 0)
        delays_find(trace, routes_add, &alignment.routes);
    size_t routes = alignment.routes.all->len;
    g_autofree struct demand *demands = g_new(struct demand, routes);
    alignment.demands = (struct demands){demands, routes, clocks};
    // A bend moves the two ends of a message apart a little, which the next round makes up for.
    bool is_aligned = align_straight(&alignment);
    for (unsigned round = 0; round < MOST_ROUNDS && !is_aligned; round++)
        is_aligned = align_bent(&alignment);
    set_uncertainties(&alignment);
    routes_clear(&alignment.routes);
}
