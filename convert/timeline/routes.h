// The delays seen from one clock to another, for every such pair, and the drifts that they show.
#pragma once

#include "convert/timeline/hash.h"

#include <glib.h>

struct route {
    struct hash_entry entry;
    unsigned index, from, to;
    GArray *hull;
};

struct routes {
    GPtrArray *all;
    struct hash_table by_clocks;
};

void routes_init(struct routes *routes);
void routes_clear(struct routes *routes);

// A delays_report.
void routes_add(void *routes, unsigned from, unsigned to, double sent, double delay);

// NULL where there is none.
struct route *routes_find(const struct routes *routes, unsigned from, unsigned to);

// Fills in by how much each clock must be sped up, as a fraction, to keep pace with the first.
void routes_estimate_drifts(const struct routes *routes, double *drifts, unsigned clocks);
