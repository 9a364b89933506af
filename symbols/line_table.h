// One compilation unit's line table: its source files, and the position of each instruction.
#pragma once

#include "symbols/debug_info.h"

#include <glib.h>

struct position {
    uint32_t file; // DWARF's number for it in this unit
    uint32_t line; // 0 where the compiler gave none
};

struct source_file {
    const char *path;
    bool system;
};

struct line_table;

// Reads the table of the unit whose top entry is `root`, and keeps its paths in `paths`.
// A missing or damaged table reads as an empty one.
struct line_table *line_table_read(const struct debug_info *info, Dwarf_Die root,
                                   GStringChunk *paths);
void line_table_free(struct line_table *table);

bool line_table_find(const struct line_table *table, uint64_t address, struct position *position);

// NULL where the table has no such file.
const struct source_file *line_table_file(const struct line_table *table, uint32_t number);
