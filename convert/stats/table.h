// A table: named, typed columns, and rows that turn into cells only when they are rendered.
// So a table of a million rows names and orders only as many as are shown.
#pragma once

#include "convert/timeline/trace.h"

enum { MOST_COLUMNS = 16 };

enum column_type {
    COLUMN_TEXT,
    COLUMN_FLAG,
    COLUMN_ID, // a rank, pid or line
    COLUMN_COUNT,
    COLUMN_BYTES,
    COLUMN_TIME,
    COLUMN_BANDWIDTH,
    COLUMN_PERCENT,
};

// Text has to fit a terminal, so it leaves some columns to the other renderings.
enum column_use { IN_TEXT, IN_TEXT_UNLESS_ZERO, NOT_IN_TEXT };

struct column {
    const char *name;
    enum column_type type;
    enum column_use use;
};

// All zeros is null.
struct cell {
    bool present;
    uint64_t number;
    const char *text;
    char *owned_text;
};

struct row {
    struct cell cells[MOST_COLUMNS];
};

struct table_kind {
    const char *name;
    const char *title;
    struct column columns[MOST_COLUMNS + 1]; // up to the first without a name
    struct row (*describe)(struct trace *trace, const void *item);
    int (*compare)(const void *item, const void *other); // NULL to keep the items' order
    // Picks the items that deserve the overview; NULL for all.
    void (*highlight)(const GPtrArray *items, GPtrArray *picked);
};

struct table {
    const struct table_kind *kind;
    struct trace *trace;
    GPtrArray *items; // one for each row, in no particular order
};

// The first `most` items, in the table's order. The caller frees the array.
GPtrArray *table_top(const struct table *table, unsigned most);
unsigned table_column_count(const struct table *table);
void row_clear(struct row *row);

static inline struct cell cell_number_if(bool present, uint64_t number) {
    return (struct cell){.present = present, .number = number};
}

static inline struct cell cell_number(uint64_t number) {
    return cell_number_if(true, number);
}

static inline struct cell cell_rank(int rank) {
    return cell_number_if(rank != NO_RANK, (uint64_t)rank);
}

static inline struct cell cell_text(const char *text) {
    return (struct cell){.present = text != NULL, .text = text};
}

// The row frees `text`.
static inline struct cell cell_owned_text(char *text) {
    return (struct cell){.present = text != NULL, .text = text, .owned_text = text};
}

// For `compare`: `larger_first(a, b) ?: smaller_first(c, d)`.
static inline int smaller_first(uint64_t number, uint64_t other) {
    return (number > other) - (number < other);
}

static inline int larger_first(uint64_t number, uint64_t other) {
    return -smaller_first(number, other);
}
