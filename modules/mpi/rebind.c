#include "modules/mpi/rebind.h"

#include "core/symbol.h"

#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_CHANGES = 8192 };

static struct change { uintptr_t real, wrapper; } changes[MAX_CHANGES];
static unsigned change_count;
static uintptr_t lowest_real = UINTPTR_MAX, highest_real;

// This module's own extent.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _etext[] __attribute__((visibility("hidden")));

// The pages around an address that have the same protection.
struct region {
    uintptr_t address;
    uintptr_t start, end;
    int protection;
};

static int find_region(struct dl_phdr_info *info, size_t size, void *state) {
    struct region *region = state;
    uintptr_t page = (uintptr_t)getpagesize();
    (void)size;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        uintptr_t start = (info->dlpi_addr + part->p_vaddr) / page * page;
        uintptr_t end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
        if (part->p_type == PT_GNU_RELRO)
            end = end / page * page;
        if (region->address < start || region->address >= end)
            continue;
        if (part->p_type == PT_GNU_RELRO) {
            *region = (struct region){region->address, start, end, PROT_READ};
            break;
        }
        if (part->p_type == PT_LOAD)
            *region = (struct region){region->address, start, end,
                                      PROT_READ | (part->p_flags & PF_W ? PROT_WRITE : 0) |
                                          (part->p_flags & PF_X ? PROT_EXEC : 0)};
    }
    return region->end != 0;
}

static bool protect(const struct region *region, int more) {
    return region->protection & PROT_WRITE ||
           (region->end && mprotect((void *)region->start, region->end - region->start,
                                    region->protection | more) == 0);
}

static bool open_region(struct region *region, const void *address) {
    *region = (struct region){.address = (uintptr_t)address};
    dl_iterate_phdr(find_region, region);
    return protect(region, PROT_WRITE);
}

bool rebind_symbols(const struct link_map *library,
                    void (*change)(const struct link_map *library)) {
    struct region region;
    if (!open_region(&region, hairline_dynamic_table(library, DT_SYMTAB)))
        return false;
    change(library);
    protect(&region, 0);
    return true;
}

bool rebind_has_changed(const struct link_map *library, const ElfW(Sym) * symbol) {
    uintptr_t address = library->l_addr + symbol->st_value;
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_etext;
}

void rebind_symbol(const struct link_map *library, ElfW(Sym) * symbol, void *wrapper) {
    uintptr_t real = library->l_addr + symbol->st_value;
    if (!wrapper || change_count == MAX_CHANGES)
        return;
    if (change_count == 0 || changes[change_count - 1].real != real)
        changes[change_count++] = (struct change){real, (uintptr_t)wrapper};
    lowest_real = real < lowest_real ? real : lowest_real;
    highest_real = real > highest_real ? real : highest_real;
    symbol->st_value = (uintptr_t)wrapper - library->l_addr;
}

void rebind_forget(void) {
    change_count = 0;
}

// The bindings reach each other under further names for the same addresses, which stay as they are.
static uintptr_t wrapper_for(uintptr_t real, const char *name) {
    if (real < lowest_real || real > highest_real ||
        strncasecmp(name + (*name == 'P'), "mpi", 3) != 0)
        return 0;
    for (unsigned i = change_count; i-- > 0;)
        if (changes[i].real == real)
            return changes[i].wrapper;
    return 0;
}

static void rebind_table(const struct link_map *object, long table_tag, long size_tag,
                         size_t skipped, rebind_rule *rule) {
    const ElfW(Rela) *table = hairline_dynamic_table(object, table_tag);
    const ElfW(Sym) *symbols = hairline_dynamic_table(object, DT_SYMTAB);
    const char *names = hairline_dynamic_table(object, DT_STRTAB);
    size_t count = table ? hairline_dynamic_value(object, size_tag) / sizeof *table : 0;
    struct region region = {.protection = PROT_WRITE};
    for (size_t i = skipped; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        // An object's references to its own functions are its own business.
        if (symbol == symbols || symbol->st_shndx != SHN_UNDEF)
            continue;
        void *slot = (void *)(object->l_addr + table[i].r_offset);
        uintptr_t value;
        memcpy(&value, slot, sizeof value);
        if (!(value = rule(value, names + symbol->st_name)))
            continue;
        // A writable segment holds the pages that were protected after relocation.
        if (region.protection & PROT_WRITE || (uintptr_t)slot < region.start ||
            (uintptr_t)slot >= region.end) {
            protect(&region, 0);
            if (!open_region(&region, slot))
                return;
        }
        memcpy(slot, &value, sizeof value);
    }
    protect(&region, 0);
}

void rebind_references_with(const struct link_map *object, rebind_rule *rule) {
    rebind_table(object, DT_RELA, DT_RELASZ, hairline_dynamic_value(object, DT_RELACOUNT), rule);
    rebind_table(object, DT_JMPREL, DT_PLTRELSZ, 0, rule);
}

void rebind_references(const struct link_map *object) {
    rebind_references_with(object, wrapper_for);
}
