// Memory and file access for the reader. A trace may have more files than a process has
// descriptors, so only the latest few stay open. For one thread at a time.
#pragma once

#include "litl/reader.h"

#include <sys/stat.h>

// Like realloc, but ends the program where memory has run out.
void *litl_resize(void *memory, size_t size);

// Makes room for one more element in an array that only this function has grown.
void *litl_grow(void *array, size_t count, size_t element_size);

// Never blocks, not even on a FIFO. Returns -1 on failure, with errno 0 for what is no plain file.
int litl_open_plain(const char *path, struct stat *status);

// Returns how many bytes there were.
size_t litl_read_at(int descriptor, uint64_t offset, void *bytes, size_t size);

// Of the image's trace file, valid until the next call. -1 where the file is gone or replaced.
int litl_descriptor(struct litl_image *image);
void litl_descriptor_close(struct litl_image *image);
