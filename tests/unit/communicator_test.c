// Which definitions in different processes are one communicator.
#include "tests/unit/transcript.h"

enum { RANKS = 4, FIRST = 0x50, SECOND, THIRD };

static const char *directory;
static struct forge_stream *ranks[RANKS];

// The numbers are the origin, the parent, the key, both sizes and the ranges.
#define CREATE(rank, ticks, handle, ...)                             \
    forge_define(ranks[rank]->image, LITL_DEFINE_COMMUNICATOR, NULL, \
                 NUMBERS(ticks, handle, ticks, __VA_ARGS__))

static void start(void) {
    directory = forge_directory();
    forge_world(ranks, 0, RANKS);
}

// Lists the members of all communicators, and then the pairings.
static const char *finish(unsigned traced, bool is_complete) {
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    forge_end_all(ranks, traced, forge_exit);
    struct trace *trace = transcript_open(directory);
    for (unsigned i = 0; i < trace->communicators->len; i++) {
        const struct communicator *communicator = trace->communicators->pdata[i];
        CU_ASSERT(!communicator->parent || communicator->parent->index < i);
        for (unsigned side = 0; side < 2 && communicator->groups[side]; side++) {
            const struct group *group = communicator->groups[side];
            g_string_append(text, side ? "|" : "");
            for (unsigned j = 0; j < group->size; j++)
                g_string_append_c(text, group->ranks[j] == NO_RANK ? '?' : '0' + group->ranks[j]);
        }
        g_string_append_c(text, ' ');
    }
    g_string_append(text, transcript_of(trace, EVERYTHING, PAIRINGS));
    CU_ASSERT_EQUAL(trace->complete, is_complete);
    trace_close(trace);
    return text->str;
}

static void copies_are_told_apart_by_occurrence_and_not_by_handle(void) {
    start();
    for (unsigned rank = 0; rank < RANKS; rank++) {
        CREATE(rank, 2, rank ? FIRST : SECOND, LITL_ORIGIN_COPY, FORGE_WORLD, 0, RANKS, 0);
        CREATE(rank, 3, rank ? SECOND : FIRST, LITL_ORIGIN_COPY, FORGE_WORLD, 0, RANKS, 0);
    }
    forge_send(ranks[0], 10, FIRST, 1);
    forge_send(ranks[0], 12, SECOND, 1);
    forge_receive(ranks[1], 20, FIRST, 0);
    forge_receive(ranks[1], 22, SECOND, 0);
    EXPECT_TEXT(finish(RANKS, true), "0123 0123 0123 12>20; 10>22");
}

static void a_reused_handle_means_the_latest_communicator(void) {
    start();
    for (unsigned rank = 0; rank < RANKS; rank++) {
        CREATE(rank, 2, FIRST, LITL_ORIGIN_SUBSET, FORGE_WORLD, 0, 2, 0, 2 + rank % 2, 2, -2);
        CREATE(rank, 30, FIRST, LITL_ORIGIN_GROUPS, 0, 5, 2, 0, rank / 2 * 2, 2, 1);
    }
    forge_send(ranks[0], 10, FIRST, 0);
    forge_receive(ranks[2], 20, FIRST, 1);
    forge_send(ranks[0], 40, FIRST, 1);
    forge_receive(ranks[1], 50, FIRST, 0);
    EXPECT_TEXT(finish(RANKS, true), "0123 20 01 31 23 10>20; 40>50");
}

static void both_sides_of_an_intercommunicator_are_one(void) {
    start();
    for (unsigned rank = 0; rank < RANKS; rank++) {
        unsigned side = rank % 2;
        CREATE(rank, 2, FIRST, LITL_ORIGIN_SUBSET, FORGE_WORLD, 0, 2, 0, side, 2, 2);
        CREATE(rank, 3, SECOND, LITL_ORIGIN_BRIDGE, FIRST, 9, 2, 2, !side, 2, 2);
        CREATE(rank, 4, THIRD, LITL_ORIGIN_SUBSET, SECOND, 0, 4, 0, 2 * !side, 2, 1, 2 * side, 2,
               1);
    }
    forge_send(ranks[0], 10, SECOND, 1);
    forge_receive(ranks[3], 20, SECOND, 0);
    forge_send(ranks[0], 30, THIRD, 0);
    forge_receive(ranks[1], 40, THIRD, 2);
    EXPECT_TEXT(finish(RANKS, true), "0123 02 02|13 1302 13 10>20; 30>40");
}

static void a_spawned_world_is_numbered_on_and_linked(void) {
    directory = forge_directory();
    forge_world(ranks + 1, 7, 3);
    forge_world(ranks, 8, 1);
    for (unsigned rank = 0; rank < RANKS; rank++) {
        ranks[rank]->image->header.start.ticks = rank > 0;
        CREATE(rank, 2, FIRST, LITL_ORIGIN_LINK, FORGE_WORLD, 99, rank ? 3 : 1, rank ? 1 : 3);
        CREATE(rank, 3, SECOND, LITL_ORIGIN_COPY, FIRST, 0, 0, 0);
    }
    forge_send(ranks[0], 10, SECOND, 2);
    forge_receive(ranks[3], 20, SECOND, 0);
    CU_ASSERT(g_str_has_prefix(finish(RANKS, true), "0 123 0|123 0|123 "));
    CU_ASSERT_PTR_NULL(strchr(transcript_read(directory, PAIRINGS), '?'));
}

static void a_server_links_to_each_client_in_turn(void) {
    directory = forge_directory();
    for (unsigned rank = 0; rank < 3; rank++)
        forge_world(ranks + rank, rank, 1);
    CREATE(0, 10, FIRST, LITL_ORIGIN_LINK, FORGE_WORLD, 1, 1, 1);
    CREATE(0, 20, SECOND, LITL_ORIGIN_LINK, FORGE_WORLD, 1, 1, 1);
    CREATE(1, 21, FIRST, LITL_ORIGIN_LINK, FORGE_WORLD, 1, 1, 1);
    CREATE(2, 11, FIRST, LITL_ORIGIN_LINK, FORGE_WORLD, 1, 1, 1);
    EXPECT_TEXT(finish(3, true), "0 1 2 0|2 0|1 ");
}

static void a_link_to_an_untraced_side_has_unknown_members(void) {
    directory = forge_directory();
    forge_world(ranks, 0, 1);
    CREATE(0, 2, FIRST, LITL_ORIGIN_LINK, FORGE_WORLD, 99, 1, 2);
    forge_send(ranks[0], 10, FIRST, 1);
    EXPECT_TEXT(finish(1, true), "0 0|?? 10>?");
}

static void two_launches_with_one_world_number_stay_apart(void) {
    directory = forge_directory();
    forge_world(ranks, 7, 2);
    forge_world(ranks + 2, 7, 2);
    EXPECT_TEXT(finish(RANKS, true), "01 23 ");
}

static void some_ranks_alone_can_be_read(void) {
    directory = forge_directory();
    ranks[0] = forge_stream(forge_rank("host", 0, 1, RANKS), 0);
    forge_send(ranks[0], 10, FORGE_WORLD, 0);
    EXPECT_TEXT(finish(1, false), "0123 10>?");
    struct trace *trace = transcript_open(directory);
    CU_ASSERT(strstr(trace->warnings->pdata[0], "ranks 0, 2-3 of 4") != NULL);
    trace_close(trace);
}

static void impossible_groups_are_refused(void) {
    start();
    CREATE(0, 2, FIRST, LITL_ORIGIN_GROUPS, 0, 0, LITL_MAX_RANKS, 0, 0, LITL_MAX_RANKS, 0);
    CREATE(1, 2, FIRST, LITL_ORIGIN_SUBSET, FORGE_WORLD, 0, 3, 0, 0, 2, 1);
    CREATE(2, 2, FIRST, LITL_ORIGIN_COPY, FIRST, 0, RANKS, 0);
    forge_send(ranks[0], 10, FIRST, 1);
    EXPECT_TEXT(finish(RANKS, false), "0123 ");
}

CU_TestInfo communicator_tests[] = {
    TEST(copies_are_told_apart_by_occurrence_and_not_by_handle),
    TEST(a_reused_handle_means_the_latest_communicator),
    TEST(both_sides_of_an_intercommunicator_are_one),
    TEST(a_spawned_world_is_numbered_on_and_linked),
    TEST(a_server_links_to_each_client_in_turn),
    TEST(a_link_to_an_untraced_side_has_unknown_members),
    TEST(two_launches_with_one_world_number_stay_apart),
    TEST(some_ranks_alone_can_be_read),
    TEST(impossible_groups_are_refused),
    CU_TEST_INFO_NULL,
};
