// Renders the `messages` table as a matrix: in figures for a few ranks, and in shades for more.
#include "convert/stats/render.h"
#include "convert/stats/traffic.h"
#include "convert/text.h"

#include <string.h>

enum { MOST_WITH_FIGURES = 8, MOST_BLOCKS = 16, FIGURE_WIDTH = 10, SHADE_WIDTH = 4 };
enum { LABELS_EVERY = 4 };

static const char shades[] = ".:+*#";

struct matrix {
    unsigned ranks, block_size, blocks;
    struct traffic cells[MOST_BLOCKS][MOST_BLOCKS];
    uint64_t most_bytes;
};

static void fill(struct matrix *matrix, const struct table *messages) {
    matrix->ranks = messages->trace->ranks->len;
    matrix->block_size = MAX((matrix->ranks + MOST_BLOCKS - 1) / MOST_BLOCKS, 1);
    matrix->blocks = (matrix->ranks + matrix->block_size - 1) / matrix->block_size;
    for (unsigned i = 0; i < messages->items->len; i++) {
        const struct pair_traffic *pair = messages->items->pdata[i];
        if (pair->from == NO_RANK || pair->to == NO_RANK)
            continue;
        struct traffic *cell =
            &matrix->cells[pair->from / matrix->block_size][pair->to / matrix->block_size];
        cell->count += pair->traffic.count;
        cell->bytes += pair->traffic.bytes;
        matrix->most_bytes = MAX(matrix->most_bytes, cell->bytes);
    }
}

static struct phrase label_of(const struct matrix *matrix, unsigned block) {
    unsigned first = block * matrix->block_size;
    unsigned last = MIN(first + matrix->block_size, matrix->ranks) - 1;
    struct phrase label;
    g_snprintf(label.text, sizeof label.text, last > first ? "%u-%u" : "%u", first, last);
    return label;
}

static void write_figures(const struct matrix *matrix, FILE *out) {
    (void)fputs("\n   ", out);
    for (unsigned to = 0; to < matrix->blocks; to++)
        (void)fprintf(out, "%*u", FIGURE_WIDTH, to);
    for (unsigned from = 0; from < matrix->blocks; from++) {
        (void)fprintf(out, "\n  %u", from);
        for (unsigned to = 0; to < matrix->blocks; to++) {
            const struct traffic *cell = &matrix->cells[from][to];
            (void)fprintf(out, "%*s", FIGURE_WIDTH,
                          cell->count ? text_of_bytes(cell->bytes).text : "-");
        }
    }
    (void)fputc('\n', out);
}

// Each shade stands for a quarter of the next.
static char shade_of(const struct matrix *matrix, const struct traffic *cell) {
    if (!cell->count)
        return ' ';
    size_t shade = strlen(shades) - 1;
    for (uint64_t limit = matrix->most_bytes / 4; shade > 0 && cell->bytes <= limit; limit /= 4)
        shade--;
    return shades[shade];
}

static void write_shades(const struct matrix *matrix, FILE *out) {
    int margin = (int)strlen(label_of(matrix, matrix->blocks - 1).text);
    margin = MAX(margin, (int)strlen(label_of(matrix, matrix->blocks - 2).text));
    (void)fprintf(out, "\n  (# is up to %s, and each of * + : . a quarter of the one before)\n",
                  text_of_bytes(matrix->most_bytes).text);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %*s  ", margin, "");
    for (unsigned to = 0; to < matrix->blocks; to += LABELS_EVERY)
        g_string_append_printf(line, "%-*u", LABELS_EVERY * SHADE_WIDTH, to * matrix->block_size);
    (void)fprintf(out, "%s\n", g_strchomp(line->str));
    for (unsigned from = 0; from < matrix->blocks; from++) {
        g_string_printf(line, "  %*s |", margin, label_of(matrix, from).text);
        for (unsigned to = 0; to < matrix->blocks; to++)
            for (unsigned i = 0; i < SHADE_WIDTH; i++)
                g_string_append_c(line, shade_of(matrix, &matrix->cells[from][to]));
        (void)fprintf(out, "%s|\n", line->str);
    }
}

void render_matrix(const struct table *messages, FILE *out) {
    struct matrix matrix = {0};
    fill(&matrix, messages);
    (void)fputs("messages: bytes from the row's rank to the column's", out);
    if (matrix.ranks <= MOST_WITH_FIGURES)
        write_figures(&matrix, out);
    else
        write_shades(&matrix, out);
}
