// One process image: reads its files, and reports what they lack.
#pragma once

#include "convert/timeline/progress.h"
#include "convert/timeline/store.h"

struct image *image_new(void);
void image_free(struct image *image);

// Reads its index and its definitions, and counts its lost calls.
void image_read(struct trace *trace, struct image *image, struct progress *progress);

// As far as its files and /proc can tell.
enum process_fate image_fate(const struct image *image);

// The HOST of a file's name or path. The caller frees it.
char *image_host_in_name(const char *path);
