// The source line of an address. Finds the compilation unit that holds it and reads, once, as
// little of that unit as the answer needs.
#pragma once

#include "symbols/elf_file.h"

struct lines;

// Indexes the units of `file`, which need have none and must outlive the result.
struct lines *lines_read(struct elf_file *file);
void lines_free(struct lines *lines);

// As symbol_file_line.
bool lines_find(struct lines *lines, uint64_t address, struct symbol_line *line);
