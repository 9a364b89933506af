#include "tests/unit/transcript.h"

#include "tests/unit/audit.h"

#include <inttypes.h>

static const char *const kind_names[EVENT_KIND_COUNT] = {
    [EVENT_THREAD_BEGIN] = "begin",    [EVENT_THREAD_END] = "end",
    [EVENT_THREAD_CREATE] = "create",  [EVENT_THREAD_JOIN] = "join",
    [EVENT_ENTER] = "enter",           [EVENT_LEAVE] = "leave",
    [EVENT_ACQUIRE] = "acquire",       [EVENT_RELEASE] = "release",
    [EVENT_LOCK_MISS] = "miss",        [EVENT_SEND] = "send",
    [EVENT_SEND_DONE] = "sent",        [EVENT_SEND_UNDONE] = "unsent",
    [EVENT_RECEIVE_POST] = "post",     [EVENT_RECEIVE] = "receive",
    [EVENT_RECEIVE_UNDONE] = "unpost", [EVENT_COLLECTIVE_BEGIN] = "gather",
    [EVENT_COLLECTIVE_END] = "part",   [EVENT_REMOTE_ACCESS] = "access",
    [EVENT_REMOTE_SYNC] = "sync",      [EVENT_FILE_BEGIN] = "file",
    [EVENT_FILE_END] = "filed",
};

struct trace *transcript_open(const char *directory) {
    g_autoptr(GError) error = NULL;
    struct trace *trace = trace_open((const char *[]){directory, NULL}, &error);
    EXPECT_TEXT(error ? error->message : "", "");
    CU_ASSERT_PTR_NOT_NULL_FATAL(trace);
    return trace;
}

static void write_end(GString *text, const struct message_end *end) {
    g_string_append_printf(text, end->thread ? "%" PRIu64 : "?", end->time);
}

static void write_leave(GString *text, const struct leave_event *leave) {
    static const char *const ends[] = {[CALL_RETURNED] = "",
                                       [CALL_ABANDONED] = " abandoned",
                                       [CALL_OPEN] = " open",
                                       [CALL_CUT] = " cut"};
    g_string_append(text, ends[leave->end]);
    if (leave->calls > 1)
        g_string_append_printf(text, " %" PRIu64 " times %" PRIu64 "-%" PRIu64, leave->calls,
                               leave->shortest, leave->longest);
    const struct awaited *awaited = leave->awaited;
    if (awaited && awaited->lock)
        g_string_append_printf(text, " lock %" PRIu64, awaited->lock->place.address);
    if (awaited && awaited->thread)
        g_string_append_printf(text, " thread %u", awaited->thread->index);
    for (unsigned i = 0; awaited && i < awaited->rank_count; i++)
        g_string_append_printf(text, " %s %d",
                               !i                  ? "rank"
                               : awaited->any_rank ? "or"
                                                   : "and",
                               awaited->ranks[i]);
}

static void write_details(GString *text, const struct event *event) {
    enum event_kind kind = event->kind;
    if (kind == EVENT_LEAVE)
        write_leave(text, &event->leave);
    else if (kind <= EVENT_THREAD_JOIN && kind != EVENT_THREAD_END && event->other_thread)
        g_string_append_printf(text, " %u", event->other_thread->index);
    else if (kind >= EVENT_ACQUIRE && kind <= EVENT_LOCK_MISS)
        g_string_append_printf(text, " lock %u #%u %" PRIu64 " ns", event->lock.lock->index,
                               event->lock.order, event->lock.duration);
    else if (kind >= EVENT_SEND && kind <= EVENT_RECEIVE_UNDONE)
        g_string_append_printf(text, " %d", event->message.peer_rank);
    else if (kind == EVENT_REMOTE_ACCESS || kind == EVENT_REMOTE_SYNC)
        g_string_append_printf(text, " window %u rank %d", event->remote.window->index,
                               event->remote.peer_rank);
    else if (kind == EVENT_FILE_BEGIN || kind == EVENT_FILE_END)
        g_string_append_printf(text, " %s %" PRIu64, event->file.file->path, event->file.bytes);
}

static void write_event(void *state, const struct event *event) {
    GString *text = state;
    g_string_append(text, text->len ? "; " : "");
    if (event->thread) {
        g_string_append_printf(text, "%" PRIu64 ":%u %s", event->time, event->thread->index,
                               kind_names[event->kind]);
        write_details(text, event);
    } else {
        write_end(text, &event->match.send);
        g_string_append_c(text, '>');
        write_end(text, &event->match.receive);
    }
}

const char *transcript_of(struct trace *trace, const struct selection *selection, uint32_t kinds) {
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    EXPECT_TEXT(audit_play(trace, selection, PLAY_BY_PROCESS, NULL) ?: "", "");
    EXPECT_TEXT(audit_play(trace, selection, PLAY_LOOSELY, NULL) ?: "", "");
    struct listener listener = {kinds, write_event, text};
    EXPECT_TEXT(audit_play(trace, selection, PLAY_MERGED, &listener) ?: "", "");
    return text->str;
}

const char *transcript_read(const char *directory, uint32_t kinds) {
    struct trace *trace = transcript_open(directory);
    const char *text = transcript_of(trace, EVERYTHING, kinds);
    trace_close(trace);
    return text;
}
