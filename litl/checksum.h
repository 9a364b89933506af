// The checksum of headers and chunks. It is our own because the recorder links libc alone.
#pragma once

#include "litl/format.h"

#include <stddef.h>

uint64_t litl_checksum(const void *bytes, size_t size);

// The payload must follow `chunk` in memory.
static inline uint64_t litl_chunk_checksum(const struct litl_chunk *chunk) {
    size_t skipped = offsetof(struct litl_chunk, stream);
    return litl_checksum((const char *)chunk + skipped, sizeof *chunk - skipped + chunk->size);
}

static inline uint64_t litl_header_checksum(const struct litl_header *header) {
    size_t skipped = offsetof(struct litl_header, job);
    return litl_checksum((const char *)header + skipped, sizeof *header - skipped);
}
