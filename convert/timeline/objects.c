#include "convert/timeline/objects.h"

enum { START, END, BIAS, FILE_SIZE, MODIFIED };

struct mapping {
    uint64_t start, end, bias;
    uint64_t unloaded_ticks;
    struct object *object;
};

#define MAPPING(image, i) (&g_array_index((image)->mappings, struct mapping, i))

static unsigned mapping_count(const struct image *image) {
    return image->mappings ? image->mappings->len : 0;
}

static void parse_build_id(struct object *object, const char *digits) {
    for (; g_ascii_isxdigit(digits[0]) && g_ascii_isxdigit(digits[1]) &&
           object->build_id_size < sizeof object->build_id;
         digits += 2)
        object->build_id[object->build_id_size++] =
            (uint8_t)(g_ascii_xdigit_value(digits[0]) << 4 | g_ascii_xdigit_value(digits[1]));
}

static struct object *intern_object(struct trace *trace, const struct litl_definition *definition) {
    const char *path = definition->texts[0], *build_id = definition->texts[1];
    struct symbol_stamp stamp = {definition->numbers[FILE_SIZE], definition->numbers[MODIFIED]};
    // Hosts may have their own copies of one build, made at different times.
    g_autofree char *key = *build_id
                               ? g_strdup_printf("%s %s", build_id, path)
                               : g_strdup_printf("%" G_GUINT64_FORMAT ".%" G_GUINT64_FORMAT " %s",
                                                 stamp.size, stamp.modified_ns, path);
    GHashTable *objects = trace->store->objects;
    struct object *object = g_hash_table_lookup(objects, key);
    if (object)
        return object;
    g_autofree char *name = g_path_get_basename(path);
    object = g_new0(struct object, 1);
    object->number = g_hash_table_size(objects) + 1;
    object->path = g_string_chunk_insert(trace->store->texts, path);
    object->name = store_text(trace, name);
    object->stamp = stamp;
    parse_build_id(object, build_id);
    g_hash_table_insert(objects, g_steal_pointer(&key), object);
    return object;
}

void object_free(struct object *object) {
    if (object->symbols)
        symbol_file_close(object->symbols);
    g_free(object);
}

void objects_load(struct trace *trace, struct image *image,
                  const struct litl_definition *definition) {
    const uint64_t *numbers = definition->numbers;
    struct mapping mapping = {numbers[START], numbers[END], numbers[BIAS], UINT64_MAX,
                              intern_object(trace, definition)};
    if (!image->mappings)
        image->mappings = g_array_new(FALSE, FALSE, sizeof mapping);
    g_array_append_val(image->mappings, mapping);
}

void objects_unload(struct image *image, uint64_t ticks, uint64_t start) {
    for (unsigned i = mapping_count(image); i-- > 0;) {
        struct mapping *mapping = MAPPING(image, i);
        if (mapping->start == start) {
            mapping->unloaded_ticks = MIN(mapping->unloaded_ticks, ticks);
            return;
        }
    }
}

uint64_t objects_next_unload(const struct image *image, uint64_t ticks) {
    uint64_t next = UINT64_MAX;
    for (unsigned i = 0; i < mapping_count(image); i++)
        if (MAPPING(image, i)->unloaded_ticks > ticks)
            next = MIN(next, MAPPING(image, i)->unloaded_ticks);
    return next;
}

struct place objects_place(const struct image *image, uint64_t address, uint64_t ticks) {
    for (unsigned i = 0; i < mapping_count(image); i++) {
        const struct mapping *mapping = MAPPING(image, i);
        if (address >= mapping->start && address < mapping->end && ticks < mapping->unloaded_ticks)
            return (struct place){mapping->object, address - mapping->bias};
    }
    return (struct place){NULL, address};
}

struct site *objects_site(struct trace *trace, struct function *function, struct place place) {
    struct known_site {
        struct hash_entry entry;
        struct site site;
    };
    uint64_t scope = objects_scope(place) << 32 | function->index;
    struct known_site *known = hash_find(&trace->store->sites, place.address, scope);
    if (known)
        return &known->site;
    known = STORE_NEW(trace, struct known_site);
    known->site = (struct site){trace->sites->len, function, place};
    hash_add(&trace->store->sites, &known->entry, place.address, scope);
    g_ptr_array_add(trace->sites, &known->site);
    return &known->site;
}
