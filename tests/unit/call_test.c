// Calls, threads and locks, as a play shows them.
#include "convert/timeline/places.h"
#include "tests/unit/transcript.h"

#define CALLS (EVENT_BIT(ENTER) | EVENT_BIT(LEAVE))
#define LOCKS (EVENT_BIT(ACQUIRE) | EVENT_BIT(RELEASE) | EVENT_BIT(LOCK_MISS))
#define LIVES (EVENT_BIT(THREAD_BEGIN) | EVENT_BIT(THREAD_END))

enum { A = 100, B = 200, CONDITION = 300 };

static const char *directory;

static struct forge_stream *start(void) {
    directory = forge_directory();
    return forge_stream(forge_image("host"), 0);
}

static void threads_are_created_and_joined(void) {
    struct forge_stream *first = start(), *second = forge_stream(first->image, 0);
    POINT(first, 1, LITL_THREAD_BEGIN, 11, 0);
    ENTER(first, 2, LITL_THREAD_CREATE, 2);
    LEAVE(first, 3, LITL_PLAIN);
    ENTER(first, 4, LITL_THREAD_JOIN, 22);
    POINT(second, 5, LITL_THREAD_BEGIN, 22, 1);
    POINT(second, 6, LITL_THREAD_END);
    INSTANT(second, 7, LITL_PLAIN);
    LEAVE(first, 8, LITL_THREAD_JOINED, 22);
    forge_exit(first->image);
    EXPECT_TEXT(
        transcript_read(directory, LIVES | EVENT_BIT(THREAD_CREATE) | EVENT_BIT(THREAD_JOIN)),
        "1:0 begin; 2:0 create 1; 5:1 begin 0; 7:1 end; 8:0 join 1; 8:0 end");
}

static void locks_tell_waits_holds_and_order(void) {
    struct forge_stream *first = start(), *second = forge_stream(first->image, 0);
    INSTANT(first, 10, LITL_LOCK_ACQUIRE, A, 0);
    ENTER(second, 11, LITL_LOCK_WAIT, A, 0);
    LEAVE(second, 12, LITL_LOCK_BUSY, A);
    ENTER(second, 13, LITL_LOCK_WAIT, A, 0);
    ENTER(first, 20, LITL_CONDITION_WAIT, CONDITION, A);
    LEAVE(second, 21, LITL_LOCK_ACQUIRE, A, LITL_LOCK_CONTENDED);
    INSTANT(second, 25, LITL_LOCK_RELEASE, A);
    INSTANT(second, 26, LITL_LOCK_RELEASE, B);
    LEAVE(first, 30, LITL_PLAIN);
    forge_exit(first->image);
    EXPECT_TEXT(transcript_read(directory, LOCKS),
                "10:0 acquire lock 0 #0 0 ns; 12:1 miss lock 0 #0 1 ns; "
                "20:0 release lock 0 #0 10 ns; 21:1 acquire lock 0 #1 8 ns; "
                "25:1 release lock 0 #1 4 ns; 30:0 acquire lock 0 #2 0 ns");
}

static void a_killed_process_tells_what_it_waited_for(void) {
    struct forge_stream *first = start(), *second = forge_stream(first->image, 0);
    struct forge_stream *third = forge_stream(first->image, 0);
    POINT(first, 1, LITL_THREAD_BEGIN, 11, 0);
    INSTANT(first, 2, LITL_LOCK_ACQUIRE, A, 0);
    INSTANT(second, 3, LITL_LOCK_ACQUIRE, B, 0);
    ENTER(first, 4, LITL_LOCK_WAIT, B, 0);
    ENTER(second, 5, LITL_LOCK_WAIT, A, 0);
    ENTER(third, 6, LITL_THREAD_JOIN, 11);
    forge_kill(first->image);
    struct trace *trace = transcript_open(directory);
    const char *events = transcript_of(trace, EVERYTHING, EVENT_BIT(LEAVE));
    CU_ASSERT(strstr(events, "6:0 leave open lock 200 thread 1") != NULL);
    CU_ASSERT(strstr(events, "6:1 leave open lock 100 thread 0") != NULL);
    CU_ASSERT(strstr(events, "6:2 leave open thread 0") != NULL);
    CU_ASSERT(trace->complete &&
              ((struct process *)trace->processes->pdata[0])->fate == PROCESS_DIED);
    trace_close(trace);
}

static void a_stop_cuts_open_calls_and_counts_the_rest(void) {
    struct forge_stream *stream = start();
    ENTER(stream, 1, LITL_PLAIN);
    stream->image->live.stop = LITL_STOP_MAX_SIZE;
    litl_tally_add(&stream->writer.window->tally, FORGE_OTHER);
    litl_tally_add(&stream->image->live.tally, FORGE_OTHER);
    litl_tally_add(&stream->image->live.tally, 0);
    forge_kill(stream->image);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, CALLS), "1:0 enter; 1:0 leave cut");
    CU_ASSERT(!trace->complete && trace->lost_events == 3);
    CU_ASSERT(((struct function *)trace->functions->pdata[FORGE_OTHER - 1])->untimed_calls == 2);
    trace_close(trace);
}

static void polls_fold_with_their_count_and_extremes(void) {
    struct forge_stream *stream = start();
    for (uint64_t i = 1; i <= 3; i++) {
        litl_fold_enter(&stream->writer, FORGE_POLL, FORGE_SITE, 10 * i);
        litl_fold_leave(&stream->writer, 11 * i);
    }
    litl_fold_enter(&stream->writer, FORGE_POLL, FORGE_SITE, 40);
    forge_kill(stream->image);
    EXPECT_TEXT(transcript_read(directory, CALLS),
                "10:0 enter; 16:0 leave 3 times 1-3; 40:0 enter; 40:0 leave open");
}

static void a_lost_chunk_cuts_calls_and_the_next_resumes_them(void) {
    struct forge_stream *stream = start();
    stream->image->lost_chunk = 3;
    ENTER(stream, 1, LITL_PLAIN);
    forge_flush(stream);
    INSTANT(stream, 2, LITL_PLAIN);
    forge_flush(stream);
    ENTER(stream, 3, LITL_PLAIN);
    forge_flush(stream);
    LEAVE(stream, 4, LITL_PLAIN);
    forge_flush(stream);
    LEAVE(stream, 5, LITL_PLAIN);
    forge_exit(stream->image);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, CALLS),
                "1:0 enter; 2:0 enter; 2:0 leave; 2:0 leave cut; "
                "3:0 enter; 3:0 enter; 4:0 leave; 5:0 leave");
    CU_ASSERT(!trace->complete);
    trace_close(trace);
}

static void a_signal_handler_abandons_only_its_own_calls(void) {
    struct forge_stream *stream = start(), *handler = forge_stream(stream->image, 1);
    ENTER(stream, 1, LITL_PLAIN);
    ENTER(handler, 2, LITL_PLAIN);
    LEAVE(handler, 3, LITL_ABANDONED, 0);
    ENTER(handler, 4, LITL_PLAIN);
    LEAVE(stream, 5, LITL_PLAIN);
    LEAVE(handler, 6, LITL_ABANDONED, 0);
    forge_exit(stream->image);
    EXPECT_TEXT(transcript_read(directory, CALLS), "1:0 enter; 2:0 enter; 3:0 leave abandoned; "
                                                   "4:0 enter; 5:0 leave abandoned; 5:0 leave");
}

static void calls_beyond_the_nesting_limit_are_left_out(void) {
    struct forge_stream *stream = start();
    enum { DEPTH = LITL_MAX_NESTING + 5 };
    for (unsigned i = 0; i < DEPTH; i++)
        ENTER(stream, 1, LITL_PLAIN);
    for (unsigned i = 1; i <= DEPTH; i++)
        LEAVE(stream, i, LITL_PLAIN);
    forge_exit(stream->image);
    const char *events = transcript_read(directory, EVENT_BIT(LEAVE));
    CU_ASSERT(g_str_has_prefix(events, "6:0 leave; ") && g_str_has_suffix(events, "; 69:0 leave"));
}

static void a_selection_cuts_calls_and_hides_earlier_locks(void) {
    struct forge_stream *stream = start();
    INSTANT(stream, 1, LITL_LOCK_ACQUIRE, A, 0);
    ENTER(stream, 2, LITL_PLAIN);
    LEAVE(stream, 12, LITL_LOCK_RELEASE, A);
    ENTER(stream, 15, LITL_LOCK_ACQUIRE, B, 0);
    LEAVE(stream, 25, LITL_LOCK_RELEASE, B);
    forge_exit(stream->image);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, &(struct selection){10, 20, NULL}, CALLS | LOCKS | LIVES),
                "10:0 begin; 10:0 enter; 12:0 leave; 15:0 enter; 15:0 acquire lock 0 #0 0 ns; "
                "20:0 leave cut; 20:0 end");
    trace_close(trace);
}

static void an_address_changes_its_object_at_an_unload(void) {
    struct forge_stream *stream = start();
    struct forge_image *image = stream->image;
    forge_define(image, LITL_DEFINE_OBJECT, "/gone/old.so", NUMBERS(0, 2 * FORGE_SITE, 0, 0, 0));
    forge_define(image, LITL_DEFINE_UNLOAD, NULL, NUMBERS(5, 0));
    forge_define(image, LITL_DEFINE_OBJECT, "/gone/new.so", NUMBERS(0, 2 * FORGE_SITE, 1, 0, 0));
    INSTANT(stream, 4, LITL_LOCK_ACQUIRE, A, 0);
    INSTANT(stream, 6, LITL_LOCK_ACQUIRE, A, 0);
    forge_exit(image);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, LOCKS),
                "4:0 acquire lock 0 #0 0 ns; 6:0 acquire lock 1 #0 0 ns");
    CU_ASSERT_FATAL(trace->sites->len == 2);
    struct site **sites = (struct site **)trace->sites->pdata;
    EXPECT_TEXT(place_source(trace, sites[0]->place)->text, "old.so+0x4000");
    EXPECT_TEXT(place_source(trace, sites[1]->place)->text, "new.so+0x3fff");
    trace_close(trace);
}

CU_TestInfo call_tests[] = {
    TEST(threads_are_created_and_joined),
    TEST(locks_tell_waits_holds_and_order),
    TEST(a_killed_process_tells_what_it_waited_for),
    TEST(a_stop_cuts_open_calls_and_counts_the_rest),
    TEST(polls_fold_with_their_count_and_extremes),
    TEST(a_lost_chunk_cuts_calls_and_the_next_resumes_them),
    TEST(a_signal_handler_abandons_only_its_own_calls),
    TEST(calls_beyond_the_nesting_limit_are_left_out),
    TEST(a_selection_cuts_calls_and_hides_earlier_locks),
    TEST(an_address_changes_its_object_at_an_unload),
    CU_TEST_INFO_NULL,
};
