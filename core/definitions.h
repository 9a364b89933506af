// Writes the image's definitions, and numbers the functions. All of this needs the guard.
#pragma once

#include "litl/definition.h"
#include "litl/format.h"

// Returns false, having stopped the image, where it could not be written.
bool definitions_add(const struct litl_definition *definition);

// Does nothing for a function that the image has already.
void definitions_add_function(uint32_t function);

void definitions_add_anchor(void);

// Appends a chunk of records behind the definitions so far, so that a file that is cut short still
// explains what it holds. Returns 0 or a negative errno.
int definitions_precede(const struct litl_chunk *records);
