// Loads a module when the library that it traces turns up in the process.
#pragma once

#include <stdint.h>

// `loads` counts all the objects ever loaded. The loader must be between relocation and return.
void plugins_catch_up(uint64_t loads);
