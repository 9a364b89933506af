#include "symbols/debug_info.h"

#include <glib.h>

// Only what lines need is uncompressed and shown to libdwarf. Section 0 is empty, as in ELF.
static const char *const wanted[] = {
    "",           ".debug_info",        ".debug_abbrev", ".debug_line",   ".debug_line_str",
    ".debug_str", ".debug_str_offsets", ".debug_addr",   ".debug_ranges", ".debug_rnglists",
};

struct session {
    struct debug_info info; // first, so that each pointer converts to the other
    Dwarf_Obj_Access_Interface access;
    const struct elf_file *file;
    struct {
        const char *name;
        void *bytes;
        size_t size;
    } sections[G_N_ELEMENTS(wanted)];
    size_t section_count;
};

static int section_info(void *object, Dwarf_Half index, Dwarf_Obj_Access_Section *section,
                        int *error G_GNUC_UNUSED) {
    const struct session *session = object;
    if (index >= session->section_count)
        return DW_DLV_NO_ENTRY;
    *section = (Dwarf_Obj_Access_Section){
        .name = session->sections[index].name,
        .size = session->sections[index].size,
        .type = index ? SHT_PROGBITS : SHT_NULL,
    };
    return DW_DLV_OK;
}

static int load_section(void *object, Dwarf_Half index, Dwarf_Small **bytes,
                        int *error G_GNUC_UNUSED) {
    const struct session *session = object;
    if (index == 0 || index >= session->section_count)
        return DW_DLV_NO_ENTRY;
    *bytes = session->sections[index].bytes;
    return DW_DLV_OK;
}

static Dwarf_Unsigned section_count(void *object) {
    const struct session *session = object;
    return session->section_count;
}

static Dwarf_Endianness byte_order(void *object) {
    const struct session *session = object;
    return session->file->header.e_ident[EI_DATA] == ELFDATA2MSB ? DW_OBJECT_MSB : DW_OBJECT_LSB;
}

static Dwarf_Small word_size(void *object) {
    const struct session *session = object;
    return session->file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

static const Dwarf_Obj_Access_Methods methods = {
    .get_section_info = section_info,
    .get_byte_order = byte_order,
    .get_length_size = word_size,
    .get_pointer_size = word_size,
    .get_section_count = section_count,
    .load_section = load_section,
};

// With no handler, libdwarf aborts on an error that the caller did not ask to receive.
static void drop_error(Dwarf_Error error, Dwarf_Ptr argument) {
    const struct debug_info *info = argument;
    if (info->dwarf)
        dwarf_dealloc_error(info->dwarf, error);
}

// `unit` starts after its length, and `word` is the size of an offset in it.
static bool range_unit_is_sound(const struct elf_file *file, const uint8_t *unit, uint64_t length,
                                size_t word) {
    enum { ADDRESS_SIZE = 2, SEGMENT_SIZE = 3, OFFSET_COUNT = 4, OFFSETS = 8 };
    if (length < OFFSETS || elf_file_number(file, unit, 2) != 5 || unit[SEGMENT_SIZE] != 0 ||
        (unit[ADDRESS_SIZE] != 4 && unit[ADDRESS_SIZE] != 8))
        return false;
    uint64_t table_size = elf_file_number(file, unit + OFFSET_COUNT, 4) * word;
    if (table_size > length - OFFSETS)
        return false;
    for (size_t at = 0; at < table_size; at += word)
        if (elf_file_number(file, unit + OFFSETS + at, word) >= length - OFFSETS)
            return false;
    return true;
}

// libdwarf 20210528 crashes on a damaged header in .debug_rnglists.
static bool range_lists_are_sound(const struct elf_file *file, const Elf_Data *data) {
    const uint8_t *at = data->d_buf, *end = at + data->d_size;
    while (end - at >= 12) {
        size_t word = elf_file_number(file, at, 4) == UINT32_MAX ? 8 : 4;
        at += word == 8 ? 4 : 0;
        uint64_t length = elf_file_number(file, at, word);
        at += word;
        if (length > (size_t)(end - at) || !range_unit_is_sound(file, at, length, word))
            return false;
        at += length;
    }
    return at == end;
}

static void gather_sections(struct session *session, struct elf_file *file) {
    session->sections[session->section_count++].name = wanted[0];
    for (size_t i = 1; i < G_N_ELEMENTS(wanted); i++) {
        const Elf_Data *data = elf_file_debug_section(file, wanted[i]);
        if (!data ||
            (g_str_equal(wanted[i], ".debug_rnglists") && !range_lists_are_sound(file, data)))
            continue;
        size_t index = session->section_count++;
        session->sections[index].name = wanted[i];
        session->sections[index].bytes = data->d_buf;
        session->sections[index].size = data->d_size;
    }
}

struct debug_info *debug_info_open(struct elf_file *file) {
    if (!elf_file_has_debug_section(file, ".debug_info"))
        return NULL;
    struct session *session = g_new0(struct session, 1);
    session->file = file;
    session->access = (Dwarf_Obj_Access_Interface){session, &methods};
    session->info.code_start = elf_file_code_start(file);
    gather_sections(session, file);
    Dwarf_Error error = NULL;
    int status = dwarf_object_init_b(&session->access, drop_error, &session->info,
                                     DW_GROUPNUMBER_BASE, &session->info.dwarf, &error);
    if (status == DW_DLV_OK)
        return &session->info;
    if (status == DW_DLV_ERROR)
        dwarf_dealloc(NULL, error, DW_DLA_ERROR);
    g_free(session);
    return NULL;
}

void debug_info_close(struct debug_info *info) {
    if (!info)
        return;
    dwarf_object_finish(info->dwarf, NULL);
    g_free(info);
}
