// Turns the payload of one chunk back into records. It trusts nothing in the bytes.
#pragma once

#include "litl/record.h"

#include <stdbool.h>

struct litl_decoder {
    uint64_t ticks;
    unsigned next_token;
    unsigned tokens_in_use;
    uint64_t dictionary[LITL_TOKENS + 1][LITL_WORDS];
};

// Which entry of the dictionary holds the record just decoded. `base` is the entry that a literal
// was derived from, and `changed` has a bit for each word that differs from it: 0 for a repeat.
struct litl_decoded {
    uint8_t token, base, changed;
};

static inline void litl_decoder_start(struct litl_decoder *decoder, uint64_t first_ticks) {
    decoder->ticks = first_ticks;
    decoder->next_token = decoder->tokens_in_use = 0;
}

const uint8_t *litl_decode_literal(struct litl_decoder *decoder, const uint8_t *in,
                                   struct litl_decoded *decoded);

// Returns the end of the record at `in`, or NULL where it is malformed. Reads at most
// LITL_MAX_RECORD bytes, so the caller pads its buffer and checks the end afterwards.
static inline const uint8_t *litl_decode(struct litl_decoder *decoder, const uint8_t *in,
                                         struct litl_decoded *decoded) {
    if (__builtin_expect(*in < decoder->tokens_in_use, 1)) {
        decoded->token = *in++;
        decoded->changed = 0;
    } else if (!(in = litl_decode_literal(decoder, in, decoded))) {
        return NULL;
    }
    uint64_t elapsed;
    in = litl_get(in, &elapsed);
    decoder->ticks += elapsed;
    return in;
}
