// Finds the chunks of a trace file whose checksums hold, also behind damage.
#pragma once

#include "litl/reader.h"

// Looks at the first `size` bytes. `advance` is as for litl_image_index.
void litl_scan(struct litl_image *image, uint64_t size, void (*advance)(void *, uint64_t),
               void *state);
