// One ELF executable, shared library or debug file: its identity and its sections.
// The file is mapped and its descriptor closed, so a trace may name any number of objects.
#pragma once

#include "symbols/symbols.h"

#include <gelf.h>

struct build_id {
    const uint8_t *bytes;
    size_t size; // 0 where there is none
};

struct elf_file {
    Elf *elf;
    GElf_Ehdr header;
    struct build_id build_id;
    struct symbol_stamp stamp;
};

// NULL unless `path` is a regular file that holds a linked ELF object.
struct elf_file *elf_file_open(const char *path);
void elf_file_close(struct elf_file *file);

bool elf_file_has_build_id(const struct elf_file *file, struct build_id id);

// The first such section that has contents in this file, or NULL.
Elf_Scn *elf_file_section_of_type(const struct elf_file *file, GElf_Word type);
Elf_Scn *elf_file_section_named(const struct elf_file *file, const char *name);

// Whether there is a section `name`, such as ".debug_info", compressed or not. Reads no contents.
bool elf_file_has_debug_section(const struct elf_file *file, const char *name);

// That section's contents, uncompressed, or NULL. They live as long as `file`.
Elf_Data *elf_file_debug_section(struct elf_file *file, const char *name);

// The lowest address that holds code.
uint64_t elf_file_code_start(const struct elf_file *file);

// Reads a number of up to 8 bytes in the file's byte order.
uint64_t elf_file_number(const struct elf_file *file, const uint8_t *bytes, size_t size);
