#include "modules/pthread/table.h"

#include "core/symbol.h"

struct hairline_function pthread_functions[FUNCTION_COUNT] = {
#define FUNCTION(function, its_role, ...) {.name = #function, .role = LITL_ROLE_##its_role},
#include "modules/pthread/functions.def"
#undef FUNCTION
};

bool pthread_may_try_first;

static void prepare(void) {
    pthread_may_try_first = true;
    for (unsigned i = 0; i < FUNCTION_COUNT; i++) {
        struct hairline_function *function = &pthread_functions[i];
        function->real = hairline_next_symbol(function->name, false);
        if (function->role == LITL_ROLE_LOCK && symbol_is_interposed(function->name))
            pthread_may_try_first = false;
    }
}

const struct hairline_module pthread_module = {"pthread", pthread_functions, FUNCTION_COUNT,
                                               prepare};
