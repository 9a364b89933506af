// Renders tables for a terminal: aligned columns in human units.
#include "convert/stats/analyses.h"
#include "convert/stats/render.h"
#include "convert/text.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_TEXT = 60 };

// A width of 0 leaves the column out.
struct layout {
    unsigned widths[MOST_COLUMNS];
};

static char *format_text(const char *text) {
    g_autofree char *printable = text_printable(text);
    GString *shortened = g_string_new(printable);
    text_shorten(shortened, WIDEST_TEXT);
    return g_string_free(shortened, FALSE);
}

static char *format_cell(enum column_type type, const struct cell *cell) {
    if (!cell->present)
        return g_strdup("-");
    switch (type) {
    case COLUMN_TEXT:
        return format_text(cell->text);
    case COLUMN_FLAG:
        return g_strdup(cell->number ? "yes" : "no");
    case COLUMN_COUNT:
        return g_strdup(text_of_count(cell->number).text);
    case COLUMN_BYTES:
        return g_strdup(text_of_bytes(cell->number).text);
    case COLUMN_TIME:
        return g_strdup(text_of_time(cell->number).text);
    case COLUMN_BANDWIDTH:
        return g_strconcat(text_of_bytes(cell->number).text, "/s", NULL);
    case COLUMN_PERCENT:
        return g_strdup_printf("%" PRIu64 "%%", cell->number);
    default:
        return g_strdup_printf("%" PRIu64, cell->number);
    }
}

// The cells carry their units, so the heading drops its own.
static char *heading_of(const struct column *column) {
    if (column->type == COLUMN_BANDWIDTH)
        return g_strdup("bandwidth");
    size_t length = strlen(column->name) - (column->type == COLUMN_TIME ? strlen("_ns") : 0);
    return g_strdelimit(g_strndup(column->name, length), "_", ' ');
}

static bool is_worth_a_column(const struct column *column, const struct cell *cell) {
    return cell->present &&
           (column->use == IN_TEXT || (column->use == IN_TEXT_UNLESS_ZERO && cell->number));
}

static struct layout lay_out(const struct table *table, const GPtrArray *items) {
    const struct column *columns = table->kind->columns;
    struct layout layout = {0};
    for (unsigned item = 0; item < items->len; item++) {
        struct row row = table->kind->describe(table->trace, items->pdata[item]);
        for (unsigned i = 0; columns[i].name; i++) {
            if (!is_worth_a_column(&columns[i], &row.cells[i]))
                continue;
            g_autofree char *heading = heading_of(&columns[i]);
            g_autofree char *text = format_cell(columns[i].type, &row.cells[i]);
            unsigned width = MAX(text_width(text), strlen(heading));
            layout.widths[i] = MAX(layout.widths[i], width);
        }
        row_clear(&row);
    }
    return layout;
}

// Without a row, writes the headings.
static void write_line(const struct column *columns, const struct layout *layout,
                       const struct row *row, FILE *out) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; columns[i].name; i++) {
        if (!layout->widths[i])
            continue;
        g_autofree char *text =
            row ? format_cell(columns[i].type, &row->cells[i]) : heading_of(&columns[i]);
        int padding = MAX((int)layout->widths[i] - (int)text_width(text), 0);
        int before = columns[i].type == COLUMN_TEXT ? 0 : padding;
        g_string_append_printf(line, "  %*s%s%*s", before, "", text, padding - before, "");
    }
    (void)fprintf(out, "%s\n", g_strchomp(line->str));
}

void render_text_rows(const struct table *table, const GPtrArray *items, FILE *out) {
    struct layout layout = lay_out(table, items);
    write_line(table->kind->columns, &layout, NULL, out);
    for (unsigned i = 0; i < items->len && !ferror(out); i++) {
        struct row row = table->kind->describe(table->trace, items->pdata[i]);
        write_line(table->kind->columns, &layout, &row, out);
        row_clear(&row);
    }
}

void render_text_title(const struct table *table, unsigned shown, FILE *out) {
    (void)fprintf(out, "%s: %s", table->kind->name, table->kind->title);
    if (shown < table->items->len)
        (void)fprintf(out, " (%s of %s)", text_of_count(shown).text,
                      text_of_count(table->items->len).text);
    (void)fputc('\n', out);
}

// For the `run` table, whose one row is too wide for a line.
static void write_as_list(const struct table *table, FILE *out) {
    const struct column *columns = table->kind->columns;
    struct row row = table->kind->describe(table->trace, table->items->pdata[0]);
    for (unsigned i = 0; columns[i].name; i++) {
        g_autofree char *heading = heading_of(&columns[i]);
        g_autofree char *text = format_cell(columns[i].type, &row.cells[i]);
        (void)fprintf(out, "  %-20s%s\n", heading, text);
    }
    row_clear(&row);
}

static void write_table(const struct table *table, unsigned most_rows, FILE *out) {
    g_autoptr(GPtrArray) items = table_top(table, most_rows);
    if (items->len > 0 && table->kind == &messages_analysis.table) {
        render_matrix(table, out);
        (void)fputc('\n', out);
    }
    render_text_title(table, items->len, out);
    if (items->len == 0)
        (void)fputs("  none\n", out);
    else if (table->kind == &run_analysis.table)
        write_as_list(table, out);
    else
        render_text_rows(table, items, out);
    if (items->len < table->items->len)
        (void)fputs("  (--top all shows every row)\n", out);
}

void render_text(const struct table *tables, size_t count, unsigned most_rows, FILE *out) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            (void)fputc('\n', out);
        write_table(&tables[i], most_rows, out);
    }
}
