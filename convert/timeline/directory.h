// Finds the files of one job in its directories, and tells which are missing or do not belong.
#pragma once

#include "convert/timeline/trace.h"

// Adds an image to the store for each trace file, with only its header read.
bool directories_read(struct trace *trace, const char *const *paths, GError **error);
