#include "symbols/elf_file.h"

#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The size rules out files in /proc, which pass for regular but can block a reader.
static bool could_be_elf(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_size >= (off_t)sizeof(Elf32_Ehdr);
}

// Looks before opening, since opening a device has effects, and after, in case of a swap.
static int open_regular(const char *path, struct stat *status) {
    if (stat(path, status) != 0 || !could_be_elf(status))
        return -1;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && (fstat(fd, status) != 0 || !could_be_elf(status))) {
        close(fd);
        return -1;
    }
    return fd;
}

static bool build_id_in_notes(Elf_Data *notes, struct build_id *id) {
    if (!notes || !notes->d_buf)
        return false;
    const uint8_t *bytes = notes->d_buf;
    GElf_Nhdr note;
    size_t next = 0, name, contents;
    while ((next = gelf_getnote(notes, next, &note, &name, &contents)) != 0) {
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            *id = (struct build_id){bytes + contents, note.n_descsz};
            return true;
        }
    }
    return false;
}

// Sections come first, because a debug file's segments may describe contents that it lacks.
static void read_build_id(Elf *elf, struct build_id *id) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE &&
            build_id_in_notes(elf_getdata(section, NULL), id))
            return;
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_NOTE)
            continue;
        Elf_Type type = segment.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR;
        if (build_id_in_notes(
                elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, type), id))
            return;
    }
}

struct elf_file *elf_file_open(const char *path) {
    struct stat status;
    int fd = open_regular(path, &status);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    // ELF_C_FDREAD reads nothing unless the file system refused the mapping.
    bool usable = elf && elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header) &&
                  (header.e_type == ET_EXEC || header.e_type == ET_DYN) &&
                  elf_cntl(elf, ELF_C_FDREAD) == 0;
    close(fd);
    if (!usable) {
        elf_end(elf);
        return NULL;
    }
    struct elf_file *file = g_new0(struct elf_file, 1);
    file->elf = elf;
    file->header = header;
    file->stamp.size = (uint64_t)status.st_size;
    file->stamp.modified_ns =
        (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    read_build_id(elf, &file->build_id);
    return file;
}

void elf_file_close(struct elf_file *file) {
    if (!file)
        return;
    elf_end(file->elf);
    g_free(file);
}

bool elf_file_has_build_id(const struct elf_file *file, struct build_id id) {
    return id.size && file->build_id.size == id.size &&
           memcmp(file->build_id.bytes, id.bytes, id.size) == 0;
}

Elf_Scn *elf_file_section_of_type(const struct elf_file *file, GElf_Word type) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == type && header.sh_size)
            return section;
    }
    return NULL;
}

Elf_Scn *elf_file_section_named(const struct elf_file *file, const char *name) {
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS && header.sh_size &&
            g_strcmp0(elf_strptr(file->elf, names, header.sh_name), name) == 0)
            return section;
    }
    return NULL;
}

// The older way to compress renames .debug_info to .zdebug_info.
static Elf_Scn *zdebug_section(const struct elf_file *file, const char *name) {
    char renamed[64];
    g_snprintf(renamed, sizeof renamed, ".z%s", name + 1);
    return elf_file_section_named(file, renamed);
}

bool elf_file_has_debug_section(const struct elf_file *file, const char *name) {
    return elf_file_section_named(file, name) || zdebug_section(file, name);
}

Elf_Data *elf_file_debug_section(struct elf_file *file, const char *name) {
    Elf_Scn *section = elf_file_section_named(file, name);
    if (section) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            ((header.sh_flags & SHF_COMPRESSED) && elf_compress(section, 0, 0) < 0))
            return NULL;
    } else {
        section = zdebug_section(file, name);
        if (!section || elf_compress_gnu(section, 0, 0) < 0)
            return NULL;
    }
    Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf && data->d_size ? data : NULL;
}

uint64_t elf_file_code_start(const struct elf_file *file) {
    uint64_t start = UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            (header.sh_flags & SHF_ALLOC))
            start = MIN(start, header.sh_addr);
    }
    return start;
}

uint64_t elf_file_number(const struct elf_file *file, const uint8_t *bytes, size_t size) {
    bool big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}
