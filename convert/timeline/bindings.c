#include "convert/timeline/bindings.h"

#include "convert/timeline/order.h"

void bindings_add(struct bindings *bindings, uint64_t handle, uint64_t from_ticks, void *value) {
    if (!bindings->all)
        bindings->all = g_array_new(FALSE, FALSE, sizeof(struct binding));
    struct binding binding = {handle, from_ticks, value};
    g_array_append_val(bindings->all, binding);
}

static int compare_bindings(const void *left, const void *right) {
    const struct binding *a = left, *b = right;
    return ORDER(a->handle, b->handle) ?: ORDER(a->from_ticks, b->from_ticks);
}

void bindings_sort(struct bindings *bindings) {
    if (bindings->all)
        g_array_sort(bindings->all, compare_bindings);
}

void bindings_clear(struct bindings *bindings) {
    if (bindings->all)
        g_array_free(bindings->all, TRUE);
    *bindings = (struct bindings){0};
}

void *bindings_search(struct bindings *bindings, uint64_t handle, uint64_t ticks) {
    if (!bindings->all)
        return NULL;
    const struct binding *all = &g_array_index(bindings->all, struct binding, 0);
    size_t after = order_count_up_to(&(struct binding){handle, ticks, NULL}, all,
                                     bindings->all->len, sizeof *all, compare_bindings);
    const struct binding *next =
        after < bindings->all->len && all[after].handle == handle ? &all[after] : NULL;
    if (after == 0 || all[after - 1].handle != handle)
        return next ? next->value : NULL;
    bindings->latest = all[after - 1];
    bindings->latest_span = (next ? next->from_ticks : UINT64_MAX) - bindings->latest.from_ticks;
    return bindings->latest.value;
}
