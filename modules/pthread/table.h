// The module's functions, by name.
#pragma once

#include "core/record.h"

#include <pthread.h>
#include <semaphore.h>

enum {
#define FUNCTION(name, ...) INDEX_##name,
#include "modules/pthread/functions.def"
#undef FUNCTION
    FUNCTION_COUNT
};

extern const struct hairline_module pthread_module;
extern struct hairline_function pthread_functions[FUNCTION_COUNT]
    __attribute__((visibility("hidden")));

// False where another library wraps the locks, and must see the calls that the program made.
extern bool pthread_may_try_first __attribute__((visibility("hidden")));

#define CALL(name) HAIRLINE_CALL(&pthread_functions[INDEX_##name])
#define REAL(name) ((typeof(name) *)pthread_functions[INDEX_##name].real)
