#include "convert/timeline/groups.h"

#include "litl/checksum.h"

enum { FIRST, COUNT, STRIDE, RANGE_NUMBERS };

static unsigned hash_group(const void *key) {
    const struct group *group = key;
    return (unsigned)litl_checksum(group->ranks, group->size * sizeof *group->ranks);
}

static gboolean equal_groups(const void *left, const void *right) {
    const struct group *a = left, *b = right;
    return a->size == b->size && memcmp(a->ranks, b->ranks, a->size * sizeof *a->ranks) == 0;
}

void groups_init(struct groups *groups, struct trace *trace) {
    *groups = (struct groups){
        .trace = trace,
        .by_members = g_hash_table_new(hash_group, equal_groups),
        .by_recipe =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .allowance = 8 * store_allowance(trace),
    };
}

void groups_clear(struct groups *groups) {
    g_hash_table_unref(groups->by_members);
    g_hash_table_unref(groups->by_recipe);
}

// Takes over `ranks`.
static struct group *intern(struct groups *groups, int *ranks, unsigned size) {
    struct group *group = g_hash_table_lookup(groups->by_members, &(struct group){size, ranks});
    if (group) {
        g_free(ranks);
        return group;
    }
    group = STORE_NEW(groups->trace, struct group);
    *group = (struct group){size, ranks};
    g_ptr_array_add(groups->trace->store->owned, ranks);
    g_hash_table_add(groups->by_members, group);
    return group;
}

// Without a basis, a member is its own rank.
static int rank_at(struct group_basis basis, uint64_t position) {
    if (!basis.first)
        return (int)position;
    if (position < basis.first->size)
        return basis.first->ranks[position];
    position -= basis.first->size;
    return basis.second && position < basis.second->size ? basis.second->ranks[position] : NO_RANK;
}

static struct group *spell_out(struct groups *groups, struct group_basis basis,
                               struct group_ranges ranges, unsigned size) {
    if (size > groups->allowance)
        return NULL;
    groups->allowance -= size;
    int *ranks = g_new(int, size), *next = ranks;
    for (const uint64_t *range = ranges.next; range < ranges.end; range += RANGE_NUMBERS)
        for (uint64_t i = 0; i < range[COUNT]; i++)
            *next++ = (int64_t)range[FIRST] < 0 ? NO_RANK
                                                : rank_at(basis, range[FIRST] + i * range[STRIDE]);
    return intern(groups, ranks, size);
}

struct group *groups_take(struct groups *groups, struct group_basis basis,
                          struct group_ranges *ranges, uint64_t size) {
    if (size == 0 || size > LITL_MAX_RANKS)
        return NULL;
    struct group_ranges own = {ranges->next, ranges->next};
    for (uint64_t left = size; left > 0; own.end += RANGE_NUMBERS) {
        if (ranges->end - own.end < RANGE_NUMBERS || own.end[COUNT] > left)
            return NULL;
        left -= own.end[COUNT];
    }
    ranges->next = own.end;

    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (void *)&basis, sizeof basis);
    g_byte_array_append(bytes, (const void *)own.next, (own.end - own.next) * sizeof *own.next);
    g_autoptr(GBytes) recipe = g_byte_array_free_to_bytes(bytes);
    struct group *group = g_hash_table_lookup(groups->by_recipe, recipe);
    if (!group && (group = spell_out(groups, basis, own, (unsigned)size)))
        g_hash_table_insert(groups->by_recipe, g_steal_pointer(&recipe), group);
    return group;
}

struct group *groups_run(struct groups *groups, int first, uint64_t size) {
    uint64_t range[RANGE_NUMBERS] = {(uint64_t)first, size, 1};
    return groups_take(groups, (struct group_basis){0},
                       &(struct group_ranges){range, range + RANGE_NUMBERS}, size);
}
