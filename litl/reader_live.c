#include "litl/reader_live.h"

#include "litl/reader_extent.h"
#include "litl/reader_io.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_tally(struct litl_image *image, const struct litl_tally *tally) {
    for (unsigned slot = 0; slot < LITL_TALLY_SLOTS; slot++) {
        if (tally->slots[slot] == 0)
            continue;
        image->tallies = litl_grow(image->tallies, image->tally_count, sizeof *image->tallies);
        image->tallies[image->tally_count++] = tally->slots[slot];
    }
}

static bool read_window(int descriptor, uint64_t offset, struct litl_window *window) {
    return litl_read_at(descriptor, offset, window, sizeof *window) == sizeof *window &&
           window->magic == LITL_WINDOW_MAGIC && window->size >= sizeof *window &&
           window->size <= LITL_MAX_CHUNK + sizeof *window &&
           window->used <= window->size - sizeof *window;
}

// A window that has moved on meanwhile has left its chunk in the trace file.
static bool has_moved_on(int descriptor, uint64_t offset, const struct litl_window *window) {
    struct litl_window again;
    return !read_window(descriptor, offset, &again) || !again.active || again.used < window->used ||
           again.chunk.stream != window->chunk.stream ||
           again.chunk.sequence != window->chunk.sequence;
}

static void copy_window(struct litl_image *image, int descriptor, uint64_t offset,
                        const struct litl_window *window) {
    uint8_t *payload = litl_resize(NULL, (size_t)window->used + 1);
    struct litl_chunk chunk = window->chunk;
    chunk.size = (uint32_t)litl_read_at(descriptor, offset + sizeof *window, payload, window->used);
    if (!has_moved_on(descriptor, offset, window)) {
        bool folds = chunk.size == window->used && window->fold.count > 0 &&
                     window->fold.position == window->used;
        struct litl_extent *extent =
            litl_extent_add_unsealed(image, &chunk, payload, folds ? &window->fold : NULL);
        extent->is_current &= chunk.size == window->used;
        if (!extent->is_current)
            image->problems |= LITL_BAD_LIVE_FILE;
    }
    free(payload);
}

// Copies either the windows of definitions or all the others.
static void copy_windows(struct litl_image *image, int descriptor, const struct litl_live *live,
                         bool of_definitions) {
    uint64_t offset = live->first_window;
    while (offset < live->size) {
        struct litl_window window;
        if (!read_window(descriptor, offset, &window)) {
            image->problems |= LITL_BAD_LIVE_FILE;
            offset += LITL_WINDOW_ALIGNMENT - offset % LITL_WINDOW_ALIGNMENT;
            continue;
        }
        if (!of_definitions)
            add_tally(image, &window.tally);
        if (window.active && (window.chunk.stream == LITL_DEFINITION_STREAM) == of_definitions)
            copy_window(image, descriptor, offset, &window);
        offset += window.size;
    }
}

static bool read_head(const struct litl_image *image, int descriptor, struct litl_live *live) {
    return litl_read_at(descriptor, 0, live, sizeof *live) == sizeof *live &&
           live->magic == LITL_LIVE_MAGIC &&
           (live->job == image->header.job || image->problems & LITL_BAD_HEADER);
}

static uint64_t read_open_file(struct litl_image *image, int descriptor) {
    struct litl_live live;
    // Definitions come last, so that they cover all the records of a running process.
    for (int of_definitions = 0; of_definitions <= 1; of_definitions++) {
        struct stat status;
        if (!read_head(image, descriptor, &live) || fstat(descriptor, &status) != 0)
            break;
        if (live.size > (uint64_t)status.st_size) {
            image->problems |= LITL_BAD_LIVE_FILE;
            live.size = (uint64_t)status.st_size;
        }
        copy_windows(image, descriptor, &live, of_definitions);
    }
    if (!read_head(image, descriptor, &live)) {
        image->problems |= LITL_BAD_LIVE_FILE;
        return UINT64_MAX;
    }
    add_tally(image, &live.tally);
    image->stop = live.stop;
    image->exited = live.exited;
    return live.committed;
}

uint64_t litl_live_read(struct litl_image *image) {
    size_t size = strlen(image->path) + sizeof LITL_LIVE_SUFFIX;
    char *path = litl_resize(NULL, size);
    int stem = (int)(strlen(image->path) - strlen(LITL_TRACE_SUFFIX));
    (void)snprintf(path, size, "%.*s%s", stem, image->path, LITL_LIVE_SUFFIX);
    struct stat status;
    int descriptor = litl_open_plain(path, &status);
    image->has_live_file = descriptor >= 0 || errno != ENOENT;
    free(path);
    if (descriptor < 0) {
        image->problems |= image->has_live_file ? LITL_BAD_LIVE_FILE : 0;
        return UINT64_MAX;
    }
    uint64_t committed = read_open_file(image, descriptor);
    close(descriptor);
    return committed;
}
