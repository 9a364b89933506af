// The addresses of the code that a DWARF entry (a DIE) describes, in any of their encodings:
// one pair of bounds, a DWARF 4 range list or a DWARF 5 one.
#pragma once

#include "symbols/debug_info.h"
#include "symbols/range_map.h"

struct die_ranges {
    const struct debug_info *info;
    uint64_t base;         // from die_ranges_base
    struct range_map *map; // receives the ranges; NULL to test for them only
    uint32_t value, rank;
};

// What the range lists of the unit whose top entry is `root` are relative to.
uint64_t die_ranges_base(Dwarf_Die root);

// Adds the ranges of `die` to the map. False where it has no code that the linker kept.
bool die_ranges_add(const struct die_ranges *target, Dwarf_Die die);
