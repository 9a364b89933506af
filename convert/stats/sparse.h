// Sums kept by a number too wide to index an array, such as a pair of ranks. A small cache in
// front of the hash table answers nearly every look-up, since programs repeat themselves.
#pragma once

#include "convert/stats/study.h"

enum { SPARSE_CACHE_BITS = 12 };

// Each entry is a structure that starts with its uint64_t key.
struct sparse {
    size_t entry_size;
    GHashTable *entries;
    uint64_t *cache[1 << SPARSE_CACHE_BITS];
};

struct sparse *sparse_new(struct study *study, size_t entry_size);
void *sparse_find_or_add(struct sparse *sparse, uint64_t key);
void sparse_list(const struct sparse *sparse, GPtrArray *entries);

static inline uint32_t sparse_hash(uint64_t key) {
    return key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

// A new entry holds zeros after its key. Entries never move.
static inline void *sparse_at(struct sparse *sparse, uint64_t key) {
    uint64_t **slot = &sparse->cache[sparse_hash(key) >> (32 - SPARSE_CACHE_BITS)];
    if (G_UNLIKELY(!*slot || **slot != key))
        *slot = sparse_find_or_add(sparse, key);
    return *slot;
}

// Keys sort by `high`, then by `low`. NO_RANK is allowed, and comes last.
static inline uint64_t sparse_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}
