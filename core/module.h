// What a module tells the recorder, and asks of it, outside its wrappers.
#pragma once

#include "core/export.h"
#include "litl/definition.h"

#include <link.h>

struct hairline_function {
    uint64_t head; // its part of a record's head; 0 while it is not traced
    void *real;
    const char *name;
    enum litl_role role;
    bool encloses; // its library makes calls inside it that are none of the user's
};

// Linked into the recorder. `prepare` finds the real functions, also where the module is off.
struct hairline_module {
    const char *name;
    struct hairline_function *functions;
    unsigned count;
    void (*prepare)(void);
};
extern const struct hairline_module *const builtin_modules[]; // ends with NULL

// Loaded once its library is in the process, and exported as `hairline_plugin`.
struct hairline_plugin {
    // Returns false where the library is not of the version that the module was built for.
    bool (*attach)(const struct link_map *library);
    // For every object in the process from then on, the earlier ones too, perhaps more than once.
    void (*notice)(const struct link_map *object);
};

// Whether the user has asked for this entry of the catalog.
HAIRLINE_EXPORT bool hairline_wants(const char *module);
HAIRLINE_EXPORT void hairline_enable(const char *module, struct hairline_function *function);

HAIRLINE_EXPORT void hairline_define(const struct litl_definition *definition);
#define HAIRLINE_DEFINE(type, text, ...)                                                      \
    hairline_define(                                                                          \
        &(struct litl_definition){type,                                                       \
                                  sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), \
                                  (const uint64_t[]){__VA_ARGS__},                            \
                                  {text}})

// What the launcher has told this process. Returns false where there is none.
HAIRLINE_EXPORT bool hairline_launch(uint64_t *key, uint32_t *rank, uint32_t *size);

// The environment entries that make another program part of this job, ending with NULL.
HAIRLINE_EXPORT char *const *hairline_job_environment(void);
