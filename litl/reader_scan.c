#include "litl/reader_scan.h"

#include "litl/checksum.h"
#include "litl/reader_extent.h"
#include "litl/reader_io.h"
#include "litl/record.h"

#include <stdlib.h>

enum { READ_AHEAD = 128 << 10 };

struct scan {
    struct litl_image *image;
    uint64_t size;
    uint64_t patience; // bytes that may still be summed in vain, which keeps the search linear
    uint8_t *buffer;
    size_t capacity, filled;
    uint64_t start; // of the buffer in the file
};

static size_t at_most(uint64_t value, size_t limit) {
    return value < limit ? (size_t)value : limit;
}

// Returns `size` bytes of the file with padding behind them, or NULL where it lacks some.
static const uint8_t *view(struct scan *scan, uint64_t offset, size_t size) {
    if (size > scan->size - offset)
        return NULL;
    if (scan->buffer && offset >= scan->start && offset + size <= scan->start + scan->filled)
        return scan->buffer + (offset - scan->start);
    // Reads up to the next chunk's header at least, which saves a call for each chunk.
    size_t wanted = size + sizeof(struct litl_chunk);
    wanted = at_most(scan->size - offset, wanted > READ_AHEAD ? wanted : READ_AHEAD);
    if (!scan->buffer || wanted > scan->capacity) {
        scan->buffer = litl_resize(scan->buffer, wanted + LITL_MAX_RECORD);
        scan->capacity = wanted;
    }
    scan->start = offset;
    scan->filled = litl_read_at(litl_descriptor(scan->image), offset, scan->buffer, wanted);
    memset(scan->buffer + scan->filled, 0, LITL_MAX_RECORD);
    return scan->filled >= size ? scan->buffer : NULL;
}

static bool read_chunk_header(struct scan *scan, uint64_t offset, struct litl_chunk *chunk) {
    const uint8_t *bytes = view(scan, offset, sizeof *chunk);
    if (!bytes)
        return false;
    memcpy(chunk, bytes, sizeof *chunk);
    return chunk->magic == LITL_CHUNK_MAGIC && chunk->size <= LITL_MAX_CHUNK;
}

// Returns the length of the intact chunk at `offset`, or 0.
static size_t take_chunk(struct scan *scan, uint64_t offset) {
    struct litl_chunk chunk;
    if (!read_chunk_header(scan, offset, &chunk) || chunk.size > scan->patience)
        return 0;
    size_t length = sizeof chunk + chunk.size, skipped = offsetof(struct litl_chunk, stream);
    const uint8_t *bytes = view(scan, offset, length);
    if (!bytes)
        return 0;
    if (litl_checksum(bytes + skipped, length - skipped) != chunk.checksum) {
        scan->patience -= chunk.size;
        return 0;
    }
    if (chunk.flags & LITL_CHUNK_END)
        scan->image->streams_at_end = chunk.sequence;
    else
        litl_extent_add(scan->image, &chunk, bytes + sizeof chunk, offset + sizeof chunk);
    return length;
}

static uint64_t find_magic(struct scan *scan, uint64_t offset) {
    const uint32_t magic = LITL_CHUNK_MAGIC;
    const uint8_t *bytes;
    while ((bytes = view(scan, offset, sizeof(struct litl_chunk)))) {
        size_t size = scan->filled - (size_t)(bytes - scan->buffer);
        const uint8_t *found = memmem(bytes, size, &magic, sizeof magic);
        if (found)
            return offset + (uint64_t)(found - bytes);
        offset += size - (sizeof magic - 1);
    }
    return scan->size;
}

// The chunk that the file ends in has no checksum to go by, but what is left of it is unchanged.
static void take_stump(struct scan *scan, uint64_t offset) {
    struct litl_chunk chunk;
    uint64_t left = scan->size - offset;
    if (left < sizeof chunk) {
        scan->image->problems |= LITL_TRUNCATED;
        return;
    }
    if (!read_chunk_header(scan, offset, &chunk) || chunk.size <= left - sizeof chunk) {
        scan->image->problems |= LITL_BAD_CHUNKS;
        return;
    }
    scan->image->problems |= LITL_TRUNCATED;
    chunk.size = (uint32_t)(left - sizeof chunk);
    const uint8_t *payload = view(scan, offset + sizeof chunk, chunk.size);
    if (payload)
        litl_extent_add_unsealed(scan->image, &chunk, payload, NULL)->is_current = false;
}

void litl_scan(struct litl_image *image, uint64_t size, void (*advance)(void *, uint64_t),
               void *state) {
    struct scan scan = {.image = image, .size = size, .patience = 8 * size};
    uint64_t offset = sizeof image->header, intact = offset;
    while (offset < size) {
        size_t length = take_chunk(&scan, offset);
        uint64_t next = length ? offset + length : find_magic(&scan, offset + 1);
        if (length > 0) {
            image->problems |= offset > intact ? LITL_BAD_CHUNKS : 0;
            intact = next;
        }
        advance(state, next - offset);
        offset = next;
    }
    if (intact < size)
        take_stump(&scan, intact);
    free(scan.buffer);
}
