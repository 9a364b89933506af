// Puts wrappers in place of a library's functions without exporting their names, so that a program
// without that library sees no trace of them. The library's own symbol table then yields the
// wrappers to every later look-up, dlsym and RTLD_LOCAL included.
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

// Lets `change` call rebind_symbol. Returns false where the table cannot be written.
bool rebind_symbols(const struct link_map *library, void (*change)(const struct link_map *library));
void rebind_symbol(const struct link_map *library, ElfW(Sym) * symbol, void *wrapper);
bool rebind_has_changed(const struct link_map *library, const ElfW(Sym) * symbol);

// Changes the references that the loader has already bound in this object.
void rebind_references(const struct link_map *object);

// Changes any of its references to other objects. The rule returns 0 for one that is to stay.
typedef uintptr_t rebind_rule(uintptr_t bound, const char *name);
void rebind_references_with(const struct link_map *object, rebind_rule *rule);

// For a library that has been unloaded.
void rebind_forget(void);
