// Encodes any record. It is inline so that a caller who knows the length gets the loops unrolled:
// programs whose records never repeat spend their time here.
#pragma once

#include "litl/writer.h"

// The words below `same` are known to be those of the base. Returns the record's token.
LITL_INLINE uint8_t litl_put_literal(struct litl_writer *writer, uint8_t **out,
                                     const uint64_t *words, unsigned count, uint8_t base,
                                     unsigned same) {
    uint8_t *start = *out, *end = start + 3;
    unsigned changed = 0;
#pragma GCC unroll 8
    for (unsigned i = same; i < count; i++) {
        uint64_t difference = words[i] - writer->dictionary[base][i];
        if (difference) {
            changed |= 1U << i;
            end = litl_put(end, litl_zigzag(difference));
        }
    }
    if (changed == 0) { // another record had taken its hint
        *(*out)++ = base;
        return base;
    }
    uint32_t opening = LITL_LITERAL | (uint32_t)base << 8;
    memcpy(start, &opening, 2);
    start[2] = (uint8_t)changed;
    *out = end;

    uint8_t token = writer->next_token;
    if (token == writer->tokens_in_use)
        writer->tokens_in_use++;
    writer->next_token = token + 1 < LITL_TOKENS ? token + 1 : 0;
    writer->latest_token = token;
    writer->successors[token] = writer->successors[base];
#pragma GCC unroll 8
    for (unsigned i = 0; i < LITL_WORDS; i++)
        writer->dictionary[token][i] = i < count ? words[i] : 0;
    return token;
}

// There must be room. With `familiar_only`, it returns false and writes nothing unless the chunk
// has a record of the same head and site. The caller publishes.
LITL_INLINE bool litl_encode(struct litl_writer *restrict writer, const uint64_t *restrict words,
                             unsigned count, uint64_t ticks, bool familiar_only) {
    uint8_t *payload = writer->window->payload, *out = payload + writer->used;
    uint64_t elapsed = ticks > writer->last_ticks ? ticks - writer->last_ticks : 0;
    uint8_t *exact = &writer->by_words[litl_hint(words, count, LITL_EXACT_BITS)];
    uint8_t *family = &writer->by_family[litl_hint(words, LITL_FIELDS, LITL_FAMILY_BITS)];
    if (litl_begins_with(writer->dictionary[*exact], words, count))
        *out++ = *exact;
    else if (__builtin_expect(litl_begins_with(writer->dictionary[*family], words, LITL_FIELDS), 1))
        *exact = *family = litl_put_literal(writer, &out, words, count, *family, LITL_FIELDS);
    else if (!familiar_only)
        *exact = *family = litl_put_literal(writer, &out, words, count, writer->latest_token, 0);
    else
        return false;
    if (count > LITL_FIELDS) {
        writer->successors[writer->previous_token] = *exact;
        writer->previous_token = *exact;
    }
    writer->used = (uint32_t)(litl_put(out, elapsed) - payload);
    writer->last_ticks += elapsed;
    return true;
}
