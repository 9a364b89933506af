#include "core/thread.h"

#include "core/guard.h"
#include "core/image.h"
#include "core/record.h"
#include "core/symbol.h"
#include "core/system.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>

static pthread_key_t end_key;
static bool has_end_key;
static typeof(pthread_mutex_init) *init_mutex;
static typeof(pthread_mutex_lock) *lock_mutex;

static void mark(struct hairline_stream *stream, uintptr_t site, const uint64_t *values,
                 unsigned count) {
    hairline_set_busy(stream, (uintptr_t)__builtin_dwarf_cfa());
    hairline_put(stream, LITL_POINT, 0, site, values, count, hairline_now());
    hairline_set_busy(stream, 0);
}

// The kernel marks a robust mutex when its owner is gone, and does so before a join can return.
// A thread's handle and tid would not do: by then either may be another thread's.
static void hold_until_gone(pthread_mutex_t *mutex) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (init_mutex(mutex, &attributes) == 0)
        lock_mutex(mutex);
}

static bool is_gone(const struct hairline_stream *stream) {
    return __atomic_load_n(&stream->life.__data.__lock, __ATOMIC_ACQUIRE) & FUTEX_OWNER_DIED;
}

// Other destructors may still make calls, so the stream is only retired once the thread is gone.
static void at_thread_end(void *unused) {
    (void)unused;
    struct hairline_stream *stream = hairline_self.stream;
    if (!stream || stream->state == STREAM_ORPHANED)
        return;
    for (struct hairline_stream *each = stream; each; each = each->understudy)
        hairline_return_to(each, 1, (uintptr_t)__builtin_dwarf_cfa());
    mark(stream, 0, HAIRLINE_VALUES(LITL_THREAD_END));
    struct guard guard = guard_enter();
    if (!stream->has_ended && stream->state != STREAM_ORPHANED) {
        stream->has_ended = true;
        hold_until_gone(&stream->life);
        stream->next = image->ended_streams;
        image->ended_streams = stream;
    }
    guard_leave(guard);
}

void thread_prepare(void) {
    init_mutex = hairline_libc_symbol("pthread_mutex_init");
    lock_mutex = hairline_libc_symbol("pthread_mutex_lock");
    has_end_key = pthread_key_create(&end_key, at_thread_end) == 0;
}

static void retire_gone_threads(void) {
    for (struct hairline_stream **link = &image->ended_streams; *link;) {
        struct hairline_stream *stream = *link;
        if (is_gone(stream)) {
            *link = stream->next;
            stream_retire(stream);
        } else {
            link = &stream->next;
        }
    }
}

static struct hairline_stream *take_stream(void) {
    if (!image->free_streams)
        retire_gone_threads();
    return stream_take();
}

static void own(struct hairline_stream *stream) {
    stream->identity.tid = (uint32_t)SYSTEM(gettid);
    hairline_self.stream = stream;
    if (has_end_key)
        pthread_setspecific(end_key, stream);
    if (stream->state != STREAM_RECORDING)
        return;
    stream->writer.window->chunk.tid = stream->identity.tid;
    objects_note(&stream->objects, (uintptr_t)stream->routine);
    mark(stream, (uintptr_t)stream->routine,
         HAIRLINE_VALUES(LITL_THREAD_BEGIN, pthread_self(), stream->creator));
    if (!stream->identity.flags && stream->state == STREAM_RECORDING)
        hairline_self.ready = stream;
}

struct hairline_stream *thread_adopt(void) {
    struct guard guard = guard_enter();
    struct hairline_stream *stream = hairline_self.stream;
    hairline_self.ready = NULL;
    if (!stream || stream->state == STREAM_ORPHANED)
        stream = take_stream();
    if (stream && stream->state == STREAM_UNBORN) {
        stream_begin(stream, 0, 0, hairline_self.started_by_library ? LITL_CHUNK_LIBRARY : 0);
        own(stream);
    }
    guard_leave(guard);
    return stream;
}

struct hairline_stream *thread_expect(void *(*routine)(void *), void *argument, bool of_library) {
    struct guard guard = guard_enter();
    struct hairline_stream *stream = take_stream(), *creator = hairline_self.stream;
    if (stream) {
        stream->routine = routine;
        stream->argument = argument;
        stream->creator = creator && !of_library ? creator->identity.thread : 0;
        // A library's thread gets a window only if it ever calls the user's code.
        if (!of_library)
            stream_begin(stream, 0, 0, 0);
    }
    guard_leave(guard);
    return stream;
}

void thread_never_ran(struct hairline_stream *stream) {
    struct guard guard = guard_enter();
    stream_retire(stream);
    guard_leave(guard);
}

void *thread_run(void *expected) {
    struct hairline_stream *stream = expected;
    void *(*routine)(void *) = stream->routine;
    void *argument = stream->argument;
    struct guard guard = guard_enter();
    hairline_self.in_library = hairline_self.started_by_library = stream->state == STREAM_UNBORN;
    if (hairline_self.stream) // a signal handler came first
        stream_retire(stream);
    else
        own(stream);
    guard_leave(guard);
    return routine(argument);
}

bool thread_retire_all(bool may_go_on) {
    retire_gone_threads();
    uint32_t own_streams = 0;
    for (struct hairline_stream *each = hairline_self.stream; each; each = each->understudy) {
        if (each->busy || (may_go_on && each->level > 1))
            return false;
        own_streams += each->state == STREAM_RECORDING;
    }
    if (image->live->stop || image->has_lost || image->open_streams != own_streams)
        return false;
    struct hairline_stream *own_first = own_streams ? hairline_self.stream : NULL;
    stream_retire(own_first);
    // Calls that are open may still return, and must find their stream closed and unused.
    for (struct hairline_stream *each = own_first; each; each = each->understudy) {
        each->state = STREAM_ORPHANED;
        each->level = each->writer.limit = 0;
    }
    hairline_self.ready = hairline_self.stream = NULL;
    image->free_streams = image->ended_streams = NULL;
    return image->open_streams == 0;
}

// A signal handler may fork while the recorder is writing. The child then finishes that record, so
// it needs the stream unwiped, and a window that is not the parent's.
static void advise_busy_streams(int advice) {
    for (struct hairline_stream *each = hairline_self.stream; each; each = each->understudy)
        if (each->busy)
            SYSTEM(madvise, each, sizeof *each, advice);
}

void thread_before_fork(void) {
    advise_busy_streams(MADV_KEEPONFORK);
    hairline_self.forking = hairline_self.stream;
}

void thread_after_fork_in_parent(void) {
    advise_busy_streams(MADV_WIPEONFORK);
}

void thread_after_fork_in_child(void) {
    for (struct hairline_stream *each = hairline_self.forking; each; each = each->understudy) {
        if (each->writer.window)
            system_detach(each->writer.window, each->writer.window->size);
        each->state = STREAM_ORPHANED;
        each->writer.limit = 0;
    }
    if (hairline_self.stream == hairline_self.forking)
        hairline_self.ready = hairline_self.stream = NULL;
}
