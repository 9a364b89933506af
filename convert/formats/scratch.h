// A nameless file for what a writer cannot keep in memory. It lies beside the output, since the
// temporary directory often is memory. Any error ends the worker.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns a descriptor. `draft` is the path that the format writes to.
int scratch_open(const char *draft);
void scratch_write(int scratch, uint64_t offset, const void *bytes, size_t size);
// What was never written reads as zeros.
void scratch_read(int scratch, uint64_t offset, void *bytes, size_t size);
