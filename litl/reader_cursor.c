#include "litl/reader_cursor.h"

#include "litl/reader_io.h"

#include <stdlib.h>

void litl_cursor_open(struct litl_cursor *cursor, struct litl_image *image,
                      const struct litl_stream *stream, size_t piece_size) {
    // Most threads are short, so the dictionary stays untouched until it is used.
    memset(cursor, 0, offsetof(struct litl_cursor, decoder.dictionary));
    cursor->image = image;
    cursor->next_extent = stream->extents;
    cursor->end_extent = stream->extents + stream->count;
    if (stream->count == 1 && stream->extents->chunk.size < piece_size)
        piece_size = stream->extents->chunk.size;
    cursor->piece_size = piece_size + LITL_MAX_RECORD;
    cursor->piece = litl_resize(NULL, cursor->piece_size + LITL_MAX_RECORD);
    cursor->next = cursor->safe_end = cursor->end = cursor->piece;
}

void litl_cursor_close(struct litl_cursor *cursor) {
    free(cursor->piece);
}

static size_t unread(const struct litl_cursor *cursor) {
    return cursor->extent ? cursor->extent->chunk.size - cursor->taken : 0;
}

static bool read_piece(struct litl_cursor *cursor) {
    size_t kept = (size_t)(cursor->end - cursor->next);
    size_t size = cursor->piece_size - kept;
    if (size > unread(cursor))
        size = unread(cursor);
    memmove(cursor->piece, cursor->next, kept);
    if (!litl_extent_read(cursor->image, cursor->extent, cursor->taken, cursor->piece + kept, size))
        return false;
    cursor->taken += (uint32_t)size;
    cursor->bytes_read += size;
    size += kept;
    memset(cursor->piece + size, 0, LITL_MAX_RECORD);
    cursor->next = cursor->piece;
    cursor->end = cursor->piece + size;
    cursor->safe_end = size > LITL_MAX_RECORD ? cursor->end - LITL_MAX_RECORD : cursor->piece;
    return true;
}

static enum litl_step give_up_chunk(struct litl_cursor *cursor) {
    cursor->next = cursor->safe_end = cursor->end;
    cursor->extent = NULL;
    return LITL_STEP_MALFORMED;
}

enum litl_step litl_cursor_step(struct litl_cursor *cursor) {
    while (cursor->next == cursor->end && unread(cursor) == 0) {
        if (cursor->next_extent == cursor->end_extent)
            return LITL_STEP_END;
        cursor->extent = cursor->next_extent++;
        cursor->taken = 0;
        const struct litl_chunk *chunk = &cursor->extent->chunk;
        litl_decoder_start(&cursor->decoder, chunk->first_ticks);
        bool follows = chunk->sequence == cursor->next_sequence;
        cursor->next_sequence = chunk->sequence + 1;
        if (!follows)
            return LITL_STEP_HOLE;
    }
    if (cursor->next >= cursor->safe_end && unread(cursor) > 0 && !read_piece(cursor))
        return give_up_chunk(cursor);
    const uint8_t *next = litl_decode(&cursor->decoder, cursor->next, &cursor->decoded);
    if (!next || next > cursor->end)
        return give_up_chunk(cursor);
    cursor->next = next;
    return LITL_STEP_RECORD;
}
