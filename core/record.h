// The hot path, as wrappers use it:
//
//     struct hairline_call call = HAIRLINE_CALL(&function);
//     if (!hairline_admit(&call))
//         return real(...);
//     HAIRLINE_ENTER(&call, meaning, fields...);
//     result = real(...);
//     HAIRLINE_LEAVE(&call, meaning, fields...);
//
// None of it changes errno or is a cancellation point, and a signal handler may interrupt any of
// it.
#pragma once

#include "core/clock.h"
#include "core/module.h"
#include "core/stream.h"

struct hairline_call {
    const struct hairline_function *function;
    uintptr_t site;
    uintptr_t frame; // the caller's stack pointer
    struct hairline_stream *stream;
    uint32_t level; // of the stream while this call is its innermost
};

#define HAIRLINE_CALL(called)                                               \
    ((struct hairline_call){.function = (called),                           \
                            .site = (uintptr_t)__builtin_return_address(0), \
                            .frame = (uintptr_t)__builtin_dwarf_cfa()})

// The slow halves of what follows. They take values, so that a call can stay in registers.
HAIRLINE_EXPORT struct hairline_stream *hairline_admit_slowly(const struct hairline_function *,
                                                              uintptr_t site, uintptr_t frame);
HAIRLINE_EXPORT bool hairline_return_to(struct hairline_stream *, uint32_t level, uintptr_t frame);
HAIRLINE_EXPORT void hairline_fold_enter(struct hairline_stream *, uint64_t head, uintptr_t site);
HAIRLINE_EXPORT void hairline_fold_leave(struct hairline_stream *);

// One for each length of a record.
#define HAIRLINE_RECORD_LENGTHS(X) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
typedef void hairline_appender(struct hairline_stream *, const uint64_t *words, uint64_t ticks);
#define HAIRLINE_DECLARE_APPENDER(count) HAIRLINE_EXPORT hairline_appender hairline_append_##count;
#define HAIRLINE_LIST_APPENDER(count) [count] = hairline_append_##count,
HAIRLINE_RECORD_LENGTHS(HAIRLINE_DECLARE_APPENDER)

// Whether a call now would be a traced library's own.
HAIRLINE_EXPORT bool hairline_in_library(void);

// Go around the user's code that a library calls back, so that its calls are recorded.
HAIRLINE_EXPORT uint64_t hairline_callback_begin(void);
HAIRLINE_EXPORT void hairline_callback_end(uint64_t begun);

#define HAIRLINE_RARELY(condition) __builtin_expect(!!(condition), 0)

HAIRLINE_INLINE bool hairline_is_at(const struct hairline_stream *stream, uint32_t level) {
    return !HAIRLINE_RARELY(stream->level != level) && !HAIRLINE_RARELY(stream->busy);
}

// Whether the call is to be recorded. Afterwards a built-in function's `real` is known.
HAIRLINE_INLINE bool hairline_admit(struct hairline_call *call) {
    struct hairline_stream *stream = hairline_self.ready;
    if (HAIRLINE_RARELY(!stream) || !hairline_is_at(stream, 1) ||
        HAIRLINE_RARELY(!call->function->head))
        stream = hairline_admit_slowly(call->function, call->site, call->frame);
    call->stream = stream;
    return stream;
}

HAIRLINE_INLINE void hairline_set_busy(struct hairline_stream *stream, uintptr_t frame) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    stream->busy = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

// `values` is a meaning and its fields.
HAIRLINE_INLINE void hairline_put(struct hairline_stream *stream, enum litl_phase phase,
                                  uint64_t function, uintptr_t site, const uint64_t *values,
                                  unsigned count, uint64_t ticks) {
    uint64_t words[LITL_WORDS], spilled[LITL_WORDS];
    words[LITL_HEAD] = litl_head(phase, (enum litl_meaning)values[0], count - 1, 0) | function;
    words[LITL_SITE] = site;
#pragma GCC unroll 8
    for (unsigned i = 1; i < count; i++)
        words[LITL_SITE + i] = values[i];
    if (__builtin_expect(litl_append_repeat(&stream->writer, words, count + 1, ticks), 1))
        return;
#pragma GCC unroll 8
    for (unsigned i = 0; i <= count; i++)
        spilled[i] = words[i];
    static hairline_appender *const appenders[] = {HAIRLINE_RECORD_LENGTHS(HAIRLINE_LIST_APPENDER)};
    appenders[count + 1](stream, spilled, ticks);
}

HAIRLINE_INLINE void hairline_push(struct hairline_call *call, uint64_t ticks) {
    struct hairline_stream *stream = call->stream;
    uint32_t level = stream->level;
    stream->calls[level] =
        (struct hairline_open_call){call->function, call->site, call->frame, ticks};
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    call->level = stream->level = level + 1;
    hairline_set_busy(stream, 0);
}

HAIRLINE_INLINE void hairline_enter(struct hairline_call *call, const uint64_t *values,
                                    unsigned count) {
    struct hairline_stream *stream = call->stream;
    hairline_set_busy(stream, call->frame);
    hairline_put(stream, LITL_ENTER, call->function->head, call->site, values, count,
                 hairline_now());
    hairline_push(call, stream->writer.last_ticks);
}

// Returns false where the call is no longer this process's, as after a fork inside it.
HAIRLINE_INLINE bool hairline_resume(const struct hairline_call *call) {
    struct hairline_stream *stream = call->stream;
    if (!hairline_is_at(stream, call->level) &&
        !hairline_return_to(stream, call->level, call->frame))
        return false;
    hairline_set_busy(stream, call->frame);
    return true;
}

// A point or a leave. Its site only serves to find a similar record, so a short one goes without.
HAIRLINE_INLINE void hairline_go_on(const struct hairline_call *call, enum litl_phase phase,
                                    uint64_t ticks, const uint64_t *values, unsigned count) {
    if (!hairline_resume(call))
        return;
    hairline_put(call->stream, phase, 0, count > 1 ? call->site : 0, values, count, ticks);
    if (phase == LITL_LEAVE)
        call->stream->level = call->level - 1;
    hairline_set_busy(call->stream, 0);
}

HAIRLINE_INLINE void hairline_instant(const struct hairline_call *call, uint64_t ticks,
                                      const uint64_t *values, unsigned count) {
    hairline_set_busy(call->stream, call->frame);
    hairline_put(call->stream, LITL_INSTANT, call->function->head, call->site, values, count,
                 ticks);
    hairline_set_busy(call->stream, 0);
}

// The time of the stream's latest record.
HAIRLINE_INLINE uint64_t hairline_latest(const struct hairline_call *call) {
    return call->stream->writer.last_ticks;
}

// A poll ends with hairline_poll_missed where it found nothing, and else as any call does.
HAIRLINE_INLINE void hairline_poll_enter(struct hairline_call *call) {
    hairline_set_busy(call->stream, call->frame);
    hairline_fold_enter(call->stream, call->function->head, call->site);
    hairline_push(call, call->stream->poll_ticks);
}

HAIRLINE_INLINE void hairline_poll_missed(const struct hairline_call *call) {
    if (!hairline_resume(call))
        return;
    hairline_fold_leave(call->stream);
    call->stream->level = call->level - 1;
    hairline_set_busy(call->stream, 0);
}

#define HAIRLINE_VALUES(...) \
    (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define HAIRLINE_ENTER(call, ...) hairline_enter(call, HAIRLINE_VALUES(__VA_ARGS__))
#define HAIRLINE_LEAVE(call, ...) HAIRLINE_LEAVE_AT(call, hairline_now(), __VA_ARGS__)
#define HAIRLINE_LEAVE_AT(call, ticks, ...) \
    hairline_go_on(call, LITL_LEAVE, ticks, HAIRLINE_VALUES(__VA_ARGS__))
#define HAIRLINE_POINT(call, ticks, ...) \
    hairline_go_on(call, LITL_POINT, ticks, HAIRLINE_VALUES(__VA_ARGS__))
#define HAIRLINE_INSTANT(call, ticks, ...) \
    hairline_instant(call, ticks, HAIRLINE_VALUES(__VA_ARGS__))
