// The modules that wrap libc, and so are part of the preloaded library.
#include "modules/pthread/table.h"

const struct hairline_module *const builtin_modules[] = {&pthread_module, NULL};
