#include "convert/stats/stats.h"

#include "convert/error.h"
#include "convert/stats/analyses.h"
#include "convert/stats/render.h"

static const struct analysis *const analyses[] = {
    &run_analysis,         &deadlocks_analysis, &open_calls_analysis, &functions_analysis,
    &sites_analysis,       &ranks_analysis,     &messages_analysis,   &sizes_analysis,
    &collectives_analysis, &one_sided_analysis, &files_analysis,      &locks_analysis,
};
enum { ANALYSIS_COUNT = G_N_ELEMENTS(analyses) };

static const struct {
    const char *name;
    void (*render)(const struct table *tables, size_t count, unsigned most_rows, FILE *out);
    unsigned most_rows;
} formats[STATS_FORMAT_COUNT] = {
    [STATS_TEXT] = {"text", render_text, 100},
    [STATS_JSON] = {"json", render_json, UINT_MAX},
    [STATS_CSV] = {"csv", render_csv, UINT_MAX},
};

bool stats_request_table(struct stats_request *request, const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < ANALYSIS_COUNT; i++) {
        if (g_ascii_strcasecmp(name, analyses[i]->table.name) == 0) {
            request->tables |= UINT64_C(1) << i;
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", analyses[i]->table.name);
    }
    return FAIL(error, "unknown table '%s'; choose among %s", name, known->str);
}

bool stats_request_format(struct stats_request *request, const char *name, GError **error) {
    for (enum stats_format format = 0; format < STATS_FORMAT_COUNT; format++)
        if (g_ascii_strcasecmp(name, formats[format].name) == 0) {
            request->format = format;
            return true;
        }
    return FAIL(error, "unknown format '%s'; choose text, json or csv", name);
}

void stats_list_tables(FILE *out) {
    for (size_t i = 0; i < ANALYSIS_COUNT; i++)
        (void)fprintf(out, "  %-13s%s\n", analyses[i]->table.name, analyses[i]->table.title);
}

void stats_write(struct trace *trace, const struct selection *selection,
                 const struct stats_request *request, FILE *out) {
    struct study *study = study_new(trace, selection);
    struct table tables[ANALYSIS_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < ANALYSIS_COUNT; i++)
        if (!request->tables || (request->tables >> i & 1)) {
            study_add(study, analyses[i]);
            tables[count++] = study_table(study, analyses[i]);
        }
    study_play(study);
    if (request->format == STATS_TEXT && !request->tables)
        render_overview(study, request->trace_name, request->most_rows, out);
    else
        formats[request->format].render(
            tables, count, request->most_rows ?: formats[request->format].most_rows, out);
    study_free(study);
}
