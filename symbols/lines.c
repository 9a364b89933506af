#include "symbols/lines.h"

#include "symbols/die_ranges.h"
#include "symbols/inlines.h"

struct unit {
    Dwarf_Die root;
    struct line_table *table; // read at the first look-up
    struct inlines *inlines;  // read at the first look-up that finds no line of the user's
};

struct lines {
    struct debug_info *info;
    GArray *units;
    struct range_map map; // to indices in `units`
    GStringChunk *paths;
};

static bool next_unit(Dwarf_Debug dwarf) {
    Dwarf_Unsigned length, type_offset, next;
    Dwarf_Half version, address_size, offset_size, extension_size, type;
    Dwarf_Off abbreviations;
    Dwarf_Sig8 signature;
    return dwarf_next_cu_header_d(dwarf, true, &length, &version, &abbreviations, &address_size,
                                  &offset_size, &extension_size, &signature, &type_offset, &next,
                                  &type, NULL) == DW_DLV_OK;
}

// Reads each unit's top entry, not .debug_aranges, which leaves out whatever clang compiled.
// Several units may claim one inline function; the linker kept the first one's, as the map does.
static void index_units(struct lines *lines) {
    Dwarf_Debug dwarf = lines->info->dwarf;
    while (next_unit(dwarf)) {
        struct unit unit = {0};
        if (dwarf_siblingof_b(dwarf, NULL, true, &unit.root, NULL) != DW_DLV_OK)
            continue;
        struct die_ranges ranges = {
            .info = lines->info,
            .base = die_ranges_base(unit.root),
            .map = &lines->map,
            .value = lines->units->len,
        };
        if (die_ranges_add(&ranges, unit.root))
            g_array_append_val(lines->units, unit);
        else
            dwarf_dealloc_die(unit.root);
    }
    range_map_seal(&lines->map);
}

struct lines *lines_read(struct elf_file *file) {
    struct lines *lines = g_new0(struct lines, 1);
    lines->units = g_array_new(FALSE, FALSE, sizeof(struct unit));
    lines->paths = g_string_chunk_new(4096);
    lines->info = debug_info_open(file);
    if (lines->info)
        index_units(lines);
    return lines;
}

void lines_free(struct lines *lines) {
    if (!lines)
        return;
    for (guint i = 0; i < lines->units->len; i++) {
        struct unit *unit = &g_array_index(lines->units, struct unit, i);
        inlines_free(unit->inlines);
        line_table_free(unit->table);
        dwarf_dealloc_die(unit->root);
    }
    g_array_unref(lines->units);
    range_map_clear(&lines->map);
    g_string_chunk_free(lines->paths);
    debug_info_close(lines->info);
    g_free(lines);
}

// Makes `position` the answer so far, unless it is unknown. True where it is the user's own line.
static bool consider(const struct unit *unit, struct position position, struct symbol_line *line) {
    const struct source_file *file = line_table_file(unit->table, position.file);
    if (!file || position.line == 0)
        return false;
    *line = (struct symbol_line){file->path, position.line};
    return !file->system;
}

bool lines_find(struct lines *lines, uint64_t address, struct symbol_line *line) {
    uint32_t index;
    if (!range_map_find(&lines->map, address, &index))
        return false;
    struct unit *unit = &g_array_index(lines->units, struct unit, index);
    if (!unit->table)
        unit->table = line_table_read(lines->info, unit->root, lines->paths);
    struct position position;
    if (!line_table_find(unit->table, address, &position))
        return false;

    struct symbol_line found = {0};
    if (!consider(unit, position, &found)) {
        if (!unit->inlines)
            unit->inlines = inlines_read(lines->info, unit->root);
        const struct inlined_call *call = inlines_find(unit->inlines, address);
        while (call && !consider(unit, call->site, &found))
            call = inlines_caller(unit->inlines, call);
    }
    if (!found.path)
        return false;
    *line = found;
    return true;
}
