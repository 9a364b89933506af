#include "symbols/symbols.h"

#include "symbols/debug_file.h"
#include "symbols/lines.h"
#include "symbols/names.h"

#include <glib.h>

// Opening only checks the object's identity. The rest is filled in when a look-up needs it.
struct symbol_file {
    char *path;
    struct elf_file *object;   // the debug file, where nothing else is left
    struct elf_file *separate; // may stay NULL
    bool separate_sought;
    struct names *names;
    struct lines *lines;
};

static bool is_traced_object(const struct elf_file *object, struct build_id id,
                             struct symbol_stamp stamp) {
    if (id.size)
        return elf_file_has_build_id(object, id);
    return object->stamp.size == stamp.size && object->stamp.modified_ns == stamp.modified_ns;
}

struct symbol_file *symbol_file_open(const char *path, const uint8_t *build_id,
                                     size_t build_id_size, struct symbol_stamp stamp) {
    struct build_id id = {build_id, build_id_size};
    struct elf_file *object = path ? elf_file_open(path) : NULL;
    bool gone = !object || !is_traced_object(object, id, stamp);
    if (gone) {
        elf_file_close(object);
        object = debug_file_by_build_id(id);
    }
    if (!object)
        return NULL;
    struct symbol_file *file = g_new0(struct symbol_file, 1);
    file->path = g_strdup(path);
    file->object = object;
    file->separate_sought = gone;
    return file;
}

void symbol_file_close(struct symbol_file *file) {
    if (!file)
        return;
    lines_free(file->lines);
    names_free(file->names);
    elf_file_close(file->separate);
    elf_file_close(file->object);
    g_free(file->path);
    g_free(file);
}

static struct elf_file *separate_file(struct symbol_file *file) {
    if (!file->separate_sought)
        file->separate = debug_file_of(file->object, file->path);
    file->separate_sought = true;
    return file->separate;
}

static struct elf_file *source_of_names(struct symbol_file *file) {
    if (elf_file_section_of_type(file->object, SHT_SYMTAB))
        return file->object;
    struct elf_file *separate = separate_file(file);
    return separate && elf_file_section_of_type(separate, SHT_SYMTAB) ? separate : file->object;
}

static struct elf_file *source_of_lines(struct symbol_file *file) {
    if (elf_file_has_debug_section(file->object, ".debug_info"))
        return file->object;
    return separate_file(file) ?: file->object;
}

const char *symbol_file_name(struct symbol_file *file, uint64_t address, uint64_t *offset) {
    if (!file->names)
        file->names = names_read(source_of_names(file));
    return names_find(file->names, address, offset);
}

bool symbol_file_line(struct symbol_file *file, uint64_t address, struct symbol_line *line) {
    if (!file->lines)
        file->lines = lines_read(source_of_lines(file));
    return lines_find(file->lines, address, line);
}
