// `hairline stats`: chooses the tables and their rendering.
#include "convert/command.h"
#include "convert/error.h"
#include "convert/stats/stats.h"

static const char *table_names, *format_name = "text", *top;
static struct stats_request request;

static bool choose_tables(GError **error) {
    g_auto(GStrv) names = g_strsplit_set(table_names, ", ", -1);
    for (char **name = names; *name; name++)
        if (**name && !stats_request_table(&request, g_strdelimit(*name, "-", '_'), error))
            return false;
    return request.tables || stats_request_table(&request, table_names, error);
}

static bool choose_row_limit(GError **error) {
    guint64 limit = UINT_MAX;
    if (g_ascii_strcasecmp(top, "all") != 0 &&
        !g_ascii_string_to_unsigned(top, 10, 1, UINT_MAX, &limit, NULL))
        return FAIL(error, "--top: '%s' is not a number of rows; write one like 20, or all", top);
    request.most_rows = limit;
    return true;
}

static bool prepare(GError **error) {
    g_autofree char *format = g_strstrip(g_strdup(format_name));
    return stats_request_format(&request, format, error) &&
           (!table_names || choose_tables(error)) && (!top || choose_row_limit(error));
}

static bool run(struct trace *trace, const char *path, const struct selection *selection,
                G_GNUC_UNUSED GError **error) {
    request.trace_name = path;
    stats_write(trace, selection, &request, stdout);
    return true;
}

static void list_tables(void) {
    puts("\nTables:");
    stats_list_tables(stdout);
}

const struct command stats_command = {
    .name = "stats",
    .purpose = "Says where a traced program's time went.",
    .options = {{"table", 0, "NAME", "show this table in full, or several: locks,sites",
                 &table_names},
                {"format", 'f', "FORMAT", "text (the default), json or csv", &format_name},
                {"top", 0, "N", "show the first N rows of each table, or all", &top}},
    .print_more_help = list_tables,
    .prepare = prepare,
    .run = run,
};
