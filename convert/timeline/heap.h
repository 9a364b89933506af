// A binary heap: the item with the least key is `slots[0]`. All zeros is an empty heap.
#pragma once

#include <glib.h>
#include <stdint.h>

struct heap_slot {
    uint64_t key;
    void *item;
};

struct heap {
    struct heap_slot *slots;
    unsigned count, capacity;
};

void heap_push(struct heap *heap, uint64_t key, void *item);
void *heap_pop(struct heap *heap);
void heap_clear(struct heap *heap);

// Puts `slot` in the place of the least.
static inline void heap_replace(struct heap *heap, struct heap_slot slot) {
    struct heap_slot *slots = heap->slots;
    size_t hole = 0, count = heap->count;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && slots[child + 1].key < slots[child].key;
        if (slot.key <= slots[child].key)
            break;
        slots[hole] = slots[child];
        hole = child;
    }
    slots[hole] = slot;
}

// UINT64_MAX where there is no second.
static inline uint64_t heap_second_key(const struct heap *heap) {
    if (heap->count > 2)
        return MIN(heap->slots[1].key, heap->slots[2].key);
    return heap->count == 2 ? heap->slots[1].key : UINT64_MAX;
}
