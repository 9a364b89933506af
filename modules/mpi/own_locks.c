#include "modules/mpi/own_locks.h"

#include "core/symbol.h"
#include "modules/mpi/rebind.h"

#include <string.h>

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

// A sanitizer in front of the recorder must go on seeing the calls.
static bool leads_to_recorder(const char *name) {
    const struct link_map *object = _r_debug.r_map;
    while (object && !hairline_symbol_in(object, name))
        object = object->l_next;
    return object && hairline_symbol_in(object, "hairline_enable");
}

static uintptr_t past_recorder(uintptr_t bound, const char *name) {
    static const char *const locks[] = {"pthread_mutex_", "pthread_rwlock_", "pthread_spin_", NULL};
    (void)bound;
    return starts_with_any(name, locks) && leads_to_recorder(name)
               ? (uintptr_t)hairline_next_symbol(name, false)
               : 0;
}

void own_locks_hide(const struct link_map *object) {
    static const char *const parts[] = {
        "libmpi.so",    "libmpich.so",   "libopen-pal.so", "libopen-rte.so", "libpmix.so",
        "mca_",         "libucm.so",     "libucp.so",      "libucs.so",      "libuct",
        "libfabric.so", "libibverbs.so", "librdmacm.so",   "libnl-",         NULL};
    if (starts_with_any(basename(object->l_name), parts))
        rebind_references_with(object, past_recorder);
}
