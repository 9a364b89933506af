#include "convert/timeline/hash.h"

#include <glib.h>

enum { FIRST_BITS = 10 };

void hash_init(struct hash_table *table) {
    *table = (struct hash_table){g_new0(struct hash_entry *, 1 << FIRST_BITS), 0, FIRST_BITS};
}

void hash_clear(struct hash_table *table) {
    g_free(table->buckets);
}

void hash_visit(const struct hash_table *table, void (*visit)(void *entry, void *state),
                void *state) {
    for (size_t i = 0; i < (size_t)1 << table->bits; i++) {
        struct hash_entry *next;
        for (struct hash_entry *entry = table->buckets[i]; entry; entry = next) {
            next = entry->next;
            visit(entry, state);
        }
    }
}

static void move_entry(void *moved, void *table) {
    struct hash_entry *entry = moved;
    struct hash_entry **bucket = hash_bucket(table, entry->key, entry->scope);
    entry->next = *bucket;
    *bucket = entry;
}

void hash_grow(struct hash_table *table) {
    struct hash_table old = *table;
    table->bits += 2;
    table->buckets = g_new0(struct hash_entry *, (size_t)1 << table->bits);
    hash_visit(&old, move_entry, table);
    hash_clear(&old);
}
