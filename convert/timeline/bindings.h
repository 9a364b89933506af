// What the handles of one kind in one process stand for. Handles are reused, so that depends on
// the time. All zeros is an empty set.
#pragma once

#include <glib.h>
#include <stdint.h>

struct binding {
    uint64_t handle, from_ticks;
    void *value;
};

struct bindings {
    GArray *all; // of struct binding
    // The latest answer, and for how many ticks it holds.
    struct binding latest;
    uint64_t latest_span;
};

void bindings_add(struct bindings *bindings, uint64_t handle, uint64_t from_ticks, void *value);
void bindings_sort(struct bindings *bindings); // between adding and finding
void bindings_clear(struct bindings *bindings);
void *bindings_search(struct bindings *bindings, uint64_t handle, uint64_t ticks);

// NULL for an unknown handle. Its first binding also covers the time before it.
static inline void *bindings_find(struct bindings *bindings, uint64_t handle, uint64_t ticks) {
    const struct binding *latest = &bindings->latest;
    if (latest->handle == handle && ticks - latest->from_ticks < bindings->latest_span)
        return latest->value;
    return bindings_search(bindings, handle, ticks);
}
