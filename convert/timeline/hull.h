// The lower convex hull of delays over time: the few that can be the least under some drift.
#pragma once

#include <glib.h>

GArray *hull_new(void);
void hull_add(GArray *hull, double time, double delay);

// The least of `stretch * delay + drift * time`.
double hull_least(const GArray *hull, double stretch, double drift);

// Of a hull that is not empty.
double hull_first_time(const GArray *hull);
double hull_last_time(const GArray *hull);
