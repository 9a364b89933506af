// Finds offsets for clocks that leave no delay between them negative.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Demands `delay + offsets[to] - offsets[from] >= 0`. An infinite delay demands nothing.
struct demand {
    unsigned from, to;
    double delay;
};

struct demands {
    struct demand *all;
    size_t count;
    unsigned clocks;
};

bool offsets_exist(const struct demands *demands);

// Lengthens all delays by as little as lets offsets exist, and returns by how much.
double offsets_relax(struct demands *demands);

// The least and the greatest offset that each clock can have while the first has 0. They may be
// infinite. Here and below, offsets must exist.
void offsets_bound(const struct demands *demands, double *least, double *greatest);

// Moves the offsets just enough to meet the demands, and leaves the first as it is.
void offsets_meet(const struct demands *demands, double *offsets);
