#include "core/plugins.h"

#include "core/catalog.h"
#include "core/guard.h"
#include "core/module.h"
#include "core/notice.h"
#include "core/process.h"
#include "core/symbol.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

// By the module's index in the catalog.
static const struct hairline_plugin *attached[32];

static void say_untraced(const struct catalog_module *module, const struct link_map *library,
                         const char *cause, const char *detail) {
    struct guard guard = guard_enter();
    notice(NOTICE_UNTRACED_LIBRARY, "%s is not traced: %s %s %s; see `hairline modules`",
           module->library, library->l_name[0] ? library->l_name : process.program, cause, detail);
    guard_leave(guard);
}

static const struct hairline_plugin *attach(const struct catalog_module *module,
                                            const struct link_map *library) {
    const struct catalog_build *build = catalog_builds;
    while (build->name && !(strcmp(build->module, module->name) == 0 &&
                            hairline_symbol_in(library, build->marker)))
        build++;
    if (!build->name) {
        say_untraced(module, library, "is an implementation", "that Hairline has no build for");
        return NULL;
    }
    char path[2 * PATH_MAX];
    catalog_build_path(build, process.library_directory, path, sizeof path);
    if (access(path, F_OK) != 0) {
        say_untraced(module, library, "needs a Hairline that was built with", build->title);
        return NULL;
    }
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct hairline_plugin *plugin = handle ? dlsym(handle, "hairline_plugin") : NULL;
    if (!plugin)
        say_untraced(module, library, "needs a module that does not load:", dlerror());
    else if (plugin->attach(library))
        return plugin;
    else
        say_untraced(module, library, "does not match the build for", build->title);
    return NULL;
}

// The loader appends to its list, so the objects that are new to us are among the last `count`.
static const struct link_map *last_objects(uint64_t count) {
    const struct link_map *object = _r_debug.r_map;
    while (object->l_next)
        object = object->l_next;
    for (; count > 1 && object->l_prev; count--)
        object = object->l_prev;
    return object;
}

static void catch_up(unsigned index, const struct link_map *first_new) {
    const struct catalog_module *module = &catalog_modules[index];
    const struct link_map *unnoticed = first_new;
    for (const struct link_map *object = first_new; object; object = object->l_next) {
        const struct hairline_plugin *plugin =
            hairline_symbol_in(object, module->probe) ? attach(module, object) : NULL;
        if (plugin) {
            attached[index] = plugin;
            unnoticed = _r_debug.r_map;
        }
    }
    for (; attached[index] && unnoticed; unnoticed = unnoticed->l_next)
        attached[index]->notice(unnoticed);
}

void plugins_catch_up(uint64_t loads) {
    static uint64_t loads_seen;
    static bool at_work; // loading a module comes back here
    if (loads == loads_seen || __atomic_test_and_set(&at_work, __ATOMIC_ACQUIRE))
        return;
    const struct link_map *first_new = last_objects(loads - loads_seen);
    loads_seen = loads;
    for (unsigned i = 0; catalog_modules[i].name; i++)
        if (catalog_modules[i].probe && hairline_wants(catalog_modules[i].name))
            catch_up(i, first_new);
    __atomic_clear(&at_work, __ATOMIC_RELEASE);
}
