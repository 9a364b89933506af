#include "convert/timeline/links.h"

#include "convert/timeline/order.h"

#include <math.h>

static bool fit(const struct link_side *a, const struct link_side *b) {
    return a->key == b->key && a->local != b->local && a->remote_size == b->local->size &&
           b->remote_size == a->local->size;
}

static double distance(const struct link_side *a, const struct link_side *b) {
    return fabs(a->completed_ns - b->completed_ns);
}

// A server uses one key for all its clients, and both sides of a link complete together.
static struct link_side *nearest_fit(const GPtrArray *sides, const struct link_side *side) {
    struct link_side *nearest = NULL;
    for (unsigned i = 0; i < sides->len; i++) {
        struct link_side *other = sides->pdata[i];
        if (fit(side, other) && (!nearest || distance(side, other) < distance(side, nearest)))
            nearest = other;
    }
    return nearest;
}

static void decide(GPtrArray *undecided, struct link_side *side, const struct link_side *other) {
    side->is_decided = true;
    side->remote = other ? other->local : NULL;
    g_ptr_array_remove(undecided, side);
}

static int compare_sides(const void *a, const void *b) {
    return ORDER((*(struct link_side *const *)a)->completed_ns,
                 (*(struct link_side *const *)b)->completed_ns);
}

void links_decide(GPtrArray *undecided) {
    g_ptr_array_sort(undecided, compare_sides);
    for (unsigned i = 0; i < undecided->len; i++) {
        struct link_side *side = undecided->pdata[i], *other = nearest_fit(undecided, side);
        if (other && nearest_fit(undecided, other) == side) {
            decide(undecided, side, other);
            decide(undecided, other, side);
            return;
        }
    }
    decide(undecided, undecided->pdata[0], NULL);
}
