#include "convert/stats/table.h"

// Up to here, picking the first rows by insertion beats sorting them all.
enum { MOST_PICKED = 128 };

static int compare_items(const void *item, const void *other, void *data) {
    const struct table_kind *kind = data;
    return kind->compare(*(void *const *)item, *(void *const *)other);
}

static GPtrArray *pick_first(const struct table *table, unsigned most) {
    GPtrArray *top = g_ptr_array_new();
    for (unsigned i = 0; i < table->items->len; i++) {
        void *item = table->items->pdata[i];
        unsigned place = top->len;
        while (place > 0 && table->kind->compare(item, top->pdata[place - 1]) < 0)
            place--;
        if (place < most) {
            g_ptr_array_set_size(top, (int)MIN(top->len, most - 1));
            g_ptr_array_insert(top, (int)place, item);
        }
    }
    return top;
}

GPtrArray *table_top(const struct table *table, unsigned most) {
    if (table->kind->compare && most <= MOST_PICKED)
        return pick_first(table, most);
    GPtrArray *top = g_ptr_array_new();
    g_ptr_array_extend(top, table->items, NULL, NULL);
    if (table->kind->compare)
        g_ptr_array_sort_with_data(top, compare_items, (void *)table->kind);
    g_ptr_array_set_size(top, (int)MIN(top->len, most));
    return top;
}

unsigned table_column_count(const struct table *table) {
    unsigned count = 0;
    while (table->kind->columns[count].name)
        count++;
    return count;
}

void row_clear(struct row *row) {
    for (unsigned i = 0; i < MOST_COLUMNS; i++)
        if (row->cells[i].owned_text)
            g_free(row->cells[i].owned_text);
}
