// What differs between the implementations. The module is built once for each, and is not linked
// to it: so it loads into any process, and serves every library with the same binary interface.
#pragma once

#include "core/export.h"
#include "litl/vocabulary.h"

#include <mpi.h>
#include <stdbool.h>

#ifdef OPEN_MPI

#define ABI_SONAME_END ".so.40"

// Its predefined handles are the addresses of these variables.
// clang-format off
#define ABI_VARIABLES(X)      \
    X(ompi_mpi_comm_world)    \
    X(ompi_mpi_comm_self)     \
    X(ompi_mpi_comm_null)     \
    X(ompi_mpi_datatype_null) \
    X(ompi_mpi_info_null)     \
    X(ompi_mpi_op_no_op)      \
    X(ompi_request_null)
// clang-format on
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, variable) ((type)address_of_##variable)

#define ABI_HAS_KIND(handle, like) ((handle) != NULL)
enum { ABI_EXCHANGE_FILLS_STATUS = true };

static inline uint64_t status_bytes(const MPI_Status *status) {
    return status->_ucount;
}

static inline bool status_is_cancelled(const MPI_Status *status) {
    return status->_cancelled;
}

#else

#define ABI_SONAME_END ".so.12"
#define ABI_VARIABLES(X)

// A handle states how its object is stored, in two bits that are never 0, and its kind in four.
#define ABI_HAS_KIND(handle, like) ((uint32_t)(handle) >> 30 && !(((handle) ^ (like)) & 0x3c000000))

// MPICH 4.0 ends MPI_Isendrecv with the status of some earlier request.
enum { ABI_EXCHANGE_FILLS_STATUS = false };

static inline uint64_t status_bytes(const MPI_Status *status) {
    uint64_t high = (uint32_t)status->count_hi_and_cancelled >> 1;
    return high << 32 | (uint32_t)status->count_lo;
}

static inline bool status_is_cancelled(const MPI_Status *status) {
    return status->count_hi_and_cancelled & 1;
}

#endif

#define HIDDEN __attribute__((visibility("hidden")))
#define DECLARE(variable) extern HIDDEN void *address_of_##variable;
ABI_VARIABLES(DECLARE)
#undef DECLARE

// A pointer in one implementation and an int in the other.
#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

HAIRLINE_INLINE uint64_t peer_of(int rank) {
    if (__builtin_expect(rank >= 0, 1))
        return (uint64_t)rank;
    return (uint64_t)(rank == MPI_ANY_SOURCE  ? LITL_ANY
                      : rank == MPI_PROC_NULL ? LITL_NOBODY
                                              : rank);
}

HAIRLINE_INLINE uint64_t tag_of(int tag) {
    return (uint64_t)(tag == MPI_ANY_TAG ? LITL_ANY : tag);
}
