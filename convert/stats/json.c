// Renders tables as one JSON object, with an array of row objects for each.
#include "convert/stats/render.h"
#include "convert/text.h"

#include <jansson.h>

static int append_dumped(const char *bytes, size_t size, void *line) {
    g_string_append_len(line, bytes, (gssize)size);
    return 0;
}

static void append_string(GString *line, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string_nocheck(valid);
    json_dump_callback(string, append_dumped, line, JSON_ENCODE_ANY);
    json_decref(string);
}

static void append_cell(GString *line, enum column_type type, const struct cell *cell) {
    if (!cell->present)
        g_string_append(line, "null");
    else if (type == COLUMN_TEXT)
        append_string(line, cell->text);
    else if (type == COLUMN_FLAG)
        g_string_append(line, cell->number ? "true" : "false");
    else
        text_append_number(line, cell->number);
}

static void append_row(GString *line, const struct table *table, const void *item) {
    const struct column *columns = table->kind->columns;
    struct row row = table->kind->describe(table->trace, item);
    for (unsigned i = 0; columns[i].name; i++) {
        g_string_append(line, i ? ", \"" : "    {\"");
        g_string_append(line, columns[i].name);
        g_string_append(line, "\": ");
        append_cell(line, columns[i].type, &row.cells[i]);
    }
    g_string_append_c(line, '}');
    row_clear(&row);
}

static void write_rows(const struct table *table, unsigned most_rows, FILE *out) {
    g_autoptr(GPtrArray) items = table_top(table, most_rows);
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < items->len && !ferror(out); i++) {
        g_string_assign(line, "\n");
        append_row(line, table, items->pdata[i]);
        g_string_append(line, i + 1 < items->len ? "," : "\n  ");
        (void)fputs(line->str, out);
    }
}

void render_json(const struct table *tables, size_t count, unsigned most_rows, FILE *out) {
    (void)fputs("{\n", out);
    for (size_t i = 0; i < count; i++) {
        (void)fprintf(out, "  \"%s\": [", tables[i].kind->name);
        write_rows(&tables[i], most_rows, out);
        (void)fputs(i + 1 < count ? "],\n" : "]\n", out);
    }
    (void)fputs("}\n", out);
}
