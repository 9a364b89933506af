// A stream: one thread's writer, with its open calls. Its memory is wiped in a forked child, which
// is how the hot path keeps out of the parent's windows at no cost.
#pragma once

#include "core/export.h"
#include "core/objects.h"
#include "litl/writer.h"

#include <pthread.h>

struct hairline_open_call {
    const struct hairline_function *function;
    uintptr_t site, frame;
    uint64_t ticks;
};

enum stream_state {
    STREAM_ORPHANED, // it belongs to the parent process, or to an image that has finished
    STREAM_UNBORN,   // it has no number and no window yet
    STREAM_RECORDING,
    STREAM_STOPPED, // it only counts
};

struct hairline_stream {
    uintptr_t busy; // the frame of the wrapper that is writing, or 0
    uint32_t level; // 1 + the number of open calls; 0 when wiped
    uint32_t callback_level;
    enum stream_state state;
    uint64_t poll_ticks;
    struct litl_writer writer;
    struct hairline_open_call calls[1 + LITL_MAX_NESTING]; // by level
    struct object_cache objects;
    struct litl_chunk identity;
    struct hairline_stream *understudy; // for signal handlers that find this one busy
    struct hairline_stream *next;       // in the image's lists
    bool has_ended;                     // its thread is running its last destructors
    pthread_mutex_t life;               // held by the thread from then on
    // What a new thread needs, until it runs.
    void *(*routine)(void *);
    void *argument;
    uint32_t creator;
};

struct hairline_thread {
    struct hairline_stream *ready; // `stream`, where the hot path may use it unchecked
    struct hairline_stream *stream;
    struct hairline_stream *forking; // `stream` when the thread last forked
    bool started_by_library;
    bool in_library; // such a thread, outside a callback
    bool in_guard;
};
extern HAIRLINE_EXPORT __thread struct hairline_thread hairline_self
    __attribute__((tls_model("initial-exec")));

// These need the guard.
struct hairline_stream *stream_take(void); // unborn; NULL where memory has run out
// Gives it a number and a window, or stops it. A `thread` of 0 makes it a thread's first.
void stream_begin(struct hairline_stream *stream, uint32_t thread, uint32_t tid, uint32_t flags);
void stream_stop(struct hairline_stream *stream);
// Writes the last chunks of a stream and its understudies, and frees them for other threads.
void stream_retire(struct hairline_stream *stream);

void stream_count_lost(struct hairline_stream *stream, uint64_t head);
