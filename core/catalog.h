// The modules that `-t` can name. The command and the recorder share this list.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct catalog_module {
    const char *name;
    const char *summary;
    bool by_default;
    const char *part_of; // the module that it adds calls to, or NULL
    const char *probe;   // a symbol of the library that it traces; NULL for libc
    const char *library; // what users call that library
};

// One build of a module for one implementation, in the file MODULE-NAME.so.
struct catalog_build {
    const char *module;
    const char *name;
    const char *title;
    const char *marker; // a symbol that only this implementation defines
};

// Each ends with an entry that has no name.
extern const struct catalog_module catalog_modules[];
extern const struct catalog_build catalog_builds[];

// A set of modules has the bit 1 << index for each. Returns 0 for an unknown name.
uint32_t catalog_bit(const char *name);

void catalog_build_path(const struct catalog_build *build, const char *directory, char *path,
                        size_t size);
