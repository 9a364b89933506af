#include "litl/reader.h"

#include "litl/checksum.h"
#include "litl/reader_io.h"
#include "litl/reader_live.h"
#include "litl/reader_scan.h"
#include "litl/vocabulary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum litl_opening read_header(struct litl_image *image, int descriptor) {
    struct litl_header *header = &image->header;
    size_t size = litl_read_at(descriptor, 0, header, sizeof *header);
    bool has_magic = memcmp(header->magic, LITL_TRACE_MAGIC, sizeof header->magic) == 0;
    if (has_magic && header->version > LITL_VERSION)
        return LITL_NEWER;
    if (size < sizeof *header)
        return LITL_NO_HEADER;
    if (!has_magic || header->version == 0 || header->size != sizeof *header ||
        header->checksum != litl_header_checksum(header))
        image->problems |= LITL_BAD_HEADER;
    header->boot_id[sizeof header->boot_id - 1] = 0;
    header->host[sizeof header->host - 1] = 0;
    header->program[sizeof header->program - 1] = 0;
    return LITL_OPENED;
}

enum litl_opening litl_image_open(struct litl_image *image, const char *path) {
    size_t size = strlen(path) + 1;
    *image = (struct litl_image){.descriptor = -1};
    image->path = memcpy(litl_resize(NULL, size), path, size);
    struct stat status;
    int descriptor = litl_open_plain(path, &status);
    if (descriptor < 0)
        return errno ? LITL_UNREADABLE : LITL_NO_PLAIN_FILE;
    image->size = (uint64_t)status.st_size;
    image->device = status.st_dev;
    image->inode = status.st_ino;
    enum litl_opening opening = read_header(image, descriptor);
    close(descriptor);
    return opening;
}

static uint64_t name_of(const struct litl_extent *extent) {
    return (uint64_t)extent->chunk.stream << 32 | extent->chunk.sequence;
}

// Among chunks of one name, a sealed one comes first, and then the longest.
static int compare_extents(const void *left, const void *right) {
    const struct litl_extent *a = left, *b = right;
    if (name_of(a) != name_of(b))
        return name_of(a) < name_of(b) ? -1 : 1;
    if (!a->copy != !b->copy)
        return a->copy ? 1 : -1;
    return (a->chunk.size < b->chunk.size) - (a->chunk.size > b->chunk.size);
}

static void drop_stale_extents(struct litl_image *image) {
    if (image->extent_count == 0)
        return;
    qsort(image->extents, image->extent_count, sizeof *image->extents, compare_extents);
    size_t kept = 1;
    for (size_t i = 1; i < image->extent_count; i++) {
        if (name_of(&image->extents[i]) != name_of(&image->extents[kept - 1]))
            image->extents[kept++] = image->extents[i];
        else
            free(image->extents[i].copy);
    }
    image->extent_count = kept;
}

static void extend_stream(struct litl_stream *stream, const struct litl_extent *extent) {
    stream->has_hole |= extent->chunk.sequence != stream->count++;
    if (extent->chunk.size == 0)
        return;
    if (!stream->has_record)
        stream->begin_ticks = stream->end_ticks = extent->begin_ticks;
    stream->has_record = true;
    if (extent->chunk.last_ticks > stream->end_ticks)
        stream->end_ticks = extent->chunk.last_ticks;
}

static void form_streams(struct litl_image *image) {
    for (size_t i = 0; i < image->extent_count; i++) {
        const struct litl_extent *extent = &image->extents[i];
        if (i == 0 || extent->chunk.stream != extent[-1].chunk.stream) {
            image->streams = litl_grow(image->streams, image->stream_count, sizeof *image->streams);
            image->streams[image->stream_count++] = (struct litl_stream){.extents = extent};
        }
        extend_stream(&image->streams[image->stream_count - 1], extent);
    }
}

static void find_losses(struct litl_image *image) {
    // A process that is killed just after a flush leaves a stream with no current window.
    bool may_lack_window = image->has_live_file && !(image->problems & ~LITL_BAD_HEADER);
    bool is_missing = image->stream_count < image->streams_at_end;
    for (size_t i = 0; i < image->stream_count; i++) {
        struct litl_stream *stream = &image->streams[i];
        const struct litl_extent *last = &stream->extents[stream->count - 1];
        bool is_whole = last->chunk.flags & LITL_CHUNK_LAST || last->is_current || may_lack_window;
        stream->is_cut = !is_whole || image->stop != LITL_STOP_NONE;
        is_missing |= stream->has_hole || !is_whole;
    }
    if (!image->has_live_file && image->streams_at_end == 0 && !(image->problems & LITL_BAD_CHUNKS))
        image->problems |= LITL_TRUNCATED;
    if (is_missing && !(image->problems & ~LITL_BAD_HEADER))
        image->problems |= LITL_MISSING_CHUNKS;
}

void litl_image_index(struct litl_image *image, void (*advance)(void *state, uint64_t bytes),
                      void *state) {
    uint64_t committed = litl_live_read(image);
    struct stat status;
    image->size = fstat(litl_descriptor(image), &status) == 0 ? (uint64_t)status.st_size : 0;
    if (committed != UINT64_MAX && committed > image->size)
        image->problems |= LITL_TRUNCATED;
    litl_scan(image, committed < image->size ? committed : image->size, advance, state);
    image->exited |= image->streams_at_end > 0;
    drop_stale_extents(image);
    form_streams(image);
    find_losses(image);
}

void litl_image_close(struct litl_image *image) {
    litl_descriptor_close(image);
    for (size_t i = 0; i < image->extent_count; i++)
        free(image->extents[i].copy);
    free(image->extents);
    free(image->streams);
    free(image->tallies);
    free(image->path);
}

bool litl_extent_read(struct litl_image *image, const struct litl_extent *extent, size_t from,
                      void *bytes, size_t size) {
    if (!extent->copy)
        return litl_read_at(litl_descriptor(image), extent->offset + from, bytes, size) == size;
    memcpy(bytes, extent->copy + from, size);
    return true;
}
