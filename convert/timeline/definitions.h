// Reads an image's definitions. Those that concern other images too are kept for later.
#pragma once

#include "convert/timeline/store.h"

// The first two numbers of a definition that explains a handle.
enum { DEFINED_AT, DEFINED_HANDLE, DEFINED_FIELDS };

void definitions_read(struct trace *trace, struct image *image);

// NULL for a number that the image does not define.
struct function *definitions_function(const struct image *image, uint64_t number);

// The one function of this name in the trace.
struct function *definitions_intern_function(struct trace *trace, const char *name,
                                             const char *module, uint64_t role);

void definitions_report_malformed(struct trace *trace, struct image *image);
