#include "convert/timeline/pool.h"

enum { OBJECTS_PER_SLAB = 512 };

void pool_add_slab(struct pool *pool) {
    pool->next = g_malloc_n(OBJECTS_PER_SLAB, pool->object_size);
    pool->end = pool->next + OBJECTS_PER_SLAB * pool->object_size;
    pool->slabs = g_slist_prepend(pool->slabs, pool->next);
}

void pool_clear(struct pool *pool) {
    g_slist_free_full(pool->slabs, g_free);
    *pool = (struct pool){.object_size = pool->object_size};
}
