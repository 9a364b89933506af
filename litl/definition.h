// Definitions: what records refer to. Each is a type, some numbers and some texts.
#pragma once

#include "litl/vocabulary.h"

#include <stdbool.h>
#include <stddef.h>

enum { LITL_DEFINITION_TEXTS = 2, LITL_MAX_TEXT = 4095 };

struct litl_definition {
    enum litl_definition_type type;
    size_t count;
    const uint64_t *numbers;
    const char *texts[LITL_DEFINITION_TEXTS]; // cut at LITL_MAX_TEXT bytes; NULL is written as ""
};

// The most room that encoding may need.
size_t litl_definition_bound(const struct litl_definition *definition);

// Returns the end of what it wrote.
uint8_t *litl_definition_put(uint8_t *out, const struct litl_definition *definition);

// Decodes the definition at `in`, and returns its end, or NULL where it is malformed. `numbers`
// needs room for one number a byte, and LITL_VARINT_MAX bytes past `end` must be readable.
const uint8_t *litl_definition_get(const uint8_t *in, const uint8_t *end, uint64_t *numbers,
                                   struct litl_definition *definition);
