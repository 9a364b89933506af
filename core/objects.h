// The loaded objects. The trace defines only those that a record points into.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { OBJECTS_MAX = 4096, OBJECT_CACHE_RANGES = 4 };

// Ranges of addresses that need no further definition, for one thread.
struct object_cache {
    uint32_t generation, next;
    struct {
        uintptr_t start, size;
    } ranges[OBJECT_CACHE_RANGES];
};

// Changes whenever an object is loaded or unloaded.
extern uint32_t objects_generation;

static inline bool objects_are_noted(const struct object_cache *cache, uintptr_t address) {
    for (unsigned i = 0; i < OBJECT_CACHE_RANGES; i++)
        if (address - cache->ranges[i].start < cache->ranges[i].size)
            return cache->generation == objects_generation;
    return false;
}

// Defines the object that holds the address, where there is one.
void objects_note(struct object_cache *cache, uintptr_t address);

// Catches up with the loader, whose lock it takes. Returns how many objects that has ever loaded.
uint64_t objects_refresh(void);

// A program built for gprof keeps from us the hook that announces libraries. This defines those
// that it has loaded, before they go.
void objects_find_unannounced(void);

bool objects_program_holds(uintptr_t address);
