// The sizes of datatypes.
#pragma once

#include "modules/mpi/hook.h"

// A handle and a small size in one word, so that threads need no lock. For a larger size, asking
// costs nothing beside the message.
enum { DATATYPE_CACHE_BITS = 7, DATATYPE_SIZE_BITS = 16 };
extern HIDDEN uint64_t datatype_cache[1 << DATATYPE_CACHE_BITS];

uint64_t datatype_size_slowly(MPI_Datatype type);

HAIRLINE_INLINE uint64_t *datatype_slot(MPI_Datatype type) {
    return &datatype_cache[HANDLE(type) * 0x9e3779b97f4a7c15U >> (64 - DATATYPE_CACHE_BITS)];
}

// Only for a pair that the standard says is significant on this rank.
HAIRLINE_INLINE uint64_t bytes_of(MPI_Count count, MPI_Datatype type) {
    if (count <= 0)
        return 0;
    uint64_t size =
        __atomic_load_n(datatype_slot(type), __ATOMIC_RELAXED) ^ HANDLE(type) << DATATYPE_SIZE_BITS;
    return (uint64_t)count *
           (__builtin_expect(size >> DATATYPE_SIZE_BITS, 0) ? datatype_size_slowly(type) : size);
}
