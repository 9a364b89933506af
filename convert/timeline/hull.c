#include "convert/timeline/hull.h"

#include "convert/timeline/order.h"

#include <math.h>
#include <stdbool.h>

struct corner {
    double time, delay;
};

#define CORNER(hull, i) g_array_index(hull, struct corner, i)

GArray *hull_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(struct corner));
}

static int compare_corners(const void *a, const void *b) {
    return ORDER(((const struct corner *)a)->time, ((const struct corner *)b)->time);
}

static bool lies_below(struct corner left, struct corner middle, struct corner right) {
    return (middle.delay - left.delay) * (right.time - left.time) <
           (right.delay - left.delay) * (middle.time - left.time);
}

static bool is_needless(const GArray *hull, unsigned i) {
    return i > 0 && i + 1 < hull->len &&
           !lies_below(CORNER(hull, i - 1), CORNER(hull, i), CORNER(hull, i + 1));
}

void hull_add(GArray *hull, double time, double delay) {
    struct corner corner = {time, delay};
    unsigned i = order_count_up_to(&corner, hull->data, hull->len, sizeof corner, compare_corners);
    if (i > 0 && CORNER(hull, i - 1).time == time) {
        i--;
        CORNER(hull, i).delay = fmin(CORNER(hull, i).delay, delay);
    } else if (i == 0 || i == hull->len ||
               lies_below(CORNER(hull, i - 1), corner, CORNER(hull, i))) {
        g_array_insert_val(hull, i, corner);
    } else {
        return;
    }
    while (is_needless(hull, i + 1))
        g_array_remove_index(hull, i + 1);
    while (i > 0 && is_needless(hull, i - 1))
        g_array_remove_index(hull, --i);
}

double hull_least(const GArray *hull, double stretch, double drift) {
    double least = INFINITY;
    for (unsigned i = 0; i < hull->len; i++)
        least = fmin(least, stretch * CORNER(hull, i).delay + drift * CORNER(hull, i).time);
    return least;
}

double hull_first_time(const GArray *hull) {
    return CORNER(hull, 0).time;
}

double hull_last_time(const GArray *hull) {
    return CORNER(hull, hull->len - 1).time;
}
