// Writes the image's definitions, and numbers the functions. All of this needs the guard.
#pragma once

#include "litl/definition.h"

// Returns false, having stopped the image, where it could not be written.
bool definitions_add(const struct litl_definition *definition);

// Does nothing for a function that the image has already.
void definitions_add_function(uint32_t function);

void definitions_add_anchor(void);
