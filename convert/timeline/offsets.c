#include "convert/timeline/offsets.h"

#include <glib.h>
#include <math.h>

enum direction { LOWER, RAISE };

// Bellman and Ford's method. Returns false where the demands contradict each other.
static bool push(const struct demands *demands, double *offsets, enum direction direction) {
    // Rounding must not keep a cycle with no slack going.
    const double tolerance = 0.01;
    for (unsigned round = 0; round <= demands->clocks; round++) {
        bool has_moved = false;
        for (size_t i = 0; i < demands->count; i++) {
            const struct demand *demand = &demands->all[i];
            if (!(offsets[demand->from] > offsets[demand->to] + demand->delay + tolerance))
                continue;
            has_moved = true;
            if (direction == LOWER)
                offsets[demand->from] = offsets[demand->to] + demand->delay;
            else
                offsets[demand->to] = offsets[demand->from] - demand->delay;
        }
        if (!has_moved)
            return true;
    }
    return false;
}

bool offsets_exist(const struct demands *demands) {
    g_autofree double *offsets = g_new0(double, demands->clocks);
    return push(demands, offsets, LOWER);
}

double offsets_relax(struct demands *demands) {
    enum { FIRST_STEP_NS = 16, MOST_STEPS = 128 };
    double total = 0;
    for (unsigned steps = 0; steps < MOST_STEPS && !offsets_exist(demands); steps++) {
        double step = fmax(FIRST_STEP_NS, total / 2);
        for (size_t i = 0; i < demands->count; i++)
            demands->all[i].delay += step;
        total += step;
    }
    return total;
}

void offsets_bound(const struct demands *demands, double *least, double *greatest) {
    for (unsigned i = 0; i < demands->clocks; i++) {
        least[i] = i ? -INFINITY : 0;
        greatest[i] = i ? INFINITY : 0;
    }
    push(demands, least, RAISE);
    push(demands, greatest, LOWER);
}

void offsets_meet(const struct demands *demands, double *offsets) {
    // The mean of two solutions is one.
    double *raised = g_new(double, demands->clocks);
    memcpy(raised, offsets, demands->clocks * sizeof *raised);
    double first = offsets[0];
    push(demands, raised, RAISE);
    push(demands, offsets, LOWER);
    double shift = first - (raised[0] + offsets[0]) / 2;
    for (unsigned i = 0; i < demands->clocks; i++)
        offsets[i] = (raised[i] + offsets[i]) / 2 + shift;
    g_free(raised);
}
