// A hash table of entries that their owners embed, for look-ups made at every event, where
// GHashTable's callbacks would cost more than the rest of the work. Keys may repeat.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_entry {
    struct hash_entry *next;
    uint64_t key, scope;
};

struct hash_table {
    struct hash_entry **buckets;
    size_t count;
    unsigned bits;
};

void hash_init(struct hash_table *table);
void hash_clear(struct hash_table *table); // the entries stay their owners'
void hash_grow(struct hash_table *table);

// `visit` must neither add nor remove.
void hash_visit(const struct hash_table *table, void (*visit)(void *entry, void *state),
                void *state);

static inline struct hash_entry **hash_bucket(const struct hash_table *table, uint64_t key,
                                              uint64_t scope) {
    // Addresses in one page get neighbouring buckets, which spares an array of locks most misses.
    const uint64_t in_page = 0xfe0;
    uint64_t hash = ((key & ~in_page) + scope * 0xd6e8feb86659fd93U) * 0x9e3779b97f4a7c15U;
    hash += (key & in_page) >> 5 << (64 - table->bits);
    return &table->buckets[hash >> (64 - table->bits)];
}

static inline void *hash_find_from(struct hash_entry *entry, uint64_t key, uint64_t scope) {
    while (entry && (entry->key != key || entry->scope != scope))
        entry = entry->next;
    return entry;
}

static inline void *hash_find(const struct hash_table *table, uint64_t key, uint64_t scope) {
    return hash_find_from(*hash_bucket(table, key, scope), key, scope);
}

static inline void *hash_find_next(const struct hash_entry *entry) {
    return hash_find_from(entry->next, entry->key, entry->scope);
}

static inline void hash_add(struct hash_table *table, struct hash_entry *entry, uint64_t key,
                            uint64_t scope) {
    if (table->count++ >> (table->bits - 1))
        hash_grow(table);
    struct hash_entry **bucket = hash_bucket(table, key, scope);
    *entry = (struct hash_entry){*bucket, key, scope};
    *bucket = entry;
}

// In a small table, an entry whose key will probably come back is cheaper kept than removed.
static inline bool hash_is_small(const struct hash_table *table) {
    enum { FEW = 256 };
    return table->count <= FEW;
}

static inline void hash_remove(struct hash_table *table, struct hash_entry *entry) {
    struct hash_entry **link = hash_bucket(table, entry->key, entry->scope);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}
