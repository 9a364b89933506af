// Messages, requests, collectives and accesses, from records to events.
#include "tests/unit/transcript.h"

#define SENDS (EVENT_BIT(SEND) | EVENT_BIT(SEND_DONE) | EVENT_BIT(SEND_UNDONE))

enum { RANKS = 3, REQUEST = 70, MESSAGE = 80, HANDLE = 90 };

static const char *directory;
static struct forge_stream *ranks[RANKS];

static void start(void) {
    directory = forge_directory();
    forge_world(ranks, 0, RANKS);
}

static const char *finish(uint32_t kinds) {
    forge_end_all(ranks, RANKS, forge_exit);
    return transcript_read(directory, kinds);
}

static void start_request(struct forge_stream *stream, uint64_t ticks, enum litl_meaning meaning,
                          int peer, uint64_t request) {
    ENTER(stream, ticks, meaning, FORGE_WORLD, peer, 0, meaning == LITL_ISEND ? 8 : 0);
    LEAVE(stream, ticks, LITL_REQUEST, request);
}

static void equal_handles_end_oldest_first_and_own_before_others(void) {
    start();
    struct forge_stream *other = forge_stream(ranks[0]->image, 0);
    start_request(other, 9, LITL_ISEND, 0, REQUEST);
    start_request(ranks[0], 10, LITL_ISEND, 1, REQUEST);
    start_request(ranks[0], 11, LITL_ISEND, LITL_NOBODY, REQUEST);
    start_request(ranks[0], 12, LITL_ISEND, 2, REQUEST);
    for (uint64_t ticks = 20; ticks < 25; ticks++)
        INSTANT(ranks[0], ticks, LITL_COMPLETE, REQUEST);
    EXPECT_TEXT(finish(EVENT_BIT(SEND_DONE)), "20:0 sent 1; 22:0 sent 2; 23:0 sent 0");
}

static void failed_and_cancelled_sends_are_undone(void) {
    start();
    ENTER(ranks[0], 10, LITL_SEND, FORGE_WORLD, 1, 0, 8);
    LEAVE(ranks[0], 11, LITL_FAILED);
    start_request(ranks[0], 12, LITL_ISEND, 1, REQUEST);
    INSTANT(ranks[0], 13, LITL_CANCELLED, REQUEST);
    forge_send(ranks[0], 14, FORGE_WORLD, 1);
    forge_receive(ranks[1], 20, FORGE_WORLD, 0);
    EXPECT_TEXT(finish(SENDS | PAIRINGS), "10:0 send 1; 11:0 unsent 1; 12:0 send 1; 13:0 unsent 1; "
                                          "14:0 send 1; 14>20");
}

static void a_persistent_request_outlives_its_communicator_handle(void) {
    start();
    struct forge_image *image = ranks[0]->image;
    forge_define(image, LITL_DEFINE_PERSISTENT, NULL,
                 NUMBERS(5, REQUEST, LITL_ISEND, FORGE_WORLD, 1, 0, 8));
    forge_define(image, LITL_DEFINE_COMMUNICATOR, NULL,
                 NUMBERS(6, FORGE_WORLD, 6, LITL_ORIGIN_SELF, 0, 0, 1, 0));
    INSTANT(ranks[0], 7, LITL_COMPLETE, REQUEST);
    for (uint64_t ticks = 10; ticks <= 20; ticks += 10) {
        INSTANT(ranks[0], ticks, LITL_START, REQUEST);
        INSTANT(ranks[0], ticks + 1, LITL_COMPLETE, REQUEST);
        forge_receive(ranks[1], ticks + 5, FORGE_WORLD, 0);
    }
    EXPECT_TEXT(finish(SENDS | PAIRINGS),
                "10:0 send 1; 11:0 sent 1; 10>15; 20:0 send 1; 21:0 sent 1; 20>25");
}

static void a_matched_probe_keeps_its_place_in_the_order(void) {
    start();
    forge_send(ranks[0], 10, FORGE_WORLD, 1);
    forge_send(ranks[0], 12, FORGE_WORLD, 1);
    start_request(ranks[1], 20, LITL_IRECEIVE, LITL_ANY, MESSAGE);
    forge_receive(ranks[1], 25, FORGE_WORLD, 0);
    INSTANT(ranks[1], 30, LITL_REQUEST_MOVE, MESSAGE, REQUEST);
    INSTANT(ranks[1], 35, LITL_COMPLETE, REQUEST, 0, 0, 8);
    EXPECT_TEXT(finish(PAIRINGS), "10>35; 12>25");
}

static void a_receive_without_a_true_status_goes_by_what_was_posted(void) {
    start();
    for (int rank = 1; rank < RANKS; rank++) {
        forge_send(ranks[0], 10 * rank, FORGE_WORLD, rank);
        ENTER(ranks[rank], 30, LITL_IRECEIVE, FORGE_WORLD, rank == 1 ? 0 : LITL_ANY, 0, 1 + 8);
        LEAVE(ranks[rank], 31, LITL_REQUEST, REQUEST);
        INSTANT(ranks[rank], 40, LITL_COMPLETE, REQUEST, 0, 0, 99);
    }
    EXPECT_TEXT(finish(PAIRINGS), "10>40; 20>?");
}

static void ends_outside_a_selection_are_not_unmatched(void) {
    start();
    for (uint64_t ticks = 10; ticks <= 40; ticks += 10) {
        forge_send(ranks[0], ticks, FORGE_WORLD, 1);
        forge_receive(ranks[1], ticks + 5, FORGE_WORLD, 0);
    }
    forge_send(ranks[2], 22, FORGE_WORLD, 1);
    EXPECT_TEXT(finish(PAIRINGS), "10>15; 20>25; 30>35; 40>45; 22>?");
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, &(struct selection){12, 32, NULL}, PAIRINGS), "20>25; 22>?");
    EXPECT_TEXT(transcript_of(trace, &(struct selection){0, 99, (bool[]){0, 1, 0}}, PAIRINGS), "");
    trace_close(trace);
}

static void messages_after_a_lost_chunk_stay_unmatched(void) {
    start();
    ranks[0]->image->lost_chunk = 2;
    for (uint64_t ticks = 10; ticks <= 30; ticks += 10) {
        forge_send(ranks[0], ticks, FORGE_WORLD, 1);
        forge_flush(ranks[0]);
        forge_receive(ranks[1], ticks + 5, FORGE_WORLD, 0);
    }
    EXPECT_TEXT(finish(PAIRINGS), "10>15; ?>25; 30>?; ?>35");
}

static void an_idle_thread_loses_nothing_before_a_stop(void) {
    start();
    ENTER(forge_stream(ranks[0]->image, 0), 5, LITL_PLAIN);
    forge_send(ranks[0], 10, FORGE_WORLD, 1);
    forge_flush(ranks[0]);
    forge_receive(ranks[1], 15, FORGE_WORLD, 0);
    ranks[0]->image->live.stop = LITL_STOP_MAX_SIZE;
    forge_end_all(ranks, RANKS, forge_kill);
    EXPECT_TEXT(transcript_read(directory, PAIRINGS), "10>15");
}

static void no_message_arrives_before_it_left(void) {
    start();
    forge_send(ranks[0], 10, FORGE_WORLD, 1);
    forge_receive(ranks[1], 8, FORGE_WORLD, 0);
    EXPECT_TEXT(finish(PAIRINGS), "10>10");
}

static const char *finish_hanging(void) {
    forge_end_all(ranks, RANKS, forge_kill);
    return transcript_read(directory, EVENT_BIT(LEAVE));
}

static void a_hanging_collective_names_the_absent(void) {
    start();
    ENTER(ranks[0], 10, LITL_COLLECTIVE, FORGE_WORLD, LITL_BARRIER, LITL_NOBODY, 0, 0);
    ENTER(ranks[1], 11, LITL_RECEIVE, FORGE_WORLD, LITL_ANY, 0);
    ENTER(ranks[2], 12, LITL_COLLECTIVE, FORGE_WORLD, LITL_BARRIER, LITL_NOBODY, 0, 0);
    const char *events = finish_hanging();
    CU_ASSERT(strstr(events, "12:0 leave open rank 1") && !strstr(events, " and "));
    CU_ASSERT(strstr(events, "12:1 leave open rank 0 or 2") != NULL);
}

static void a_hanging_wait_names_the_peer_that_has_not_sent(void) {
    start();
    start_request(ranks[0], 10, LITL_IRECEIVE, 1, REQUEST);
    start_request(ranks[0], 11, LITL_IRECEIVE, 2, REQUEST + 1);
    forge_send(ranks[1], 12, FORGE_WORLD, 0);
    ENTER(ranks[0], 20, LITL_AWAIT, REQUEST, 2);
    CU_ASSERT(g_str_has_suffix(finish_hanging(), "20:0 leave open rank 2"));
}

static void windows_pair_by_occurrence(void) {
    start();
    for (unsigned rank = 0; rank < 2; rank++) {
        struct forge_image *image = ranks[rank]->image;
        forge_define(image, LITL_DEFINE_WINDOW, NULL, NUMBERS(2, HANDLE + rank, FORGE_WORLD));
        forge_define(image, LITL_DEFINE_WINDOW, NULL, NUMBERS(3, HANDLE + !rank, FORGE_WORLD));
    }
    INSTANT(ranks[0], 10, LITL_REMOTE_ACCESS, HANDLE, LITL_PUT, 2, 8, 0);
    ENTER(ranks[1], 11, LITL_REMOTE_SYNC, HANDLE, LITL_FENCE, LITL_ANY);
    LEAVE(ranks[1], 12, LITL_PLAIN);
    EXPECT_TEXT(finish(EVENT_BIT(REMOTE_ACCESS) | EVENT_BIT(REMOTE_SYNC)),
                "10:0 access window 0 rank 2; 12:1 sync window 1 rank -1");
}

static void file_accesses_end_with_what_they_moved(void) {
    start();
    forge_define(ranks[0]->image, LITL_DEFINE_FILE, "data", NUMBERS(2, HANDLE, LITL_FILE_READABLE));
    ENTER(ranks[0], 10, LITL_FILE_ACCESS, HANDLE, LITL_FILE_READ, 64, 0);
    LEAVE(ranks[0], 11, LITL_FILE_DONE, 40);
    ENTER(ranks[0], 12, LITL_FILE_ACCESS, HANDLE, LITL_FILE_READ, 16, LITL_FILE_NONBLOCKING);
    LEAVE(ranks[0], 13, LITL_REQUEST, REQUEST);
    INSTANT(ranks[0], 14, LITL_COMPLETE, REQUEST);
    EXPECT_TEXT(finish(EVENT_BIT(FILE_BEGIN) | EVENT_BIT(FILE_END)),
                "10:0 file data 64; 11:0 filed data 40; 12:0 file data 16; 14:0 filed data 16");
}

CU_TestInfo message_tests[] = {
    TEST(equal_handles_end_oldest_first_and_own_before_others),
    TEST(failed_and_cancelled_sends_are_undone),
    TEST(a_persistent_request_outlives_its_communicator_handle),
    TEST(a_matched_probe_keeps_its_place_in_the_order),
    TEST(a_receive_without_a_true_status_goes_by_what_was_posted),
    TEST(ends_outside_a_selection_are_not_unmatched),
    TEST(messages_after_a_lost_chunk_stay_unmatched),
    TEST(an_idle_thread_loses_nothing_before_a_stop),
    TEST(no_message_arrives_before_it_left),
    TEST(a_hanging_collective_names_the_absent),
    TEST(a_hanging_wait_names_the_peer_that_has_not_sent),
    TEST(windows_pair_by_occurrence),
    TEST(file_accesses_end_with_what_they_moved),
    CU_TEST_INFO_NULL,
};
