// Adds chunks to an image's index, with what only their records can tell.
#pragma once

#include "litl/reader.h"

// For a chunk whose checksum holds. LITL_MAX_RECORD bytes past the payload must be readable.
void litl_extent_add(struct litl_image *image, const struct litl_chunk *chunk,
                     const uint8_t *payload, uint64_t offset);

// For a chunk that was never sealed, or has lost its end: keeps a copy of the whole records in
// `chunk->size` bytes of payload. `fold` may be NULL.
struct litl_extent *litl_extent_add_unsealed(struct litl_image *image,
                                             const struct litl_chunk *chunk, const uint8_t *payload,
                                             const struct litl_fold *fold);
