#include "symbols/names.h"

#include "symbols/range_map.h"

#include <stdlib.h>
#include <string.h>

// Without this, libiberty declares a basename that clashes with libc's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

enum { VERSION_HIDDEN = 0x8000 };

struct symbol {
    uint64_t start, size;
    const char *raw;   // in the file's string table
    const char *shown; // made at the first look-up
    unsigned char binding;
    bool old_version;
};

struct names {
    GArray *symbols;
    struct range_map map; // to indices in `symbols`
    GStringChunk *text;
};

static bool occupies_memory(Elf *elf, const GElf_Sym *entry) {
    int type = GELF_ST_TYPE(entry->st_info);
    // Hand-written assembly often gives a size and no type.
    if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_OBJECT && type != STT_NOTYPE)
        return false;
    if (entry->st_size == 0 || entry->st_shndx == SHN_UNDEF)
        return false;
    if (entry->st_shndx >= SHN_LORESERVE)
        return entry->st_shndx == SHN_XINDEX;
    GElf_Shdr section;
    return gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) &&
           (section.sh_flags & SHF_ALLOC);
}

// On ARM, a function's lowest bit says that it is Thumb code.
static uint64_t start_of(const struct elf_file *file, const GElf_Sym *entry) {
    int type = GELF_ST_TYPE(entry->st_info);
    if (file->header.e_machine == EM_ARM && (type == STT_FUNC || type == STT_GNU_IFUNC))
        return entry->st_value & ~(uint64_t)1;
    return entry->st_value;
}

// .symtab spells an old version name@VERSION and the current one name@@VERSION; .dynsym has a
// table.
static bool is_old_version(const char *name, Elf_Data *versions, int index) {
    GElf_Versym version;
    if (versions && gelf_getversym(versions, index, &version))
        return version & VERSION_HIDDEN;
    const char *at = strchr(name, '@');
    return at && at[1] != '@';
}

static void read_table(const struct elf_file *file, Elf_Scn *table, GArray *symbols) {
    GElf_Shdr header;
    Elf_Data *entries = elf_getdata(table, NULL);
    if (!entries || !gelf_getshdr(table, &header))
        return;
    Elf_Data *versions = NULL;
    if (header.sh_type == SHT_DYNSYM)
        versions = elf_getdata(elf_file_section_of_type(file, SHT_GNU_versym), NULL);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(entries, i, &entry); i++) {
        if (!occupies_memory(file->elf, &entry))
            continue;
        const char *name = elf_strptr(file->elf, header.sh_link, entry.st_name);
        if (!name || !*name)
            continue;
        struct symbol symbol = {
            .start = start_of(file, &entry),
            .size = entry.st_size,
            .raw = name,
            .binding = GELF_ST_BIND(entry.st_info),
            .old_version = is_old_version(name, versions, i),
        };
        g_array_append_val(symbols, symbol);
    }
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

// The name that a programmer would write comes first. Underscores count for more than weakness,
// because libc makes `write` a weak alias of the global `__write`.
static int best_alias_first(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return compare(a->start, b->start)
               ?: compare(a->binding == STB_LOCAL, b->binding == STB_LOCAL)
               ?: compare(strspn(a->raw, "_"), strspn(b->raw, "_"))
               ?: compare(a->old_version, b->old_version)
               ?: compare(a->binding == STB_WEAK, b->binding == STB_WEAK)
               ?: compare(strcspn(a->raw, "@"), strcspn(b->raw, "@"))
               ?: strcmp(a->raw, b->raw);
}

struct names *names_read(const struct elf_file *file) {
    struct names *names = g_new0(struct names, 1);
    names->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    names->text = g_string_chunk_new(4096);
    Elf_Scn *table =
        elf_file_section_of_type(file, SHT_SYMTAB) ?: elf_file_section_of_type(file, SHT_DYNSYM);
    if (table)
        read_table(file, table, names->symbols);
    g_array_sort(names->symbols, best_alias_first);
    for (guint i = 0; i < names->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(names->symbols, struct symbol, i);
        range_map_add(&names->map, symbol->start, symbol->start + symbol->size, i, 0);
    }
    range_map_seal(&names->map);
    return names;
}

void names_free(struct names *names) {
    if (!names)
        return;
    g_array_unref(names->symbols);
    range_map_clear(&names->map);
    g_string_chunk_free(names->text);
    g_free(names);
}

static const char *readable(GStringChunk *text, const char *raw) {
    char *unversioned = g_strndup(raw, strcspn(raw, "@"));
    char *demangled = cplus_demangle(unversioned, DMGL_AUTO | DMGL_ANSI);
    const char *name = g_string_chunk_insert(text, demangled ?: unversioned);
    free(demangled);
    g_free(unversioned);
    return name;
}

const char *names_find(struct names *names, uint64_t address, uint64_t *offset) {
    uint32_t index;
    if (!range_map_find(&names->map, address, &index))
        return NULL;
    struct symbol *symbol = &g_array_index(names->symbols, struct symbol, index);
    if (!symbol->shown)
        symbol->shown = readable(names->text, symbol->raw);
    if (offset)
        *offset = address - symbol->start;
    return symbol->shown;
}
