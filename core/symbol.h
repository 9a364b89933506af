// Finds symbols in the loaded objects' own tables. dlsym would allocate, clear the program's
// dlerror, and miss libraries opened with RTLD_LOCAL.
#pragma once

#include "core/export.h"

#include <link.h>
#include <stdbool.h>

// The value of an entry of the object's dynamic section, or 0; and the table that one points to.
HAIRLINE_EXPORT uintptr_t hairline_dynamic_value(const struct link_map *object, long tag);
HAIRLINE_EXPORT void *hairline_dynamic_table(const struct link_map *object, long tag);

// The object's definition of a name, in its default version, or NULL.
HAIRLINE_EXPORT ElfW(Sym) * hairline_symbol_in(const struct link_map *object, const char *name);

// What a name would be bound to without this library. `superseded` asks for the older version.
HAIRLINE_EXPORT void *hairline_next_symbol(const char *name, bool superseded);
void *hairline_libc_symbol(const char *name);

// Whether another preloaded library stands between us and glibc's function of this name.
bool symbol_is_interposed(const char *name);

const struct link_map *symbol_own_object(void);
