#include "litl/decoder.h"

const uint8_t *litl_decode_literal(struct litl_decoder *decoder, const uint8_t *in,
                                   struct litl_decoded *decoded) {
    unsigned base = in[1], changed = in[2];
    if (in[0] != LITL_LITERAL || changed == 0 ||
        (base != LITL_LITERAL && base >= decoder->tokens_in_use))
        return NULL;
    in += 3;
    unsigned token = decoder->next_token;
    uint64_t *words = decoder->dictionary[token];
    if (base == LITL_LITERAL)
        memset(words, 0, sizeof decoder->dictionary[token]);
    else if (base != token)
        memcpy(words, decoder->dictionary[base], sizeof decoder->dictionary[token]);
    for (unsigned left = changed; left; left &= left - 1) {
        uint64_t difference;
        in = litl_get(in, &difference);
        words[__builtin_ctz(left)] += litl_unzigzag(difference);
    }
    if (changed & 1U << LITL_HEAD)
        for (unsigned i = litl_words_of(words[LITL_HEAD]); i < LITL_WORDS; i++)
            words[i] = 0;

    if (token == decoder->tokens_in_use)
        decoder->tokens_in_use++;
    decoder->next_token = token + 1 < LITL_TOKENS ? token + 1 : 0;
    *decoded = (struct litl_decoded){(uint8_t)token, (uint8_t)base, (uint8_t)changed};
    return in;
}
