// Hands out objects of one size faster than malloc, and frees them all at once.
#pragma once

#include <glib.h>

struct pool {
    size_t object_size;
    void *given_back; // a list through the objects' first words
    char *next, *end;
    GSList *slabs;
};

#define POOL_OF(type) ((struct pool){.object_size = sizeof(type)})

void pool_add_slab(struct pool *pool);
void pool_clear(struct pool *pool);

// The object is not cleared.
static inline void *pool_take(struct pool *pool) {
    void *object = pool->given_back;
    if (object) {
        memcpy(&pool->given_back, object, sizeof object);
        return object;
    }
    if (pool->next == pool->end)
        pool_add_slab(pool);
    object = pool->next;
    pool->next += pool->object_size;
    return object;
}

static inline void pool_give_back(struct pool *pool, void *object) {
    memcpy(object, &pool->given_back, sizeof object);
    pool->given_back = object;
}
