// The options of `hairline run`. One table yields each option, its variable and its help.
#pragma once

#include "core/catalog.h"

struct run_options {
    const char *output; // NULL for the default
    uint32_t modules;   // 0 for the default
    uint64_t max_size;  // 0 for the default
    bool quiet;
};

// Returns the program and its arguments. Exits after --help, and on wrong usage.
char **options_parse(char **arguments, struct run_options *options);

uint32_t options_default_modules(void);

bool module_is_available(const struct catalog_module *module);
