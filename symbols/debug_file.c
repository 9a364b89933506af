#include "symbols/debug_file.h"

#include <glib.h>
#include <libdwarf/libdwarf.h>
#include <stdlib.h>
#include <string.h>

const char *debug_file_root = "/usr/lib/debug";

struct debug_link {
    const char *name;
    uint32_t crc;
};

struct elf_file *debug_file_by_build_id(struct build_id id) {
    if (id.size < 2)
        return NULL;
    GString *path = g_string_new(debug_file_root);
    g_string_append_printf(path, "/.build-id/%02x/", id.bytes[0]);
    for (size_t i = 1; i < id.size; i++)
        g_string_append_printf(path, "%02x", id.bytes[i]);
    g_string_append(path, ".debug");
    struct elf_file *file = elf_file_open(path->str);
    g_string_free(path, TRUE);
    if (file && elf_file_has_build_id(file, id))
        return file;
    elf_file_close(file);
    return NULL;
}

// The section holds a file name, padding to four bytes, and a CRC in the object's byte order.
static bool read_link(const struct elf_file *object, struct debug_link *link) {
    Elf_Scn *section = elf_file_section_named(object, ".gnu_debuglink");
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    if (!data || !data->d_buf)
        return false;
    link->name = data->d_buf;
    size_t crc_at = (strnlen(link->name, data->d_size) + 4) & ~(size_t)3;
    if (crc_at + 4 > data->d_size)
        return false;
    link->crc = (uint32_t)elf_file_number(object, (const uint8_t *)data->d_buf + crc_at, 4);
    return true;
}

static bool same_build(const struct elf_file *file, const struct elf_file *object, uint32_t crc) {
    if (object->build_id.size)
        return elf_file_has_build_id(file, object->build_id);
    size_t size;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && dwarf_basic_crc32((const unsigned char *)bytes, size, 0) == crc;
}

// A link often bears the object's own name, and the object has the right build id too.
static bool adds_to(const struct elf_file *file, const struct elf_file *object) {
    return elf_file_has_debug_section(file, ".debug_info") ||
           (elf_file_section_of_type(file, SHT_SYMTAB) &&
            !elf_file_section_of_type(object, SHT_SYMTAB));
}

static struct elf_file *follow_link(const struct elf_file *object, const char *object_path,
                                    struct debug_link link) {
    char *directory = g_path_get_dirname(object_path);
    char *paths[] = {
        g_build_filename(directory, link.name, NULL),
        g_build_filename(directory, ".debug", link.name, NULL),
        g_build_filename(debug_file_root, directory, link.name, NULL),
    };
    struct elf_file *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct elf_file *file = found ? NULL : elf_file_open(paths[i]);
        if (file && adds_to(file, object) && same_build(file, object, link.crc))
            found = file;
        else
            elf_file_close(file);
        g_free(paths[i]);
    }
    g_free(directory);
    return found;
}

struct elf_file *debug_file_of(const struct elf_file *object, const char *path) {
    struct elf_file *file = debug_file_by_build_id(object->build_id);
    struct debug_link link;
    if (file || !read_link(object, &link))
        return file;
    file = follow_link(object, path, link);
    if (file)
        return file;
    // A library is usually loaded through a symbolic link, which may lie in another directory.
    char *target = realpath(path, NULL);
    if (target && strcmp(target, path) != 0)
        file = follow_link(object, target, link);
    free(target);
    return file;
}
