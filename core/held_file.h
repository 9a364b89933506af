// A file that the recorder writes while the program closes descriptors, reuses their numbers or
// runs out of them. All of this needs the guard, and returns minus the error on failure.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct held_file {
    int fd; // 0 while none is kept
    uint64_t device, inode;
    uint64_t size;
    char path[PATH_MAX];
};

// Makes the file that `path` names.
int held_file_create(struct held_file *file);

// Appends all or nothing.
int held_file_append(struct held_file *file, const void *bytes, size_t size);

// Appends zeros and maps them. They are written out, since a store into a hole of a full disk
// would raise SIGBUS.
int held_file_map_more(struct held_file *file, size_t size, void **mapping);

void held_file_close(struct held_file *file);
void held_file_remove(struct held_file *file);
