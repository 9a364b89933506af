#include "convert/timeline/definitions.h"

#include "convert/timeline/objects.h"
#include "litl/definition.h"
#include "litl/varint.h"

static const unsigned least_numbers[] = {
    [LITL_DEFINE_ANCHOR] = 3,
    [LITL_DEFINE_FUNCTION] = 2,
    [LITL_DEFINE_OBJECT] = 5,
    [LITL_DEFINE_UNLOAD] = 2,
    [LITL_DEFINE_THREAD_NAME] = 2,
    [LITL_DEFINE_RANK] = 3,
    [LITL_DEFINE_COMMUNICATOR] = LITL_COMMUNICATOR_RANGES,
    [LITL_DEFINE_COMMUNICATOR_NAME] = DEFINED_FIELDS,
    [LITL_DEFINE_PERSISTENT] = DEFINED_FIELDS + 1,
    [LITL_DEFINE_WINDOW] = DEFINED_FIELDS + 1,
    [LITL_DEFINE_FILE] = DEFINED_FIELDS + 1,
};

struct function *definitions_function(const struct image *image, uint64_t number) {
    if (number >= LITL_MAX_FUNCTIONS)
        return NULL;
    return g_hash_table_lookup(image->functions, GUINT_TO_POINTER(number));
}

struct function *definitions_intern_function(struct trace *trace, const char *name,
                                             const char *module, uint64_t role) {
    name = store_text(trace, name);
    struct function *function = g_hash_table_lookup(trace->store->functions, name);
    if (function)
        return function;
    function = STORE_NEW(trace, struct function);
    *function = (struct function){
        .index = trace->functions->len,
        .name = name,
        .module = store_text(trace, module),
        .role = role < LITL_ROLE_COUNT ? (enum litl_role)role : LITL_ROLE_OTHER,
    };
    g_ptr_array_add(trace->functions, function);
    g_hash_table_insert(trace->store->functions, (void *)name, function);
    return function;
}

void definitions_report_malformed(struct trace *trace, struct image *image) {
    image->lacks_definitions = true;
    store_warn(trace, "%s has definitions that are malformed or beyond the format's limits",
               image->file.path);
}

static bool define_function(struct trace *trace, struct image *image,
                            const struct litl_definition *definition) {
    uint64_t number = definition->numbers[0], role = definition->numbers[1];
    if (number == 0 || number >= LITL_MAX_FUNCTIONS)
        return false;
    g_hash_table_insert(
        image->functions, GUINT_TO_POINTER(number),
        definitions_intern_function(trace, definition->texts[0], definition->texts[1], role));
    return true;
}

static bool claim_rank(struct image *image, const uint64_t *numbers) {
    if (numbers[1] >= numbers[2] || numbers[2] > LITL_MAX_RANKS)
        return false;
    image->claim.world = numbers[0];
    image->claim.rank = numbers[1];
    image->claim.size = numbers[2];
    return true;
}

static void keep(struct trace *trace, struct image *image,
                 const struct litl_definition *definition) {
    size_t size = definition->count * sizeof *definition->numbers;
    struct kept_definition *kept = g_malloc(sizeof *kept + size);
    kept->type = definition->type;
    kept->text = store_text(trace, definition->texts[0]);
    kept->count = definition->count;
    memcpy(kept->numbers, definition->numbers, size);
    g_ptr_array_add(image->kept, kept);
    image->has_communicator |= definition->type == LITL_DEFINE_COMMUNICATOR;
}

static bool define(struct trace *trace, struct image *image,
                   const struct litl_definition *definition) {
    const uint64_t *numbers = definition->numbers;
    if (definition->type == 0 || definition->type >= G_N_ELEMENTS(least_numbers))
        return true;
    if (definition->count < least_numbers[definition->type])
        return false;
    switch (definition->type) {
    case LITL_DEFINE_ANCHOR:
        g_array_append_val(image->anchors,
                           ((struct litl_anchor){numbers[0], numbers[1], numbers[2]}));
        return true;
    case LITL_DEFINE_FUNCTION:
        return define_function(trace, image, definition);
    case LITL_DEFINE_OBJECT:
        objects_load(trace, image, definition);
        return true;
    case LITL_DEFINE_UNLOAD:
        objects_unload(image, numbers[0], numbers[1]);
        return true;
    case LITL_DEFINE_RANK:
        return claim_rank(image, numbers);
    default:
        keep(trace, image, definition);
        return true;
    }
}

static void read_chunk(struct trace *trace, struct image *image, const struct litl_extent *extent) {
    size_t size = extent->chunk.size;
    uint8_t *payload = g_malloc0(size + LITL_VARINT_MAX);
    uint64_t *numbers = g_new(uint64_t, size);
    const uint8_t *in = litl_extent_read(&image->file, extent, 0, payload, size) ? payload : NULL;
    while (in && in < payload + size) {
        struct litl_definition definition;
        in = litl_definition_get(in, payload + size, numbers, &definition);
        if (in && !define(trace, image, &definition))
            definitions_report_malformed(trace, image);
    }
    g_free(payload);
    g_free(numbers);
    bool was_cut = extent->copy && !extent->is_current;
    if (!in && !was_cut)
        definitions_report_malformed(trace, image);
}

void definitions_read(struct trace *trace, struct image *image) {
    const struct litl_stream *stream = image->file.streams;
    if (!stream || stream->extents->chunk.stream != LITL_DEFINITION_STREAM)
        return;
    image->lacks_definitions = stream->has_hole;
    for (size_t i = 0; i < stream->count; i++)
        read_chunk(trace, image, &stream->extents[i]);
}
