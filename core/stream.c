#include "core/stream.h"

#include "core/definitions.h"
#include "core/guard.h"
#include "core/image.h"
#include "core/record.h"
#include "core/system.h"
#include "litl/encode.h"

#include <errno.h>

// Most threads record little. One that fills its first window gets one that is flushed seldom.
enum { FIRST_WINDOW = 8 << 10, LATER_WINDOW = 128 << 10 };

__thread struct hairline_thread hairline_self;

struct hairline_stream *stream_take(void) {
    struct hairline_stream *stream = image->free_streams;
    if (stream)
        image->free_streams = stream->next;
    else if (!(stream = system_map_memory(sizeof *stream, true)))
        return NULL;
    stream->busy = stream->callback_level = stream->writer.limit = 0;
    stream->level = 1;
    stream->state = STREAM_UNBORN;
    stream->understudy = NULL;
    stream->has_ended = false;
    stream->routine = NULL;
    stream->creator = 0;
    stream->identity = (struct litl_chunk){0};
    return stream;
}

void stream_stop(struct hairline_stream *stream) {
    stream->state = STREAM_STOPPED;
    stream->writer.limit = 0;
    if (hairline_self.ready == stream)
        hairline_self.ready = NULL;
}

void stream_begin(struct hairline_stream *stream, uint32_t thread, uint32_t tid, uint32_t flags) {
    struct litl_window *window = stream->writer.window;
    int error = !image_open() || image->live->stop ? -ECANCELED
                : window                           ? 0
                                                   : image_take_window(FIRST_WINDOW, &window);
    if (error) {
        image_stop(error);
        stream_stop(stream);
        if (!window)
            stream->writer.window = image_take_tally();
        return;
    }
    uint32_t number = image->live->streams;
    stream->identity = (struct litl_chunk){.stream = number,
                                           .thread = thread ? thread : number,
                                           .tid = tid,
                                           .first_ticks = hairline_now(),
                                           .flags = flags};
    stream->objects = (struct object_cache){0};
    stream->state = STREAM_RECORDING;
    litl_writer_start(&stream->writer, window, &stream->identity);
    __atomic_store_n(&image->live->streams, number + 1, __ATOMIC_RELEASE);
    image->open_streams++;
}

static void write_last_chunk(struct hairline_stream *stream) {
    struct litl_writer *writer = &stream->writer;
    int error = stream->state == STREAM_RECORDING
                    ? definitions_precede(litl_writer_seal(writer, LITL_CHUNK_LAST))
                    : -ECANCELED;
    if (!error) {
        writer->window->active = 0;
        image->open_streams--;
    } else if (writer->window && writer->window->active) {
        writer->window = NULL; // the records stay in the live file, so nothing is lost yet
    }
    if (error == -ENOENT)
        image_stop(error);
}

void stream_retire(struct hairline_stream *stream) {
    for (; stream; stream = stream->understudy) {
        write_last_chunk(stream);
        stream->next = image->free_streams;
        image->free_streams = stream;
    }
}

static void start_next_chunk(struct hairline_stream *stream) {
    struct litl_writer *writer = &stream->writer;
    struct litl_window *window = writer->window;
    if (window->size < LATER_WINDOW && image_take_window(LATER_WINDOW, &window) == 0)
        image_give_back(writer->window);
    stream->identity.sequence++;
    stream->identity.first_ticks = writer->last_ticks;
    litl_writer_start(writer, window, &stream->identity);
    for (uint32_t level = 1; level < stream->level; level++) {
        const struct hairline_open_call *call = &stream->calls[level];
        uint64_t words[] = {litl_head(LITL_RESUME, LITL_PLAIN, 1, 0) | call->function->head,
                            call->site, call->ticks};
        litl_append(writer, words, 0);
    }
}

static void flush(struct hairline_stream *stream) {
    struct guard guard = guard_enter();
    if (stream->state == STREAM_RECORDING) {
        int error = image->live->stop ? -ECANCELED
                                      : definitions_precede(litl_writer_seal(&stream->writer, 0));
        if (error) {
            image_stop(error);
            stream_stop(stream);
        } else {
            start_next_chunk(stream);
        }
    }
    guard_leave(guard);
}

void stream_count_lost(struct hairline_stream *stream, uint64_t head) {
    uint32_t function = (uint32_t)litl_function_of(head);
    if (image->functions[function] == FUNCTION_UNDEFINED) {
        struct guard guard = guard_enter();
        definitions_add_function(function);
        guard_leave(guard);
    }
    image_count_lost(stream ? stream->writer.window : NULL,
                     image->functions[function] == FUNCTION_DEFINED ? function : 0);
}

static bool names_a_variable(enum litl_meaning meaning) {
    return meaning >= LITL_LOCK_WAIT && meaning <= LITL_OBJECT;
}

// All that may be new about a record whose function and site the chunk has seen.
HAIRLINE_INLINE bool are_fields_explained(const struct hairline_stream *stream,
                                          const uint64_t *words, uint64_t ticks) {
    enum litl_meaning meaning = litl_meaning_of(words[LITL_HEAD]);
    const struct object_cache *objects = &stream->objects;
    return ticks < image->next_anchor &&
           (!names_a_variable(meaning) || (objects_are_noted(objects, words[LITL_FIELDS]) &&
                                           (meaning != LITL_CONDITION_WAIT ||
                                            objects_are_noted(objects, words[LITL_FIELDS + 1]))));
}

HAIRLINE_INLINE bool is_explained(const struct hairline_stream *stream, const uint64_t *words,
                                  uint64_t ticks) {
    uint64_t function = litl_function_of(words[LITL_HEAD]);
    return are_fields_explained(stream, words, ticks) &&
           (!function || (image->functions[function] == FUNCTION_DEFINED &&
                          objects_are_noted(&stream->objects, words[LITL_SITE])));
}

// Writes the definitions that a record needs.
static void explain(struct hairline_stream *stream, const uint64_t *words, uint64_t ticks) {
    uint32_t function = (uint32_t)litl_function_of(words[LITL_HEAD]);
    enum litl_meaning meaning = litl_meaning_of(words[LITL_HEAD]);
    objects_note(&stream->objects, words[LITL_SITE]);
    if (names_a_variable(meaning))
        objects_note(&stream->objects, words[LITL_FIELDS]);
    if (meaning == LITL_CONDITION_WAIT)
        objects_note(&stream->objects, words[LITL_FIELDS + 1]);
    if (ticks < image->next_anchor && (!function || image->functions[function] == FUNCTION_DEFINED))
        return;
    struct guard guard = guard_enter();
    if (stream->state == STREAM_RECORDING) {
        definitions_add_function(function);
        if (ticks >= image->next_anchor)
            definitions_add_anchor();
        if (image->live->stop)
            stream_stop(stream);
    }
    guard_leave(guard);
}

__attribute__((noinline)) static void append_any(struct hairline_stream *stream,
                                                 const uint64_t *words, uint64_t ticks) {
    enum litl_phase phase = litl_phase_of(words[LITL_HEAD]);
    // An entry is stamped again after slow work, which is no part of the call.
    if (stream->state == STREAM_RECORDING && !is_explained(stream, words, ticks)) {
        explain(stream, words, ticks);
        ticks = phase == LITL_ENTER ? hairline_now() : ticks;
    }
    while (stream->state == STREAM_RECORDING && !litl_append(&stream->writer, words, ticks)) {
        flush(stream);
        ticks = phase == LITL_ENTER ? hairline_now() : ticks;
    }
    if (stream->state == STREAM_STOPPED && (phase == LITL_ENTER || phase == LITL_INSTANT))
        stream_count_lost(stream, words[LITL_HEAD]);
}

#define APPEND(count)                                                                     \
    void hairline_append_##count(struct hairline_stream *stream, const uint64_t *words,   \
                                 uint64_t ticks) {                                        \
        struct litl_writer *writer = &stream->writer;                                     \
        if (writer->used < writer->limit && are_fields_explained(stream, words, ticks) && \
            litl_encode(writer, words, count, ticks, true))                               \
            litl_publish(writer);                                                         \
        else                                                                              \
            append_any(stream, words, ticks);                                             \
    }
HAIRLINE_RECORD_LENGTHS(APPEND)

void hairline_fold_enter(struct hairline_stream *stream, uint64_t head, uintptr_t site) {
    uint64_t words[LITL_WORDS] = {head, site};
    if (stream->state == STREAM_RECORDING && !is_explained(stream, words, 0))
        explain(stream, words, 0);
    while (stream->state == STREAM_RECORDING &&
           !litl_fold_enter(&stream->writer, (uint32_t)litl_function_of(head), site,
                            stream->poll_ticks = hairline_now()))
        flush(stream);
    if (stream->state == STREAM_STOPPED)
        stream_count_lost(stream, head);
}

void hairline_fold_leave(struct hairline_stream *stream) {
    uint64_t ticks = hairline_now();
    if (stream->state == STREAM_RECORDING && !litl_fold_leave(&stream->writer, ticks))
        hairline_put(stream, LITL_LEAVE, 0, 0, HAIRLINE_VALUES(LITL_PLAIN), ticks);
}
