#include "modules/mpi/datatypes.h"

uint64_t datatype_cache[1 << DATATYPE_CACHE_BITS];

uint64_t datatype_size_slowly(MPI_Datatype type) {
    MPI_Count size = 0;
    if (!MAY_ASK_ABOUT(type, MPI_DATATYPE_NULL) ||
        ASK(MPI_Type_size_x)(type, &size) != MPI_SUCCESS || size < 0)
        return 0;
    if (size >> DATATYPE_SIZE_BITS == 0)
        __atomic_store_n(datatype_slot(type), HANDLE(type) << DATATYPE_SIZE_BITS | (uint64_t)size,
                         __ATOMIC_RELAXED);
    return (uint64_t)size;
}

HOOK(MPI_Type_free, MPI_Datatype *type) {
    struct hairline_call call = CALL(MPI_Type_free);
    if (type)
        __atomic_store_n(datatype_slot(*type), 0, __ATOMIC_RELAXED);
    ENTER(&call, LITL_PLAIN);
    return leave(&call, REAL(MPI_Type_free)(type));
}
