#include "convert/timeline/routes.h"

#include "convert/timeline/heap.h"
#include "convert/timeline/hull.h"

#include <stdbool.h>

// Twice the most by which NTP speeds up a clock.
#define GREATEST_DRIFT 1e-3

static void free_route(void *route) {
    g_array_free(((struct route *)route)->hull, TRUE);
    g_free(route);
}

void routes_init(struct routes *routes) {
    routes->all = g_ptr_array_new_with_free_func(free_route);
    hash_init(&routes->by_clocks);
}

void routes_clear(struct routes *routes) {
    g_ptr_array_unref(routes->all);
    hash_clear(&routes->by_clocks);
}

struct route *routes_find(const struct routes *routes, unsigned from, unsigned to) {
    return hash_find(&routes->by_clocks, from, to);
}

void routes_add(void *state, unsigned from, unsigned to, double sent, double delay) {
    struct routes *routes = state;
    struct route *route = routes_find(routes, from, to);
    if (!route) {
        route = g_new(struct route, 1);
        *route = (struct route){.index = routes->all->len, from, to, hull_new()};
        hash_add(&routes->by_clocks, &route->entry, from, to);
        g_ptr_array_add(routes->all, route);
    }
    hull_add(route->hull, sent, delay);
}

static double span_of(const struct route *route) {
    return hull_last_time(route->hull) - hull_first_time(route->hull);
}

// The least delay in the middle of the route's time. The right drift makes it greatest.
static double clearance(const struct route *route, double drift) {
    if (!route)
        return 0;
    double middle = hull_first_time(route->hull) + span_of(route) / 2;
    return hull_least(route->hull, 1, drift) - drift * middle;
}

// Of the route's receiving clock against its sending one.
static double relative_drift(const struct routes *routes, const struct route *route) {
    enum { ROUNDS = 64 };
    const struct route *back = routes_find(routes, route->to, route->from);
    double low = -GREATEST_DRIFT, high = GREATEST_DRIFT;
    for (unsigned round = 0; round < ROUNDS; round++) {
        double left = (2 * low + high) / 3, right = (low + 2 * high) / 3;
        double gain = clearance(route, right) + clearance(back, -right) - clearance(route, left) -
                      clearance(back, -left);
        low = gain >= 0 ? left : low;
        high = gain <= 0 ? right : high;
    }
    return (low + high) / 2;
}

static void offer_routes(struct heap *offers, const GSList *routes) {
    for (; routes; routes = routes->next)
        heap_push(offers, UINT64_MAX - (uint64_t)span_of(routes->data), routes->data);
}

// Follows a spanning tree of the routes that were in use for longest.
void routes_estimate_drifts(const struct routes *routes, double *drifts, unsigned clocks) {
    GSList **touching = g_new0(GSList *, clocks);
    bool *is_known = g_new0(bool, clocks);
    for (unsigned i = 0; i < routes->all->len; i++) {
        struct route *route = routes->all->pdata[i];
        touching[route->from] = g_slist_prepend(touching[route->from], route);
        touching[route->to] = g_slist_prepend(touching[route->to], route);
    }
    struct heap offers = {0};
    for (unsigned root = 0; root < clocks; root++) {
        if (!is_known[root]) {
            is_known[root] = true;
            drifts[root] = 0;
            offer_routes(&offers, touching[root]);
        }
        while (offers.count > 0) {
            const struct route *route = heap_pop(&offers);
            if (is_known[route->from] && is_known[route->to])
                continue;
            double drift = relative_drift(routes, route);
            unsigned reached = is_known[route->from] ? route->to : route->from;
            drifts[reached] =
                reached == route->to ? drifts[route->from] + drift : drifts[route->to] - drift;
            is_known[reached] = true;
            offer_routes(&offers, touching[reached]);
        }
        g_slist_free(touching[root]);
    }
    heap_clear(&offers);
    g_free(touching);
    g_free(is_known);
}
