// The inlined calls of one compilation unit: which of them an instruction came from, and where
// each was made.
#pragma once

#include "symbols/line_table.h"

struct inlined_call {
    struct position site;
    uint32_t caller; // for inlines_caller
};

struct inlines;

struct inlines *inlines_read(const struct debug_info *info, Dwarf_Die root);
void inlines_free(struct inlines *inlines);

// The innermost call that holds `address`, and the call around a call. NULL where there is none.
const struct inlined_call *inlines_find(const struct inlines *inlines, uint64_t address);
const struct inlined_call *inlines_caller(const struct inlines *inlines,
                                          const struct inlined_call *call);
