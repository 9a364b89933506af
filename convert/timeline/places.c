#include "convert/timeline/places.h"

#include "convert/timeline/objects.h"

#include <inttypes.h>

struct known_source {
    struct hash_entry entry;
    struct source source;
};

static struct symbol_file *symbols_of(struct object *object) {
    if (!object)
        return NULL;
    if (!object->was_opened)
        object->symbols =
            symbol_file_open(object->path, object->build_id, object->build_id_size, object->stamp);
    object->was_opened = true;
    return object->symbols;
}

static char *name_without_symbol(struct place place) {
    return place.object ? g_strdup_printf("%s+0x%" PRIx64, place.object->name, place.address)
                        : g_strdup_printf("0x%" PRIx64, place.address);
}

static struct source find_source(struct trace *trace, struct place place) {
    // The address after a call may belong to the next line, or even to the next function.
    uint64_t call = place.address - 1, offset = 0;
    struct symbol_file *symbols = symbols_of(place.object);
    const char *symbol = symbols ? symbol_file_name(symbols, call, &offset) : NULL;
    g_autofree char *fallback = name_without_symbol(place);
    struct source source = {.function = store_text(trace, symbol ? symbol : fallback)};
    struct symbol_line line;
    if (symbols && symbol_file_line(symbols, call, &line)) {
        source.path = store_text(trace, line.path);
        source.line = line.line;
        g_autofree char *file = g_path_get_basename(source.path);
        source.text = store_format(trace, "%s (%s:%u)", source.function, file, line.line);
    } else if (symbol) {
        source.text = store_format(trace, "%s+0x%" PRIx64, source.function, offset + 1);
    } else {
        source.text = source.function;
    }
    return source;
}

const struct source *place_source(struct trace *trace, struct place place) {
    struct hash_table *sources = &trace->store->sources;
    struct known_source *known = hash_find(sources, place.address, objects_scope(place));
    if (!known) {
        known = STORE_NEW(trace, struct known_source);
        known->source = find_source(trace, place);
        hash_add(sources, &known->entry, place.address, objects_scope(place));
    }
    return &known->source;
}

char *place_variable_name(struct trace *trace G_GNUC_UNUSED, struct place place) {
    uint64_t offset = 0;
    struct symbol_file *symbols = symbols_of(place.object);
    const char *symbol = symbols ? symbol_file_name(symbols, place.address, &offset) : NULL;
    if (!symbol)
        return name_without_symbol(place);
    g_autofree char *name = g_utf8_make_valid(symbol, -1);
    return offset ? g_strdup_printf("%s+0x%" PRIx64, name, offset) : g_steal_pointer(&name);
}
