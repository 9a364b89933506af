#include "litl/definition.h"

#include "litl/varint.h"

static size_t text_length(const char *text) {
    return text ? strnlen(text, LITL_MAX_TEXT) : 0;
}

size_t litl_definition_bound(const struct litl_definition *definition) {
    size_t size = (definition->count + 2) * LITL_VARINT_MAX;
    for (unsigned i = 0; i < LITL_DEFINITION_TEXTS; i++)
        size += text_length(definition->texts[i]) + 1;
    return size;
}

uint8_t *litl_definition_put(uint8_t *out, const struct litl_definition *definition) {
    out = litl_put(out, definition->type);
    out = litl_put(out, definition->count);
    for (size_t i = 0; i < definition->count; i++)
        out = litl_put(out, litl_zigzag(definition->numbers[i]));
    for (unsigned i = 0; i < LITL_DEFINITION_TEXTS; i++) {
        size_t length = text_length(definition->texts[i]);
        if (length > 0)
            memcpy(out, definition->texts[i], length);
        out[length] = 0;
        out += length + 1;
    }
    return out;
}

const uint8_t *litl_definition_get(const uint8_t *in, const uint8_t *end, uint64_t *numbers,
                                   struct litl_definition *definition) {
    uint64_t type, count;
    if ((in = litl_get(in, &type)) >= end || (in = litl_get(in, &count)) >= end ||
        count > (uint64_t)(end - in) || type > UINT8_MAX)
        return NULL;
    *definition = (struct litl_definition){(enum litl_definition_type)type, count, numbers, {0}};
    for (size_t i = 0; i < count; i++) {
        if ((in = litl_get(in, &numbers[i])) >= end)
            return NULL;
        numbers[i] = litl_unzigzag(numbers[i]);
    }
    for (unsigned i = 0; i < LITL_DEFINITION_TEXTS; i++) {
        const uint8_t *terminator = memchr(in, 0, (size_t)(end - in));
        if (!terminator)
            return NULL;
        definition->texts[i] = (const char *)in;
        in = terminator + 1;
    }
    return in;
}
