#include "core/symbol.h"

#include <string.h>

enum { HIDDEN_VERSION = 0x8000 };

uintptr_t hairline_dynamic_value(const struct link_map *object, long tag) {
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// The loader adds the bias only where the section is writable.
void *hairline_dynamic_table(const struct link_map *object, long tag) {
    uintptr_t address = hairline_dynamic_value(object, tag);
    return (void *)(address && address < object->l_addr ? address + object->l_addr : address);
}

// The indices of the symbols that may have this name.
struct candidates {
    uint32_t first, end;
};

static struct candidates candidates_for(const struct link_map *object, const char *name) {
    const uint32_t *table = hairline_dynamic_table(object, DT_GNU_HASH);
    if (!table) {
        table = hairline_dynamic_table(object, DT_HASH);
        return (struct candidates){0, table ? table[1] : 0};
    }
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t bucket_count = table[0], first_hashed = table[1], filter_words = table[2];
    const uint32_t *buckets = table + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *chain = buckets + bucket_count;
    uint32_t first = bucket_count ? buckets[hash % bucket_count] : 0, last = first;
    if (first == 0)
        return (struct candidates){0};
    while (!(chain[last - first_hashed] & 1))
        last++;
    return (struct candidates){first, last + 1};
}

static ElfW(Sym) * find(const struct link_map *object, const char *name, bool superseded) {
    ElfW(Sym) *symbols = hairline_dynamic_table(object, DT_SYMTAB), *found = NULL;
    const char *names = hairline_dynamic_table(object, DT_STRTAB);
    const ElfW(Half) *versions = hairline_dynamic_table(object, DT_VERSYM);
    struct candidates candidates = candidates_for(object, name);
    for (uint32_t i = candidates.first; i < candidates.end; i++) {
        if (symbols[i].st_shndx == SHN_UNDEF || strcmp(names + symbols[i].st_name, name) != 0)
            continue;
        if ((versions && versions[i] & HIDDEN_VERSION) == superseded)
            return &symbols[i];
        if (superseded)
            found = &symbols[i];
    }
    return found;
}

ElfW(Sym) * hairline_symbol_in(const struct link_map *object, const char *name) {
    return find(object, name, false);
}

static void *search_from(const struct link_map *object, const char *name, bool superseded) {
    for (; object; object = object->l_next) {
        // The kernel's vDSO is listed too, but nothing binds to it.
        const ElfW(Sym) *symbol = strchr(object->l_name, '/') ? find(object, name, superseded) : 0;
        if (!symbol)
            continue;
        void *address = (void *)(object->l_addr + symbol->st_value);
        bool indirect = ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
        return indirect ? ((void *(*)(void))address)() : address;
    }
    return NULL;
}

const struct link_map *symbol_own_object(void) {
    const struct link_map *object = _r_debug.r_map;
    while (object && object->l_ld != _DYNAMIC)
        object = object->l_next;
    return object;
}

static const struct link_map *next_with(const char *name) {
    const struct link_map *object = symbol_own_object()->l_next;
    while (object && !find(object, name, false))
        object = object->l_next;
    return object;
}

void *hairline_next_symbol(const char *name, bool superseded) {
    return search_from(symbol_own_object()->l_next, name, superseded);
}

void *hairline_libc_symbol(const char *name) {
    return search_from(next_with("gnu_get_libc_version"), name, false);
}

// Nobody wraps that one. It is in libpthread where glibc still has that.
bool symbol_is_interposed(const char *name) {
    return next_with(name) != next_with("pthread_getconcurrency");
}
