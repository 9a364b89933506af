// The `sites` table: calls and time of each place in the source that calls a traced function.
#include "convert/stats/analyses.h"
#include "convert/stats/calls.h"
#include "convert/timeline/places.h"

#include <string.h>

struct line_calls {
    const struct function *function;
    const struct source *source;
    struct call_sums sums;
};

static guint hash_line(const void *item) {
    const struct line_calls *line = item;
    return g_str_hash(line->source->text) + line->function->index;
}

static gboolean is_same_line(const void *item, const void *other) {
    const struct line_calls *a = item, *b = other;
    return a->function == b->function && strcmp(a->source->text, b->source->text) == 0 &&
           g_strcmp0(a->source->path, b->source->path) == 0;
}

// Inlining and unrolling give one line several addresses, which users think of as one site.
static void finish(G_GNUC_UNUSED void *state, struct study *study, GPtrArray *items) {
    const GPtrArray *sites = study_items(study, &calls_analysis);
    struct line_calls *lines = STUDY_NEW(study, struct line_calls, sites->len);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_line, is_same_line);
    for (unsigned i = 0; i < sites->len; i++) {
        const struct site_calls *site = sites->pdata[i];
        lines[i].function = site->site->function;
        lines[i].source = place_source(study->trace, site->site->place);
        struct line_calls *line = g_hash_table_lookup(known, &lines[i]);
        if (!line) {
            line = &lines[i];
            g_hash_table_add(known, line);
            g_ptr_array_add(items, line);
        }
        call_sums_add(&line->sums, &site->sums);
    }
}

static int compare(const void *item, const void *other) {
    const struct line_calls *a = item, *b = other;
    return call_sums_compare(&a->sums, &b->sums) ?: strcmp(a->source->text, b->source->text);
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct line_calls *line = item;
    return (struct row){{
        cell_text(line->function->name),
        cell_number(line->sums.calls),
        cell_number(line->sums.total),
        cell_number(line->sums.longest),
        cell_text(line->source->text),
        cell_text(line->source->function),
        cell_text(line->source->path),
        cell_number_if(line->source->path, line->source->line),
    }};
}

const struct analysis sites_analysis = {
    .table = {.name = "sites",
              .title = "where the calls are made",
              .columns = {{"function", COLUMN_TEXT, IN_TEXT},
                          {"calls", COLUMN_COUNT, IN_TEXT},
                          {"total_ns", COLUMN_TIME, IN_TEXT},
                          {"max_ns", COLUMN_TIME, IN_TEXT},
                          {"site", COLUMN_TEXT, IN_TEXT},
                          {"caller", COLUMN_TEXT, NOT_IN_TEXT},
                          {"path", COLUMN_TEXT, NOT_IN_TEXT},
                          {"line", COLUMN_ID, NOT_IN_TEXT}},
              .describe = describe,
              .compare = compare},
    .needs = {&calls_analysis},
    .finish = finish,
};
