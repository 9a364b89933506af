// The way in to the analyses: runs those that a request needs, and renders their tables.
#pragma once

#include "convert/timeline/events.h"

#include <stdio.h>

enum stats_format { STATS_TEXT, STATS_JSON, STATS_CSV, STATS_FORMAT_COUNT };

// All zeros asks for the overview.
struct stats_request {
    enum stats_format format;
    uint64_t tables;        // as stats_request_table sets it; 0 for all
    unsigned most_rows;     // of each table; 0 for as many as suit the format
    const char *trace_name; // for the overview's first line, or NULL
};

// Names may be in any letter case.
bool stats_request_table(struct stats_request *request, const char *name, GError **error);
bool stats_request_format(struct stats_request *request, const char *name, GError **error);
void stats_list_tables(FILE *out);

// The caller checks `out` for errors.
void stats_write(struct trace *trace, const struct selection *selection,
                 const struct stats_request *request, FILE *out);
