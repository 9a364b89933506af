// The renderings of tables. Each writes the first `most_rows` rows of each table, one at a time.
#pragma once

#include "convert/stats/study.h"

#include <stdio.h>

void render_json(const struct table *tables, size_t count, unsigned most_rows, FILE *out);
void render_csv(const struct table *tables, size_t count, unsigned most_rows, FILE *out);
void render_text(const struct table *tables, size_t count, unsigned most_rows, FILE *out);

// The parts of a text: a table's title, and some of its items under their columns' headings.
void render_text_title(const struct table *table, unsigned shown, FILE *out);
void render_text_rows(const struct table *table, const GPtrArray *items, FILE *out);
// Of the `messages` table, with ranks grouped so as to fit.
void render_matrix(const struct table *messages, FILE *out);

// About one screen of what matters most. `study` holds every analysis.
void render_overview(const struct study *study, const char *trace_name, unsigned most_rows,
                     FILE *out);
