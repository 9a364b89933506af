// Arrays addressed by the index of a site, lock or thread, which grow as indices turn up.
#pragma once

#include <glib.h>

// Its elements start as zeros.
static inline GArray *dense_new(size_t element_size) {
    return g_array_new(FALSE, TRUE, element_size);
}

static inline GArray *dense_reaching(GArray *array, unsigned index) {
    if (G_UNLIKELY(index >= array->len))
        g_array_set_size(array, index + 1);
    return array;
}

// A pointer to the element, valid until the array grows again.
#define DENSE_AT(array, type, index) (&g_array_index(dense_reaching(array, index), type, index))
