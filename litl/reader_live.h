// Copies the windows and tallies of an image's live file, which its process may still be writing.
#pragma once

#include "litl/reader.h"

// Returns how many bytes of the trace file count: UINT64_MAX where no live file says so.
uint64_t litl_live_read(struct litl_image *image);
