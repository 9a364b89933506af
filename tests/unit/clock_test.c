// Ticks become time, and the clocks of several hosts agree.
#include "tests/unit/audit.h"
#include "tests/unit/transcript.h"

#include <math.h>

#define SECOND 1e9

enum { MOST_HOSTS = 4, LEAST_DELAY = 5000, ROUNDS = 4000, ROUND_NS = 5000000 };

// How a host's clock errs. Its anchors know nothing of it.
struct error {
    double offset, drift, wander;
};

struct cluster {
    const struct error *errors;
    unsigned size;
    struct forge_stream *ranks[MOST_HOSTS];
    GRand *random;
};

// What a play shows, against the true time that each message and collective carries as its bytes.
struct verdict {
    uint64_t *received_at; // by serial
    unsigned matches, backward;
    double first_error[MOST_HOSTS], last_error[MOST_HOSTS];
    uint64_t uncertainty;
};

static uint64_t ticks_at(const struct cluster *cluster, unsigned rank, double time) {
    const struct error *error = &cluster->errors[rank];
    return (uint64_t)(time * (1 + error->drift) + error->wander * sin(time / (3 * SECOND)));
}

static double later(struct cluster *cluster, double time) {
    return time + LEAST_DELAY + pow(g_rand_double(cluster->random), 3) * 100 * LEAST_DELAY;
}

static double pass_message(struct cluster *cluster, unsigned from, unsigned to, double sent) {
    double received = later(cluster, sent);
    uint64_t ticks = ticks_at(cluster, from, sent);
    INSTANT(cluster->ranks[from], ticks, LITL_SEND, FORGE_WORLD, to, 0, (uint64_t)sent);
    forge_receive(cluster->ranks[to], ticks_at(cluster, to, received), FORGE_WORLD, (int)from);
    return received + 10;
}

static void pass_around(struct cluster *cluster, double time) {
    for (unsigned rank = 0; rank < cluster->size; rank++)
        time = pass_message(cluster, rank, (rank + 1) % cluster->size, time);
}

static void meet_at_barrier(struct cluster *cluster, double time) {
    for (unsigned rank = 0; rank < cluster->size; rank++) {
        ENTER(cluster->ranks[rank], ticks_at(cluster, rank, time), LITL_COLLECTIVE, FORGE_WORLD,
              LITL_BARRIER, LITL_NOBODY, (uint64_t)time, 0);
        LEAVE(cluster->ranks[rank], ticks_at(cluster, rank, later(cluster, time)), LITL_PLAIN);
    }
}

static void judge(void *state, const struct event *event) {
    struct verdict *verdict = state;
    if (event->kind == EVENT_MATCH) {
        verdict->matches++;
        verdict->backward +=
            verdict->received_at[event->match.receive.serial] < event->match.send.time;
    } else if (event->kind == EVENT_RECEIVE) {
        verdict->received_at[event->message.serial] = event->time;
    } else {
        uint64_t truth = event->kind == EVENT_SEND ? event->message.bytes : event->collective.sent;
        int rank = event->thread->process->rank;
        verdict->last_error[rank] = (double)event->time - (double)truth;
        if (isnan(verdict->first_error[rank]))
            verdict->first_error[rank] = verdict->last_error[rank];
    }
}

static struct verdict run(const struct error *errors, unsigned size,
                          void (*round)(struct cluster *, double)) {
    const char *directory = forge_directory();
    g_autoptr(GRand) random = g_rand_new_with_seed(size);
    struct cluster cluster = {errors, size, .random = random};
    for (unsigned rank = 0; rank < size; rank++) {
        struct forge_image *image = forge_rank((char[]){(char)('a' + rank), 0}, 0, rank, size);
        image->header.start.real_ns += (int64_t)errors[rank].offset;
        image->header.opened.real_ns += (int64_t)errors[rank].offset;
        cluster.ranks[rank] = forge_stream(image, 0);
    }
    for (unsigned i = 1; i <= ROUNDS; i++)
        round(&cluster, (double)i * ROUND_NS);
    forge_end_all(cluster.ranks, size, forge_exit);

    g_autofree uint64_t *times = g_new(uint64_t, 2 * ROUNDS * size);
    struct verdict verdict = {times, .first_error = {NAN, NAN, NAN, NAN}};
    struct trace *trace = transcript_open(directory);
    uint32_t kinds =
        EVENT_BIT(MATCH) | EVENT_BIT(SEND) | EVENT_BIT(RECEIVE) | EVENT_BIT(COLLECTIVE_BEGIN);
    EXPECT_TEXT(
        audit_play(trace, EVERYTHING, PLAY_MERGED, &(struct listener){kinds, judge, &verdict})
            ?: "",
        "");
    verdict.uncertainty = ((struct host *)trace->hosts->pdata[size - 1])->uncertainty_ns;
    verdict.received_at = NULL;
    trace_close(trace);
    return verdict;
}

static void expect_agreement(const struct verdict *verdict, unsigned size, double tolerance) {
    CU_ASSERT_EQUAL(verdict->backward, 0);
    for (unsigned rank = 1; rank < size; rank++) {
        CU_ASSERT_DOUBLE_EQUAL(verdict->first_error[rank], verdict->first_error[0], tolerance);
        CU_ASSERT_DOUBLE_EQUAL(verdict->last_error[rank], verdict->last_error[0], tolerance);
    }
}

// Over 20 s the drift adds up to 1 ms, and 200 ns at both ends are 0.02 ppm.
static void a_planted_drift_of_50_ppm_is_recovered(void) {
    struct verdict verdict =
        run((struct error[]){{0, 0, 0}, {3 * SECOND, 50e-6, 0}}, 2, pass_around);
    CU_ASSERT_EQUAL(verdict.matches, 2 * ROUNDS);
    expect_agreement(&verdict, 2, 200);
    CU_ASSERT(verdict.uncertainty > LEAST_DELAY - 200 && verdict.uncertainty < LEAST_DELAY + 200);
}

static void a_ring_aligns_hosts_that_never_answer(void) {
    const struct error errors[] = {
        {0, 0, 0}, {-7 * SECOND, 50e-6, 0}, {0.01 * SECOND, -80e-6, 0}, {900 * SECOND, 3e-6, 0}};
    struct verdict verdict = run(errors, 4, pass_around);
    CU_ASSERT_EQUAL(verdict.matches, 4 * ROUNDS);
    expect_agreement(&verdict, 4, 3 * LEAST_DELAY);
}

static void collectives_alone_align_hosts(void) {
    const struct error errors[] = {{0, 0, 0}, {-2 * SECOND, 50e-6, 0}, {0.1 * SECOND, -20e-6, 0}};
    struct verdict verdict = run(errors, 3, meet_at_barrier);
    expect_agreement(&verdict, 3, 200);
}

static void a_wandering_clock_is_bent(void) {
    const struct error errors[] = {{0, 0, 0}, {SECOND, 50e-6, 200000}, {0, 0, -100000}};
    struct verdict verdict = run(errors, 3, pass_around);
    CU_ASSERT_EQUAL(verdict.matches, 3 * ROUNDS);
    expect_agreement(&verdict, 3, 200 * LEAST_DELAY);
}

static void real_time_is_kept_where_nothing_contradicts_it(void) {
    struct verdict verdict = run((struct error[]){{0, 0, 0}, {1000, 0, 0}}, 2, pass_around);
    CU_ASSERT_DOUBLE_EQUAL(verdict.last_error[1] - verdict.last_error[0], 1000, 2);
}

static void hosts_that_never_talk_go_by_real_time(void) {
    const char *directory = forge_directory();
    struct forge_stream *streams[] = {forge_stream(forge_image("a"), 0),
                                      forge_stream(forge_image("b"), 0)};
    streams[1]->image->header.start.real_ns -= 500;
    streams[1]->image->header.opened.real_ns -= 500;
    INSTANT(streams[0], 10, LITL_PLAIN);
    INSTANT(streams[1], 10, LITL_PLAIN);
    forge_end_all(streams, 2, forge_exit);
    struct trace *trace = transcript_open(directory);
    EXPECT_TEXT(transcript_of(trace, EVERYTHING, EVENT_BIT(ENTER)), "10:0 enter; 510:1 enter");
    CU_ASSERT(((struct host *)trace->hosts->pdata[1])->uncertainty_ns == UINT64_MAX);
    trace_close(trace);
}

static void ticks_follow_straight_lines_between_anchors(void) {
    const char *directory = forge_directory();
    struct forge_stream *stream = forge_stream(forge_image("host"), 0);
    const uint64_t second = SECOND;
    forge_define(stream->image, LITL_DEFINE_ANCHOR, NULL,
                 NUMBERS(3 * second, 2 * second, 1002 * second));
    forge_define(stream->image, LITL_DEFINE_ANCHOR, NULL, NUMBERS(4 * second, 4 * second, 0));
    for (uint64_t i = 1; i <= 9; i += 2)
        INSTANT(stream, i * second / 2, LITL_PLAIN);
    forge_exit(stream->image);
    EXPECT_TEXT(transcript_read(directory, EVENT_BIT(ENTER)),
                "500000000:0 enter; 1250000000:0 enter; 1750000000:0 enter; "
                "3000000000:0 enter; 4500000000:0 enter");
}

CU_TestInfo clock_tests[] = {
    TEST(ticks_follow_straight_lines_between_anchors),
    TEST(hosts_that_never_talk_go_by_real_time),
    TEST(real_time_is_kept_where_nothing_contradicts_it),
    TEST(a_planted_drift_of_50_ppm_is_recovered),
    TEST(a_ring_aligns_hosts_that_never_answer),
    TEST(collectives_alone_align_hosts),
    TEST(a_wandering_clock_is_bent),
    CU_TEST_INFO_NULL,
};
