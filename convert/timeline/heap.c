#include "convert/timeline/heap.h"

void heap_push(struct heap *heap, uint64_t key, void *item) {
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 2;
        heap->slots = g_renew(struct heap_slot, heap->slots, heap->capacity);
    }
    unsigned hole = heap->count++;
    for (; hole > 0 && heap->slots[(hole - 1) / 2].key > key; hole = (hole - 1) / 2)
        heap->slots[hole] = heap->slots[(hole - 1) / 2];
    heap->slots[hole] = (struct heap_slot){key, item};
}

void *heap_pop(struct heap *heap) {
    void *least = heap->slots[0].item;
    heap->count--;
    heap_replace(heap, heap->slots[heap->count]);
    return least;
}

void heap_clear(struct heap *heap) {
    g_free(heap->slots);
    *heap = (struct heap){0};
}
