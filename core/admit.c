// Decides about the calls that the hot path cannot: the first of a thread, those inside another
// call, those that interrupt the recorder, and those that follow a jump out of either.
#include "core/guard.h"
#include "core/image.h"
#include "core/process.h"
#include "core/record.h"
#include "core/system.h"
#include "core/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>

enum { MAX_UNDERSTUDIES = 8 };

// Whether the function that had the frame `earlier` has been left, as seen from the frame `now`.
static bool lies_below(uintptr_t earlier, uintptr_t now) {
    // A thread's own stack ends at its descriptor. What lies above is another, such as a signal
    // stack that is disarmed while in use, of which the kernel then says nothing.
    uintptr_t stack_end = (uintptr_t)pthread_self();
    if (earlier > now || (earlier < stack_end && stack_end < now && SYSTEM(gettid) != image->pid))
        return false;
    stack_t alternate = {0};
    SYSTEM(sigaltstack, NULL, &alternate);
    return !(alternate.ss_flags & SS_ONSTACK) ||
           earlier - (uintptr_t)alternate.ss_sp <= alternate.ss_size;
}

// A call that is still open has its return address in place. The kernel does the comparing, since
// that stack may have been freed.
static bool is_overwritten(const struct hairline_open_call *call) {
    uint32_t unused = 0;
    long result = ARCH_RETURN_SLOT ? SYSTEM(futex, call->frame - ARCH_RETURN_SLOT,
                                            FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &unused, call->site)
                                   : 0;
    return result == -EAGAIN || result == -EFAULT;
}

bool hairline_return_to(struct hairline_stream *stream, uint32_t level, uintptr_t frame) {
    if (stream->state == STREAM_ORPHANED || stream->level < level)
        return false;
    if (!stream->busy && stream->level == level)
        return true;
    bool was_writing = stream->busy;
    hairline_set_busy(stream, frame);
    if (was_writing && stream->state == STREAM_RECORDING)
        litl_writer_recover(&stream->writer);
    do {
        uint32_t next = stream->level > level ? stream->level - 1 : level;
        hairline_put(stream, LITL_LEAVE, 0, 0, HAIRLINE_VALUES(LITL_ABANDONED, next - 1),
                     hairline_now());
        stream->level = next;
    } while (stream->level > level);
    if (stream->callback_level > level)
        stream->callback_level = 0;
    hairline_set_busy(stream, 0);
    return true;
}

static bool is_inside_library(const struct hairline_stream *stream) {
    if (!stream || stream->level <= 1 || stream->state == STREAM_ORPHANED)
        return hairline_self.in_library;
    return stream->calls[stream->level - 1].function->encloses &&
           stream->callback_level != stream->level;
}

bool hairline_in_library(void) {
    return is_inside_library(hairline_self.stream);
}

uint64_t hairline_callback_begin(void) {
    struct hairline_stream *stream = hairline_self.stream;
    uint64_t before = hairline_self.in_library;
    hairline_self.in_library = false;
    if (stream) {
        before |= (uint64_t)stream->callback_level << 1;
        stream->callback_level = stream->level;
    }
    return before;
}

void hairline_callback_end(uint64_t begun) {
    hairline_self.in_library = begun & 1;
    if (hairline_self.stream)
        hairline_self.stream->callback_level = (uint32_t)(begun >> 1);
}

// Inside a library, only the executable and signal handlers are the user's. A handler that ends
// in a tail call shows by where it returns to.
static bool is_users_site(uintptr_t site) {
    static const char signal_return[] = ARCH_SIGNAL_RETURN;
    size_t same = 0;
    while (same < sizeof signal_return - 1 && ((const char *)site)[same] == signal_return[same])
        same++;
    return same == sizeof signal_return - 1 || objects_program_holds(site);
}

static bool is_librarys_own(const struct hairline_stream *stream, uintptr_t site, uintptr_t frame) {
    bool interrupts = stream && stream->busy;
    bool may_have_left =
        stream && stream->level > 1 && stream->calls[stream->level - 1].frame <= frame;
    return is_inside_library(stream) && !interrupts && !may_have_left && !is_users_site(site);
}

static struct hairline_stream *understudy_of(struct hairline_stream *stream) {
    if (stream->understudy)
        return stream->understudy;
    struct guard guard = guard_enter();
    if (!stream->understudy && (stream->understudy = stream_take()))
        stream_begin(stream->understudy, stream->identity.thread, stream->identity.tid,
                     stream->identity.flags);
    guard_leave(guard);
    return stream->understudy;
}

// The thread's first stream that is not being written. NULL where there is none.
static struct hairline_stream *idle_stream(struct hairline_stream *stream, uintptr_t frame) {
    for (unsigned tried = 0; stream && stream->busy; tried++) {
        if (lies_below(stream->busy, frame))
            hairline_return_to(stream, stream->level, frame);
        else
            stream = tried < MAX_UNDERSTUDIES ? understudy_of(stream) : NULL;
    }
    return stream;
}

static void end_abandoned_calls(struct hairline_stream *stream, uintptr_t frame) {
    uint32_t level = stream->level;
    while (level > 1 && (lies_below(stream->calls[level - 1].frame, frame) ||
                         is_overwritten(&stream->calls[level - 1])))
        level--;
    hairline_return_to(stream, level, frame);
}

struct hairline_stream *hairline_admit_slowly(const struct hairline_function *function,
                                              uintptr_t site, uintptr_t frame) {
    if (!function->head)
        process_initialise();
    if (!function->head || hairline_self.in_guard)
        return NULL;
    struct hairline_stream *stream = hairline_self.stream;
    if (is_librarys_own(stream, site, frame))
        return NULL;
    if (!stream || stream->state == STREAM_ORPHANED || stream->state == STREAM_UNBORN)
        stream = thread_adopt();
    if ((stream = idle_stream(stream, frame)) && stream->level > 1)
        end_abandoned_calls(stream, frame);
    // A stopped stream still follows a library's calls, to leave out what happens inside them.
    if (stream && stream->level <= LITL_MAX_NESTING &&
        (stream->state == STREAM_RECORDING || function->encloses))
        return stream;
    stream_count_lost(stream, function->head);
    return NULL;
}
