#include "convert/stats/sparse.h"

static guint hash_entry(const void *entry) {
    return sparse_hash(*(const uint64_t *)entry);
}

struct sparse *sparse_new(struct study *study, size_t entry_size) {
    struct sparse *sparse = STUDY_NEW(study, struct sparse, 1);
    sparse->entry_size = entry_size;
    sparse->entries = g_hash_table_new_full(hash_entry, g_int64_equal, g_free, NULL);
    study_keep(study, sparse->entries, (GDestroyNotify)g_hash_table_unref);
    return sparse;
}

void *sparse_find_or_add(struct sparse *sparse, uint64_t key) {
    uint64_t *entry = g_hash_table_lookup(sparse->entries, &key);
    if (!entry) {
        entry = g_malloc0(sparse->entry_size);
        *entry = key;
        g_hash_table_add(sparse->entries, entry);
    }
    return entry;
}

void sparse_list(const struct sparse *sparse, GPtrArray *entries) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sparse->entries);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);)
        g_ptr_array_add(entries, entry);
}
