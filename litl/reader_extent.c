#include "litl/reader_extent.h"

#include "litl/decoder.h"
#include "litl/reader_io.h"

static struct litl_extent *append(struct litl_image *image, const struct litl_chunk *chunk) {
    image->extents = litl_grow(image->extents, image->extent_count, sizeof *image->extents);
    struct litl_extent *extent = &image->extents[image->extent_count++];
    *extent = (struct litl_extent){.chunk = *chunk, .begin_ticks = chunk->first_ticks};
    return extent;
}

// Finds the time of the first record, and whether the image has a call. With `to_the_end`, also
// finds where the last whole record ends and its time.
static void survey(struct litl_image *image, struct litl_extent *extent, const uint8_t *payload,
                   bool to_the_end) {
    if (extent->chunk.stream == LITL_DEFINITION_STREAM)
        return;
    struct litl_decoder decoder;
    litl_decoder_start(&decoder, extent->chunk.first_ticks);
    const uint8_t *in = payload, *end = payload + extent->chunk.size;
    uint64_t last_ticks = decoder.ticks;
    while (in < end && (to_the_end || in == payload || !image->has_call)) {
        struct litl_decoded decoded;
        const uint8_t *next = litl_decode(&decoder, in, &decoded);
        if (!next || next > end)
            break;
        if (in == payload)
            extent->begin_ticks = decoder.ticks;
        enum litl_phase phase = litl_phase_of(decoder.dictionary[decoded.token][LITL_HEAD]);
        image->has_call |= phase == LITL_ENTER || phase == LITL_INSTANT || phase == LITL_RESUME;
        last_ticks = decoder.ticks;
        in = next;
    }
    if (to_the_end) {
        extent->chunk.size = (uint32_t)(in - payload);
        extent->chunk.last_ticks = last_ticks;
    }
}

void litl_extent_add(struct litl_image *image, const struct litl_chunk *chunk,
                     const uint8_t *payload, uint64_t offset) {
    struct litl_extent *extent = append(image, chunk);
    extent->offset = offset;
    survey(image, extent, payload, false);
}

// Spells the fold out behind the payload, so that a cursor meets nothing but ordinary records.
static void append_fold(struct litl_extent *extent, const struct litl_fold *fold) {
    struct litl_unfolding unfolding = {.fold = fold};
    struct litl_record record;
    uint64_t ticks = extent->chunk.last_ticks;
    uint8_t *out = extent->copy + extent->chunk.size;
    while (litl_unfold(&unfolding, &record)) {
        *out++ = LITL_LITERAL;
        *out++ = LITL_LITERAL;
        *out++ = (1U << LITL_WORDS) - 1;
        for (unsigned i = 0; i < LITL_WORDS; i++)
            out = litl_put(out, litl_zigzag(record.words[i]));
        uint64_t elapsed = record.ticks > ticks ? record.ticks - ticks : 0;
        out = litl_put(out, elapsed);
        ticks += elapsed;
    }
    extent->chunk.size = (uint32_t)(out - extent->copy);
}

struct litl_extent *litl_extent_add_unsealed(struct litl_image *image,
                                             const struct litl_chunk *chunk, const uint8_t *payload,
                                             const struct litl_fold *fold) {
    struct litl_extent *extent = append(image, chunk);
    size_t spare = (size_t)(fold ? LITL_MAX_UNFOLDED + 1 : 1) * LITL_MAX_RECORD;
    extent->copy = litl_resize(NULL, chunk->size + spare);
    memcpy(extent->copy, payload, chunk->size);
    memset(extent->copy + chunk->size, 0, spare);
    extent->chunk.flags &= LITL_CHUNK_LIBRARY;
    survey(image, extent, extent->copy, true);
    extent->is_current = extent->chunk.size == chunk->size;
    if (fold && extent->is_current && chunk->stream != LITL_DEFINITION_STREAM) {
        append_fold(extent, fold);
        survey(image, extent, extent->copy, true);
    }
    return extent;
}
