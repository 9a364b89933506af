// Encodes one stream's records into a window. A record that repeats an earlier one costs a token
// and a time; any other is written as its difference from the most similar one.
// The writer does no I/O, and its window is valid to a reader between any two instructions.
#pragma once

#include "litl/record.h"

#include <stdbool.h>

#define LITL_INLINE static inline __attribute__((always_inline))

enum { LITL_EXACT_BITS = 12, LITL_FAMILY_BITS = 10 };

struct litl_writer {
    uint32_t used;
    uint32_t limit; // a record may start below this; 0 while a fold stands
    uint64_t last_ticks;
    struct litl_window *window;
    uint32_t capacity;
    uint8_t next_token;
    uint8_t latest_token;
    uint8_t tokens_in_use;
    bool folding;
    // Among the records with fields: the last one, and the one that followed each last time.
    uint8_t previous_token;
    uint8_t successors[LITL_TOKENS + 1];
    // Two hints at the token to compare with: by all the words, and by head and site alone.
    uint8_t by_words[1 << LITL_EXACT_BITS];
    uint8_t by_family[1 << LITL_FAMILY_BITS];
    _Alignas(64) uint64_t dictionary[LITL_TOKENS + 1][LITL_WORDS];
};

// Starts the chunk that `identity` names (stream, sequence, thread, tid, first_ticks and flags).
// Whatever the window held must be safe in the trace file by now.
void litl_writer_start(struct litl_writer *writer, struct litl_window *window,
                       const struct litl_chunk *identity);

// Completes the window's chunk header. The chunk is then ready to be copied to the trace file.
const struct litl_chunk *litl_writer_seal(struct litl_writer *writer, uint32_t flags);

// Makes every next record a literal once.
void litl_writer_forget(struct litl_writer *writer);

// Drops what an append that never finished has left behind.
void litl_writer_recover(struct litl_writer *writer);

// Returns false when the window is full. A time before the previous record's is raised to it.
bool litl_append(struct litl_writer *writer, const uint64_t *words, uint64_t ticks);

// Enters a call that may turn out to belong to a fold. Any record that follows makes it an
// ordinary entry. Returns false when the window is full.
bool litl_fold_enter(struct litl_writer *writer, uint32_t function, uint64_t site, uint64_t ticks);

// Leaves that call into the fold. Returns false where it has become an ordinary entry.
bool litl_fold_leave(struct litl_writer *writer, uint64_t ticks);

// Counts a call that could not be recorded. Safe from any thread and from signal handlers.
void litl_tally_add(struct litl_tally *tally, uint32_t function);
// The word that it adds one to.
uint64_t *litl_tally_slot(struct litl_tally *tally, uint32_t function);

LITL_INLINE unsigned litl_hint(const uint64_t *words, unsigned count, unsigned bits) {
    uint64_t hash = words[0];
#pragma GCC unroll 8
    for (unsigned i = 1; i < count; i++)
        hash = (hash << 19 | hash >> 45) + words[i];
    return (unsigned)(hash * 0x9e3779b97f4a7c15U >> (64 - bits));
}

LITL_INLINE bool litl_begins_with(const uint64_t *entry, const uint64_t *words, unsigned count) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++)
        if (__builtin_expect(words[i] != entry[i], 0))
            return false;
    return true;
}

static inline void litl_publish(struct litl_writer *writer) {
    __atomic_store_n(&writer->window->used, writer->used, __ATOMIC_RELEASE);
}

// The hot path: appends the record that was to be expected, where it closely follows the previous
// one. Returns false, having changed nothing, for any other. A record with fields is expected where
// it came last time, which spares hashing them.
LITL_INLINE bool litl_append_repeat(struct litl_writer *writer, const uint64_t *words,
                                    unsigned count, uint64_t ticks) {
    size_t token = count > LITL_FIELDS ? writer->successors[writer->previous_token]
                                       : writer->by_words[litl_hint(words, count, LITL_EXACT_BITS)];
    if (!litl_begins_with(writer->dictionary[token], words, count))
        return false;
    uint64_t elapsed = ticks - writer->last_ticks;
    uint32_t used = writer->used;
    if (__builtin_expect(used >= writer->limit, 0))
        return false;
    struct litl_window *window = writer->window;
    if (__builtin_expect(elapsed < LITL_BYTE_VARINT_END, 1)) {
        uint16_t bytes = (uint16_t)(token | elapsed * 2 << 8);
        memcpy(window->payload + used, &bytes, sizeof bytes);
        used += 2;
    } else if (elapsed < LITL_SHORT_VARINT_END) {
        window->payload[used] = (uint8_t)token;
        litl_put_short(window->payload + used + 1, (uint32_t)elapsed);
        used += 3;
    } else {
        return false;
    }
    if (count > LITL_FIELDS)
        writer->previous_token = (uint8_t)token;
    writer->last_ticks = ticks;
    writer->used = used;
    __atomic_store_n(&window->used, used, __ATOMIC_RELEASE);
    return true;
}
