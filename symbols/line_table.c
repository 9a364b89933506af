#include "symbols/line_table.h"

#include "symbols/range_map.h"

#include <string.h>

struct line_table {
    GArray *files;
    uint32_t first_file; // numbering starts at 1 before DWARF 5
    GArray *positions;
    struct range_map map; // to indices in `positions`
};

static bool is_system(const char *path) {
    return g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/lib/") ||
           g_str_has_prefix(path, "/usr/lib64/") || strstr(path, "/include/c++/");
}

// Without "..", a header has one spelling in every unit, and clang's /usr/bin/../lib is /usr/lib.
static struct source_file source_file(const char *recorded, GStringChunk *paths) {
    char *tidy = g_path_is_absolute(recorded) ? g_canonicalize_filename(recorded, "/") : NULL;
    const char *path = g_string_chunk_insert_const(paths, tidy ?: recorded);
    g_free(tidy);
    return (struct source_file){path, is_system(path)};
}

static void read_files(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die root,
                       GStringChunk *paths) {
    char **names;
    Dwarf_Signed count;
    if (dwarf_srcfiles(root, &names, &count, NULL) != DW_DLV_OK)
        return;
    for (Dwarf_Signed i = 0; i < count; i++) {
        struct source_file file = source_file(names[i], paths);
        g_array_append_val(table->files, file);
        dwarf_dealloc(dwarf, names[i], DW_DLA_STRING);
    }
    dwarf_dealloc(dwarf, names, DW_DLA_LIST);
}

static void add_row(struct line_table *table, Dwarf_Line row, uint64_t start, uint64_t end) {
    Dwarf_Unsigned file, line;
    if (dwarf_line_srcfileno(row, &file, NULL) != DW_DLV_OK ||
        dwarf_lineno(row, &line, NULL) != DW_DLV_OK)
        return;
    struct position position = {(uint32_t)file, (uint32_t)line};
    GArray *positions = table->positions;
    const struct position *last =
        positions->len ? &g_array_index(positions, struct position, positions->len - 1) : NULL;
    if (!last || last->file != position.file || last->line != position.line)
        g_array_append_val(positions, position);
    range_map_add(&table->map, start, end, positions->len - 1, 0);
}

// A row holds up to the next row of its sequence, so the last of several at one address counts.
static void read_rows(struct line_table *table, Dwarf_Line_Context context, uint64_t code_start) {
    Dwarf_Line *rows;
    Dwarf_Signed count;
    if (dwarf_srclines_from_linecontext(context, &rows, &count, NULL) != DW_DLV_OK)
        return;
    bool in_sequence = false, kept = false;
    Dwarf_Addr previous = 0;
    for (Dwarf_Signed i = 0; i < count; i++) {
        Dwarf_Addr address;
        Dwarf_Bool ends;
        if (dwarf_lineaddr(rows[i], &address, NULL) != DW_DLV_OK ||
            dwarf_lineendsequence(rows[i], &ends, NULL) != DW_DLV_OK)
            return;
        if (!in_sequence)
            kept = address >= code_start;
        else if (kept && previous < address)
            add_row(table, rows[i - 1], previous, address);
        previous = address;
        in_sequence = !ends;
    }
}

struct line_table *line_table_read(const struct debug_info *info, Dwarf_Die root,
                                   GStringChunk *paths) {
    struct line_table *table = g_new0(struct line_table, 1);
    table->files = g_array_new(FALSE, FALSE, sizeof(struct source_file));
    table->positions = g_array_new(FALSE, FALSE, sizeof(struct position));
    Dwarf_Unsigned version;
    Dwarf_Small levels;
    Dwarf_Line_Context context;
    if (dwarf_srclines_b(root, &version, &levels, &context, NULL) != DW_DLV_OK)
        return table;
    table->first_file = version >= 5 ? 0 : 1;
    read_rows(table, context, info->code_start);
    dwarf_srclines_dealloc_b(context);
    range_map_seal(&table->map);
    read_files(table, info->dwarf, root, paths);
    return table;
}

void line_table_free(struct line_table *table) {
    if (!table)
        return;
    g_array_unref(table->files);
    g_array_unref(table->positions);
    range_map_clear(&table->map);
    g_free(table);
}

bool line_table_find(const struct line_table *table, uint64_t address, struct position *position) {
    uint32_t index;
    if (!range_map_find(&table->map, address, &index))
        return false;
    *position = g_array_index(table->positions, struct position, index);
    return true;
}

const struct source_file *line_table_file(const struct line_table *table, uint32_t number) {
    if (number < table->first_file || number - table->first_file >= table->files->len)
        return NULL;
    return &g_array_index(table->files, struct source_file, number - table->first_file);
}
