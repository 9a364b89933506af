// A record in memory, and the constants of its encoding that the writer and the decoder share.
#pragma once

#include "litl/format.h"
#include "litl/varint.h"
#include "litl/vocabulary.h"

struct litl_record {
    uint64_t ticks;
    uint64_t words[LITL_WORDS];
};

enum {
    // A record opens with a token of the dictionary, or with LITL_LITERAL to add one. As the base
    // of a literal, that same value stands for a record of zeros.
    LITL_TOKENS = 255,
    LITL_LITERAL = 255,
    LITL_MAX_RECORD = 3 + (LITL_WORDS + 1) * LITL_VARINT_MAX,
    LITL_MAX_UNFOLDED = 2 * LITL_FOLD_SLOTS + 1,
};

// Spells a fold out, one record a step. The writer does so when the run ends, and a reader when
// the process died before that.
struct litl_unfolding {
    const struct litl_fold *fold;
    unsigned step;
    uint64_t elapsed;
};
_Bool litl_unfold(struct litl_unfolding *unfolding, struct litl_record *record);
