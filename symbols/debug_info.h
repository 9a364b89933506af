// A libdwarf session over an ELF file's mapped sections. libdwarf's own ELF reader would copy each
// section and keep a file descriptor open.
#pragma once

#include "symbols/elf_file.h"

#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>

// Calls on `dwarf` may pass NULL for the error: they then just return DW_DLV_ERROR.
struct debug_info {
    Dwarf_Debug dwarf;
    // Linkers move what describes discarded code to address 0, from where a long function reaches
    // over real ones. So whatever starts below this address is to be ignored.
    uint64_t code_start;
};

// NULL where `file` has no usable DWARF. `file` must outlive the result.
struct debug_info *debug_info_open(struct elf_file *file);
void debug_info_close(struct debug_info *info);
