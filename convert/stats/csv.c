// Renders tables as CSV. Of several, each follows a line with its name.
#include "convert/stats/render.h"
#include "convert/text.h"

#include <string.h>

static void append_text(GString *line, const char *text) {
    bool quoted = strpbrk(text, ",;\"\t\r\n");
    if (quoted)
        g_string_append_c(line, '"');
    // A spreadsheet would run such a name as a formula.
    if (*text && strchr("=+-@\t\r", *text))
        g_string_append_c(line, '\'');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(line, '"');
        g_string_append_c(line, *text);
    }
    if (quoted)
        g_string_append_c(line, '"');
}

static void append_row(GString *line, const struct table *table, const void *item) {
    const struct column *columns = table->kind->columns;
    struct row row = table->kind->describe(table->trace, item);
    for (unsigned i = 0; columns[i].name; i++) {
        const struct cell *cell = &row.cells[i];
        if (cell->present && columns[i].type == COLUMN_TEXT)
            append_text(line, cell->text);
        else if (cell->present && columns[i].type == COLUMN_FLAG)
            g_string_append(line, cell->number ? "true" : "false");
        else if (cell->present)
            text_append_number(line, cell->number);
        g_string_append_c(line, columns[i + 1].name ? ',' : '\n');
    }
    row_clear(&row);
}

static void write_table(const struct table *table, unsigned most_rows, FILE *out) {
    for (const struct column *column = table->kind->columns; column->name; column++)
        (void)fprintf(out, "%s%c", column->name, column[1].name ? ',' : '\n');
    g_autoptr(GPtrArray) items = table_top(table, most_rows);
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < items->len && !ferror(out); i++) {
        append_row(g_string_truncate(line, 0), table, items->pdata[i]);
        (void)fputs(line->str, out);
    }
}

void render_csv(const struct table *tables, size_t count, unsigned most_rows, FILE *out) {
    for (size_t i = 0; i < count; i++) {
        if (count > 1)
            (void)fprintf(out, "%s# %s\n", i ? "\n" : "", tables[i].kind->name);
        write_table(&tables[i], most_rows, out);
    }
}
