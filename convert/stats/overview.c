// The default text: what is wrong with the trace or the job, and then where the time went.
#include "convert/stats/analyses.h"
#include "convert/stats/render.h"
#include "convert/stats/run.h"
#include "convert/text.h"

// A section without rows is only named at the end.
static const struct section {
    const struct analysis *analysis;
    unsigned rows;
} sections[] = {
    {&deadlocks_analysis, 8},   {&open_calls_analysis, 8}, {&functions_analysis, 5},
    {&sites_analysis, 4},       {&ranks_analysis, 6},      {&messages_analysis, 1},
    {&one_sided_analysis, 3},   {&files_analysis, 3},      {&locks_analysis, 4},
    {&collectives_analysis, 0}, {&sizes_analysis, 0},
};

static void write_printable(const GString *line, FILE *out) {
    g_autofree char *printable = text_printable(line->str);
    (void)fprintf(out, "%s\n", printable);
}

static void append_size_of_job(GString *line, const struct run_summary *run) {
    if (run->ranks)
        text_append_counted(line, run->ranks, "rank, ", "ranks, ");
    if (run->ranks != run->processes)
        text_append_counted(line, run->processes, "process, ", "processes, ");
    text_append_counted(line, run->threads, "thread, ", "threads, ");
    text_append_counted(line, run->events, "call", "calls");
    g_string_append_printf(line, " in %s", text_of_time(run->duration).text);
}

static void write_headline(const struct run_summary *run, const char *trace_name, FILE *out) {
    g_autoptr(GString) line = g_string_new(run->program ? run->program : "nothing traced");
    if (trace_name)
        g_string_append_printf(line, " (%s)", trace_name);
    g_string_append(line, ": ");
    append_size_of_job(line, run);
    write_printable(line, out);
}

static void write_count(uint64_t count, const char *one, const char *several, FILE *out) {
    if (count)
        (void)fprintf(out, "%s %s\n", text_of_count(count).text, count == 1 ? one : several);
}

static void write_alarms(const struct study *study, FILE *out) {
    const struct trace *trace = study->trace;
    if (trace->lost_events)
        (void)fprintf(out, "INCOMPLETE: %s of the calls could not be recorded.\n",
                      text_of_count(trace->lost_events).text);
    else if (!trace->complete)
        (void)fputs("INCOMPLETE: a part of the trace is missing or damaged.\n", out);
    write_count(study_items(study, &deadlocks_analysis)->len,
                "thread is in a DEADLOCK: it waits for itself.",
                "threads are in a DEADLOCK: they wait for each other.", out);
}

static void write_caveats(const struct run_summary *run, FILE *out) {
    write_count(run->running, "process is still running.", "processes are still running.", out);
    write_count(run->died, "process was killed or crashed.", "processes were killed or crashed.",
                out);
    write_count(run->ranks - run->traced_ranks, "rank has no trace.", "ranks have no trace.", out);
    write_count(run->unmatched_messages, "message lacks its send or its receive.",
                "messages lack their send or their receive.", out);
    if (run->hosts > 1 && run->clock_uncertainty == UINT64_MAX)
        (void)fprintf(out, "The %u hosts' clocks are aligned by their time of day alone.\n",
                      run->hosts);
    else if (run->hosts > 1)
        (void)fprintf(out, "The %u hosts' clocks are aligned to within %s.\n", run->hosts,
                      text_of_time(run->clock_uncertainty).text);
}

static GPtrArray *pick_items(const struct table *table, unsigned most) {
    if (!table->kind->highlight)
        return table_top(table, most);
    g_autoptr(GPtrArray) picked = g_ptr_array_new();
    table->kind->highlight(table->items, picked);
    return table_top(&(struct table){table->kind, table->trace, picked}, most);
}

// Returns whether it showed anything.
static bool write_section(const struct table *table, unsigned rows, FILE *out) {
    g_autoptr(GPtrArray) items = pick_items(table, rows);
    if (items->len == 0)
        return false;
    (void)fputc('\n', out);
    if (table->kind == &messages_analysis.table) {
        render_matrix(table, out);
    } else {
        render_text_title(table, items->len, out);
        render_text_rows(table, items, out);
    }
    return true;
}

void render_overview(const struct study *study, const char *trace_name, unsigned most_rows,
                     FILE *out) {
    const struct run_summary *run = study_items(study, &run_analysis)->pdata[0];
    write_headline(run, trace_name, out);
    write_alarms(study, out);
    write_caveats(run, out);
    g_autoptr(GString) unshown = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        struct table table = study_table(study, sections[i].analysis);
        if (table.items->len && !write_section(&table, most_rows ?: sections[i].rows, out))
            g_string_append_printf(unshown, "%s%s",
                                   unshown->len ? ", " : " Not shown: ", table.kind->name);
    }
    if (run->events)
        (void)fprintf(out, "\n--table NAME shows more of a table.%s%s\n", unshown->str,
                      unshown->len ? "." : "");
}
