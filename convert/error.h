// The error domain of the converter. A message names the cause and the next step.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Sets `error` and yields false.
#define FAIL(error, ...) \
    (g_set_error(error, g_quark_from_static_string("hairline"), 1, __VA_ARGS__), false)
