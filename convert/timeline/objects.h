// The objects that images had loaded, and which of them an address lies in.
#pragma once

#include "convert/timeline/store.h"
#include "litl/definition.h"
#include "symbols/symbols.h"

// One for each file, over all processes.
struct object {
    unsigned number;  // from 1
    const char *path; // as the file system spells it
    const char *name; // the path's last part
    uint8_t build_id[64];
    size_t build_id_size;
    struct symbol_stamp stamp;
    bool was_opened;
    struct symbol_file *symbols; // NULL where the file is gone or has changed
};

void objects_load(struct trace *trace, struct image *image,
                  const struct litl_definition *definition);
void objects_unload(struct image *image, uint64_t ticks, uint64_t start);
void object_free(struct object *object);

// The first time after `ticks` at which an address may change its meaning, or UINT64_MAX.
uint64_t objects_next_unload(const struct image *image, uint64_t ticks);

struct place objects_place(const struct image *image, uint64_t address, uint64_t ticks);

// Tells places with the same address apart. It fits 32 bits.
static inline uint64_t objects_scope(struct place place) {
    return place.object ? place.object->number : 0;
}

// The one site of this function and place in the trace.
struct site *objects_site(struct trace *trace, struct function *function, struct place place);
