#include "symbols/range_map.h"

struct range {
    uint64_t start, end;
    uint32_t value, rank;
};

static struct range *at(const GArray *ranges, guint index) {
    return &g_array_index(ranges, struct range, index);
}

static GArray *new_ranges(void) {
    return g_array_new(FALSE, FALSE, sizeof(struct range));
}

void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value,
                   uint32_t rank) {
    if (start >= end)
        return;
    if (!map->ranges)
        map->ranges = new_ranges();
    struct range range = {start, end, value, rank};
    g_array_append_val(map->ranges, range);
}

static int outer_first(const void *left, const void *right) {
    const struct range *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

static void emit(GArray *flat, struct range piece) {
    struct range *last = flat->len ? at(flat, flat->len - 1) : NULL;
    if (last && last->end == piece.start && last->value == piece.value)
        last->end = piece.end;
    else
        g_array_append_val(flat, piece);
}

// Shares [from, to) out among the open ranges, of which the last is the strongest.
static void advance(GArray *flat, GArray *open, uint64_t from, uint64_t to) {
    while (open->len && from < to) {
        const struct range *top = at(open, open->len - 1);
        uint64_t end = MIN(top->end, to);
        if (from < end) {
            emit(flat, (struct range){from, end, top->value, 0});
            from = end;
        }
        if (top->end <= from)
            g_array_set_size(open, open->len - 1);
    }
}

static void open_range(GArray *open, const struct range *range) {
    guint place = open->len;
    while (place && at(open, place - 1)->rank > range->rank)
        place--;
    const struct range *below = place ? at(open, place - 1) : NULL;
    if (!below || below->rank != range->rank || outer_first(below, range) != 0)
        g_array_insert_vals(open, place, range, 1);
}

void range_map_seal(struct range_map *map) {
    if (!map->ranges)
        return;
    g_array_sort(map->ranges, outer_first); // stable, so equal ranges keep their order
    GArray *flat = new_ranges(), *open = new_ranges();
    uint64_t done = 0;
    for (guint i = 0; i < map->ranges->len; i++) {
        const struct range *range = at(map->ranges, i);
        advance(flat, open, done, range->start);
        done = range->start;
        open_range(open, range);
    }
    advance(flat, open, done, UINT64_MAX);
    g_array_unref(open);
    g_array_unref(map->ranges);
    map->ranges = flat;
}

bool range_map_find(const struct range_map *map, uint64_t address, uint32_t *value) {
    guint low = 0, high = map->ranges ? map->ranges->len : 0;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const struct range *range = at(map->ranges, middle);
        if (address < range->start) {
            high = middle;
        } else if (address >= range->end) {
            low = middle + 1;
        } else {
            *value = range->value;
            return true;
        }
    }
    return false;
}

void range_map_clear(struct range_map *map) {
    if (map->ranges)
        g_array_unref(map->ranges);
    map->ranges = NULL;
}
