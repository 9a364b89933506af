// What opening makes of files that the recorder would not write, and of many files.
#include "tests/unit/transcript.h"

#include <sys/resource.h>

static const char *directory;

static struct forge_image *image_with_call(void) {
    struct forge_stream *stream = forge_stream(forge_image("host"), 0);
    INSTANT(stream, 1, LITL_PLAIN);
    return stream->image;
}

static void expect_warning(const char *part, const char *events) {
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, EVENT_BIT(ENTER)), events);
    CU_ASSERT_FATAL(!trace->complete && trace->warnings->len == 1);
    CU_ASSERT(strstr(trace->warnings->pdata[0], part) != NULL);
    trace_close(trace);
}

static void images_without_a_call_are_left_out(void) {
    directory = forge_directory();
    forge_exit(forge_image("host"));
    EXPECT_TEXT(transcript_read(directory, EVENT_BIT(THREAD_BEGIN)), "0:0 begin");
    forge_exit(image_with_call());
    EXPECT_TEXT(transcript_read(directory, EVENT_BIT(THREAD_BEGIN)), "1:0 begin");
}

static void a_small_file_cannot_claim_a_huge_world(void) {
    const uint64_t sizes[] = {LITL_MAX_RANKS, LITL_MAX_RANKS + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        directory = forge_directory();
        struct forge_image *image = image_with_call();
        forge_define(image, LITL_DEFINE_RANK, NULL, NUMBERS(0, 0, sizes[i]));
        forge_exit(image);
        expect_warning("host-0.litl has definitions that are malformed", "1:0 enter");
    }
}

static void a_call_of_an_undefined_function_is_reported(void) {
    directory = forge_directory();
    struct forge_image *image = image_with_call();
    forge_append(image->streams->pdata[0], (uint64_t[]){litl_head(LITL_INSTANT, 0, 0, 999), 0}, 2);
    INSTANT(image->streams->pdata[0], 3, LITL_PLAIN);
    forge_exit(image);
    expect_warning("host-0.litl has records that cannot be read", "1:0 enter; 3:0 enter");
}

static void unknown_meanings_and_definitions_are_skipped(void) {
    directory = forge_directory();
    struct forge_image *image = image_with_call();
    forge_define(image, 200, "of a later version", NUMBERS(1, 2, 3));
    INSTANT(image->streams->pdata[0], 2, 200, 1, 2, 3);
    forge_exit(image);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, EVENT_BIT(ENTER)), "1:0 enter; 2:0 enter");
    CU_ASSERT(trace->complete);
    trace_close(trace);
}

static void a_name_goes_to_the_thread_that_had_the_tid(void) {
    directory = forge_directory();
    struct forge_image *image = image_with_call();
    for (uint64_t ticks = 10; ticks <= 30; ticks += 10) {
        struct forge_stream *stream = forge_stream(image, 0);
        stream->writer.window->chunk.tid = 7;
        POINT(stream, ticks, LITL_THREAD_END);
    }
    forge_define(image, LITL_DEFINE_THREAD_NAME, "caf\xe9", NUMBERS(7, 15));
    forge_exit(image);
    struct trace *trace = transcript_open(directory);
    const char *const names[] = {"main", "thread 1", "caf\xef\xbf\xbd", "thread 3"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        EXPECT_TEXT(((struct thread *)trace->threads->pdata[i])->name, names[i]);
    trace_close(trace);
}

static void count_event(void *count, const struct event *event G_GNUC_UNUSED) {
    ++*(unsigned *)count;
}

static void more_files_than_descriptors_are_merged(void) {
    enum { FILES = 100, CHUNKS = 5, DESCRIPTORS = 32 };
    directory = forge_directory();
    for (unsigned i = 0; i < FILES; i++) {
        struct forge_stream *stream = forge_stream(forge_image("host"), 0);
        for (uint64_t ticks = 1; ticks <= CHUNKS; ticks++) {
            INSTANT(stream, ticks, LITL_PLAIN);
            forge_flush(stream);
        }
        forge_exit(stream->image);
    }
    struct rlimit before;
    CU_ASSERT_FATAL(getrlimit(RLIMIT_NOFILE, &before) == 0 &&
                    setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, before.rlim_max}) == 0);
    unsigned calls = 0;
    struct trace *trace = transcript_open(directory);
    events_play(trace, EVERYTHING, PLAY_MERGED,
                &(struct listener){EVENT_BIT(LEAVE), count_event, &calls}, 1);
    CU_ASSERT(trace->complete && calls == FILES * CHUNKS);
    trace_close(trace);
    CU_ASSERT(setrlimit(RLIMIT_NOFILE, &before) == 0);
}

CU_TestInfo opening_tests[] = {
    TEST(images_without_a_call_are_left_out),
    TEST(a_small_file_cannot_claim_a_huge_world),
    TEST(a_call_of_an_undefined_function_is_reported),
    TEST(unknown_meanings_and_definitions_are_skipped),
    TEST(a_name_goes_to_the_thread_that_had_the_tid),
    TEST(more_files_than_descriptors_are_merged),
    CU_TEST_INFO_NULL,
};
