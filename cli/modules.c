// hairline modules: what this build can trace, and why not.
#include "cli/cli.h"
#include "cli/options.h"
#include "core/catalog.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_built(const struct catalog_build *build) {
    char path[PATH_MAX];
    catalog_build_path(build, private_directory(), path, sizeof path);
    return access(path, R_OK) == 0;
}

bool module_is_available(const struct catalog_module *module) {
    const char *name = module->part_of ? module->part_of : module->name;
    bool needs_a_build = false;
    for (const struct catalog_build *build = catalog_builds; build->name; build++) {
        if (strcmp(build->module, name) == 0 && is_built(build))
            return true;
        needs_a_build |= strcmp(build->module, name) == 0;
    }
    return !needs_a_build;
}

static void print_builds(const char *module) {
    for (const struct catalog_build *build = catalog_builds; build->name; build++) {
        if (strcmp(build->module, module) != 0)
            continue;
        printf("  %-11s ", build->title);
        if (is_built(build))
            puts("built");
        else
            printf("%-12s configure found no compiler wrapper for it: give --with-%s=PATH\n",
                   "not built", build->name);
    }
}

int modules_command(char **arguments) {
    if (arguments[1] && strcmp(arguments[1], "--help") != 0 && strcmp(arguments[1], "-h") != 0)
        QUIT(EXIT_USAGE, "`hairline modules` takes no arguments");
    if (arguments[1]) {
        puts("Usage: hairline modules\nShows what `hairline run -t` can trace, and why not.");
        return finish_output();
    }
    for (const struct catalog_module *module = catalog_modules; module->name; module++) {
        const char *state = !module_is_available(module) ? "unavailable"
                            : module->by_default         ? "by default"
                                                         : "with -t";
        printf("%-13s %-12s %s\n", module->name, state, module->summary);
        print_builds(module->name);
    }
    return finish_output();
}
