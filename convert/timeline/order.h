// Comparing, and searching what is sorted.
#pragma once

#include <stddef.h>

// -1, 0 or 1. Chain several with `?:`.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// How many elements of a sorted array are not greater than `key`.
static inline size_t order_count_up_to(const void *key, const void *array, size_t count,
                                       size_t size, int (*compare)(const void *, const void *)) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare((const char *)array + middle * size, key) <= 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
