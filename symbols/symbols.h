// Names the addresses of one ELF object: symbols through libelf, source lines through libdwarf.
// Addresses are the object's own, as in its symbol table: the run-time address less the load bias.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol_file;

// Opens the object at `path`, with its separate debug file where there is one. Only a file with
// the given build id is used; an object built without one (`build_id_size` 0) must instead still
// have the size and modification time in `stamp`. Returns NULL where no such file is left.
struct symbol_stamp {
    uint64_t size;
    uint64_t modified_ns;
};
struct symbol_file *symbol_file_open(const char *path, const uint8_t *build_id,
                                     size_t build_id_size, struct symbol_stamp stamp);
void symbol_file_close(struct symbol_file *file);

// The function or variable that holds `address`, demangled, and the offset into it. NULL where
// there is none. The text lives as long as `file`.
const char *symbol_file_name(struct symbol_file *file, uint64_t address, uint64_t *offset);

struct symbol_line {
    const char *path; // lives as long as the symbol_file
    unsigned line;
};

// The source line of the instruction at `address`. Code inlined from a system header counts as
// the user's line that called it, so that std::mutex::lock does not hide every C++ call site.
bool symbol_file_line(struct symbol_file *file, uint64_t address, struct symbol_line *line);
