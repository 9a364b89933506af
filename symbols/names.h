// The functions and variables of one ELF symbol table, by address.
#pragma once

#include "symbols/elf_file.h"

struct names;

// Reads the .symtab of `file`, else its .dynsym. `file` must outlive the result.
struct names *names_read(const struct elf_file *file);
void names_free(struct names *names);

// As symbol_file_name.
const char *names_find(struct names *names, uint64_t address, uint64_t *offset);
