// For a build without libelf and libdwarf: no object opens, so callers show object+offset.
#include "symbols/symbols.h"

#include <glib.h>

struct symbol_file *symbol_file_open(G_GNUC_UNUSED const char *path,
                                     G_GNUC_UNUSED const uint8_t *build_id,
                                     G_GNUC_UNUSED size_t build_id_size,
                                     G_GNUC_UNUSED struct symbol_stamp stamp) {
    return NULL;
}

void symbol_file_close(G_GNUC_UNUSED struct symbol_file *file) {
}

const char *symbol_file_name(G_GNUC_UNUSED struct symbol_file *file, G_GNUC_UNUSED uint64_t address,
                             G_GNUC_UNUSED uint64_t *offset) {
    return NULL;
}

bool symbol_file_line(G_GNUC_UNUSED struct symbol_file *file, G_GNUC_UNUSED uint64_t address,
                      G_GNUC_UNUSED struct symbol_line *line) {
    return false;
}
