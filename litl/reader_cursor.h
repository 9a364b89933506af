// Steps through the records of one stream, holding only a piece of a chunk in memory.
#pragma once

#include "litl/decoder.h"
#include "litl/reader.h"

struct litl_cursor {
    const uint8_t *next;
    const uint8_t *safe_end; // a record that starts before this is whole
    struct litl_decoded decoded;
    const uint8_t *end;
    struct litl_image *image;
    const struct litl_extent *extent, *next_extent, *end_extent;
    uint32_t next_sequence;
    uint32_t taken;      // of the extent's payload
    uint64_t bytes_read; // for the caller to count and clear
    uint8_t *piece;
    size_t piece_size;
    struct litl_decoder decoder;
};

enum litl_step {
    LITL_STEP_RECORD,
    LITL_STEP_HOLE,      // chunks are missing here
    LITL_STEP_MALFORMED, // the rest of a chunk cannot be read
    LITL_STEP_END,
};

// `piece_size` is the most that it reads at once.
void litl_cursor_open(struct litl_cursor *cursor, struct litl_image *image,
                      const struct litl_stream *stream, size_t piece_size);
void litl_cursor_close(struct litl_cursor *cursor);

// Goes to the next record, or says why not. After a loss it goes on with the next chunk.
enum litl_step litl_cursor_step(struct litl_cursor *cursor);

// The hot path: takes a step that needs no reading and no check, or returns false.
static inline __attribute__((always_inline)) bool litl_cursor_hop(struct litl_cursor *cursor) {
    if (cursor->next >= cursor->safe_end)
        return false;
    const uint8_t *next = litl_decode(&cursor->decoder, cursor->next, &cursor->decoded);
    if (!next)
        return false;
    cursor->next = next;
    return true;
}

// Of the current record, whose time is `decoder.ticks`.
static inline const uint64_t *litl_cursor_words(const struct litl_cursor *cursor) {
    return cursor->decoder.dictionary[cursor->decoded.token];
}
