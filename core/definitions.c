#include "core/definitions.h"

#include "core/clock.h"
#include "core/guard.h"
#include "core/image.h"
#include "core/module.h"
#include "core/stream.h"
#include "core/system.h"
#include "litl/checksum.h"

#include <errno.h>

// Anchors come at doubling distances, up to some seconds.
#define LONGEST_ANCHOR_DISTANCE (UINT64_C(1) << 31)

static struct {
    const struct hairline_function *function;
    const char *module;
} enabled[IMAGE_MAX_FUNCTIONS];

void hairline_enable(const char *module, struct hairline_function *function) {
    static uint32_t count;
    if (function->head || count + 1 == IMAGE_MAX_FUNCTIONS)
        return;
    count++;
    enabled[count].function = function;
    enabled[count].module = module;
    __atomic_store_n(&function->head, litl_head(0, LITL_PLAIN, 0, count), __ATOMIC_RELEASE);
}

static int commit(const struct litl_chunk *chunk) {
    int error = image_append(chunk);
    if (!error)
        litl_writer_start(&image->definitions, image->definitions.window,
                          &(struct litl_chunk){.sequence = chunk->sequence + 1});
    return error;
}

int definitions_precede(const struct litl_chunk *records) {
    int error = image->definitions.used ? commit(litl_writer_seal(&image->definitions, 0)) : 0;
    return error ? error : image_append(records);
}

// One that no window can hold is a chunk of its own, in place of the empty window's.
static int add_large(const struct litl_definition *definition, size_t bound) {
    if (bound > LITL_MAX_CHUNK)
        return -EMSGSIZE;
    struct litl_chunk *chunk = system_map_memory(sizeof *chunk + bound, false);
    if (!chunk)
        return -ENOMEM;
    uint8_t *payload = (uint8_t *)(chunk + 1);
    *chunk = image->definitions.window->chunk;
    chunk->size = (uint32_t)(litl_definition_put(payload, definition) - payload);
    chunk->checksum = litl_chunk_checksum(chunk);
    int error = commit(chunk);
    SYSTEM(munmap, chunk, sizeof *chunk + bound);
    return error;
}

static int add(const struct litl_definition *definition) {
    struct litl_writer *writer = &image->definitions;
    size_t bound = litl_definition_bound(definition);
    int error = writer->used + bound > writer->capacity ? commit(litl_writer_seal(writer, 0)) : 0;
    if (error || bound > writer->capacity)
        return error ? error : add_large(definition, bound);
    uint8_t *payload = writer->window->payload;
    writer->used = (uint32_t)(litl_definition_put(payload + writer->used, definition) - payload);
    litl_publish(writer);
    return 0;
}

bool definitions_add(const struct litl_definition *definition) {
    // What room is left after a stop goes to the names of the functions that are counted.
    if (!image_open() || (image->live->stop && definition->type != LITL_DEFINE_FUNCTION))
        return false;
    int error = add(definition);
    if (error)
        image_stop(error);
    return !error;
}

void definitions_add_function(uint32_t function) {
    if (function == 0 || image->functions[function] != FUNCTION_UNDEFINED)
        return;
    const uint64_t numbers[] = {function, enabled[function].function->role};
    bool added = definitions_add(
        &(struct litl_definition){LITL_DEFINE_FUNCTION,
                                  2,
                                  numbers,
                                  {enabled[function].function->name, enabled[function].module}});
    image->functions[function] = added ? FUNCTION_DEFINED : FUNCTION_UNDEFINABLE;
}

void definitions_add_anchor(void) {
    struct litl_anchor now = clock_anchor();
    const uint64_t numbers[] = {now.ticks, now.monotonic_ns, now.real_ns};
    uint64_t age = now.ticks - image->start.ticks;
    if (definitions_add(&(struct litl_definition){LITL_DEFINE_ANCHOR, 3, numbers, {0}}))
        image->next_anchor =
            now.ticks + (age < LONGEST_ANCHOR_DISTANCE ? age : LONGEST_ANCHOR_DISTANCE);
}

void hairline_define(const struct litl_definition *definition) {
    struct hairline_stream *stream = hairline_self.stream;
    if (stream && stream->state == STREAM_STOPPED)
        return;
    struct guard guard = guard_enter();
    // Records that went on without it would be read with what their handle meant before.
    if (!definitions_add(definition) && stream && stream->state == STREAM_RECORDING)
        stream_stop(stream);
    image->is_rank |= definition->type == LITL_DEFINE_RANK;
    guard_leave(guard);
}
