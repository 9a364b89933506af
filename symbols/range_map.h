// Maps addresses to numbers through ranges that may nest or overlap. Add the ranges, seal the map,
// then look up: sealing flattens them, so that a look-up is one binary search.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// All zeros is an empty map.
struct range_map {
    GArray *ranges;
};

// Adds [start, end). Where ranges overlap, the highest `rank` wins, then the innermost range,
// then the one added first.
void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value,
                   uint32_t rank);
void range_map_seal(struct range_map *map);
bool range_map_find(const struct range_map *map, uint64_t address, uint32_t *value);
void range_map_clear(struct range_map *map);
