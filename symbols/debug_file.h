// Finds an object's separate debug file, in the places where GDB looks, and checks that it comes
// from the same build.
#pragma once

#include "symbols/elf_file.h"

// "/usr/lib/debug". A variable so that tests need not write there.
extern const char *debug_file_root;

// Needs no object, so it serves for one that has changed or gone. NULL where there is none.
struct elf_file *debug_file_by_build_id(struct build_id id);

// By build id, else through the .gnu_debuglink of `object`, which lies at `path`.
struct elf_file *debug_file_of(const struct elf_file *object, const char *path);
