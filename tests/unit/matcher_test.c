// The matcher on its own. A message's ends carry its number as their serial.
#include "convert/timeline/matcher.h"
#include "tests/unit/unit.h"

#include <inttypes.h>

enum { RANKS = 4, RECEIVER = 0 };

static struct thread some_thread;
static GString *reports;

#define END(serial) (&(struct message_end){&some_thread, 0, serial})

static void write_report(void *state G_GNUC_UNUSED, const struct message_end *send,
                         const struct message_end *receive, uint64_t bytes G_GNUC_UNUSED) {
    g_string_append_printf(reports, send->thread ? "%" PRIu64 ">" : "?>", send->serial);
    g_string_append_printf(reports, receive->thread ? "%" PRIu64 " " : "? ", receive->serial);
}

static struct matcher *start(void) {
    reports = reports ? g_string_truncate(reports, 0) : g_string_new(NULL);
    return matcher_new(RANKS, write_report, NULL);
}

static const char *finish(struct matcher *matcher) {
    g_string_append(reports, "| ");
    matcher_finish(matcher);
    matcher_free(matcher);
    return g_strchomp(reports->str);
}

static struct send *start_send(struct matcher *matcher, int sender, int64_t tag, uint64_t serial) {
    return matcher_send(matcher, ENVELOPE(0, sender, RECEIVER, tag), END(serial), 0);
}

static void send(struct matcher *matcher, int sender, int64_t tag, uint64_t serial) {
    matcher_settle(matcher, start_send(matcher, sender, tag, serial), true);
}

static struct receive *start_post(struct matcher *matcher, int sender, int64_t tag) {
    return matcher_post(matcher, ENVELOPE(0, sender, RECEIVER, tag));
}

static struct receive *post(struct matcher *matcher, int sender, int64_t tag) {
    struct receive *receive = start_post(matcher, sender, tag);
    matcher_posted(matcher, receive);
    return receive;
}

static void receive(struct matcher *matcher, int sender, int64_t tag, uint64_t serial) {
    matcher_receive(matcher, start_post(matcher, sender, tag), sender, tag, END(serial), 0);
}

static void receives_pair_in_post_order(void) {
    struct matcher *matcher = start();
    struct receive *first = post(matcher, 1, 7), *second = post(matcher, 1, 7);
    send(matcher, 1, 7, 1);
    send(matcher, 1, 7, 2);
    matcher_receive(matcher, second, 1, 7, END(2), 0);
    EXPECT_TEXT(reports->str, "");
    matcher_receive(matcher, first, 1, 7, END(1), 0);
    EXPECT_TEXT(finish(matcher), "1>1 2>2 |");
}

static void a_wildcard_holds_back_only_what_it_could_take(void) {
    struct matcher *matcher = start();
    struct receive *wildcard = post(matcher, LITL_ANY, 7);
    send(matcher, 1, 7, 1);
    send(matcher, 1, 7, 2);
    send(matcher, 1, 8, 3);
    receive(matcher, 1, 7, 2);
    receive(matcher, 1, 8, 3);
    matcher_receive(matcher, wildcard, 1, 7, END(1), 0);
    EXPECT_TEXT(finish(matcher), "3>3 1>1 2>2 |");
}

static void a_wildcard_never_takes_a_partitioned_message(void) {
    struct matcher *matcher = start();
    post(matcher, LITL_ANY, LITL_ANY);
    send(matcher, 1, 7, 1);
    send(matcher, 1, LITL_PARTITIONED + 7, 2);
    receive(matcher, 1, LITL_PARTITIONED + 7, 2);
    EXPECT_TEXT(finish(matcher), "2>2 | 1>?");
}

static void cancelled_operations_leave_the_order(void) {
    struct matcher *matcher = start();
    struct receive *cancelled_receive = post(matcher, 1, LITL_ANY);
    struct send *cancelled_send = start_send(matcher, 1, 7, 9);
    send(matcher, 1, 7, 1);
    receive(matcher, 1, 7, 1);
    matcher_cancel(matcher, cancelled_receive);
    CU_ASSERT(matcher_settle(matcher, cancelled_send, false));
    EXPECT_TEXT(finish(matcher), "1>1 |");
}

static void a_freed_receive_still_takes_its_message(void) {
    struct matcher *matcher = start();
    matcher_abandon(matcher, post(matcher, 1, 7));
    send(matcher, 1, 7, 1);
    send(matcher, 1, 7, 2);
    receive(matcher, 1, 7, 2);
    EXPECT_TEXT(finish(matcher), "1>? 2>2 |");
}

static void receives_that_never_complete_are_not_guessed_at(void) {
    const int senders[] = {1, LITL_ANY};
    const char *const expected[] = {"| 1>? 2>2", "| ?>2 1>? 2>?"};
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        struct matcher *matcher = start();
        post(matcher, senders[i], 7);
        send(matcher, 1, 7, 1);
        send(matcher, 1, 7, 2);
        receive(matcher, 1, 7, 2);
        EXPECT_TEXT(finish(matcher), expected[i]);
    }
}

static void messages_after_a_loss_stay_unmatched(void) {
    struct matcher *matcher = start();
    send(matcher, 1, 7, 1);
    matcher_lose(matcher, 1);
    send(matcher, 1, 7, 3);
    receive(matcher, 1, 7, 1);
    receive(matcher, 1, 7, 2);
    EXPECT_TEXT(finish(matcher), "3>? 1>1 ?>2 |");
}

static void racing_threads_get_messages_as_they_complete(void) {
    struct matcher *matcher = start();
    struct receive *slow = start_post(matcher, 1, 7), *fast = start_post(matcher, 1, 7);
    matcher_posted(matcher, slow);
    matcher_posted(matcher, fast);
    send(matcher, 1, 7, 1);
    matcher_receive(matcher, fast, 1, 7, END(1), 0);
    send(matcher, 1, 7, 2);
    matcher_receive(matcher, slow, 1, 7, END(2), 0);
    EXPECT_TEXT(finish(matcher), "1>1 2>2 |");
}

// A model of an MPI library, which knows the true pairs.
struct model_message {
    int sender, tag; // as posted, until a receive is matched
    unsigned number; // from 1; 0 for a receive that has no message yet
    void *handle;
};

struct model {
    struct matcher *matcher;
    GRand *random;
    GPtrArray *unexpected, *receives, *sends;
    unsigned sent, received, paired;
};

static void check_pair(void *state, const struct message_end *send,
                       const struct message_end *receive, uint64_t bytes G_GNUC_UNUSED) {
    struct model *model = state;
    CU_ASSERT(!receive->thread || (send->thread && send->serial == receive->serial));
    model->paired += receive->thread != NULL;
}

static bool deliver(const struct model_message *message, struct model_message *receive) {
    if (receive->number || (receive->sender != LITL_ANY && receive->sender != message->sender) ||
        (receive->tag != LITL_ANY && receive->tag != message->tag))
        return false;
    *receive =
        (struct model_message){message->sender, message->tag, message->number, receive->handle};
    return true;
}

static struct model_message *random_message(struct model *model, int least) {
    struct model_message *message = g_new0(struct model_message, 1);
    message->sender = g_rand_int_range(model->random, least, 3);
    message->tag = g_rand_int_range(model->random, least, 3);
    return message;
}

static void model_send(struct model *model) {
    struct model_message *message = random_message(model, 0);
    message->number = ++model->sent;
    message->handle = start_send(model->matcher, message->sender, message->tag, message->number);
    g_ptr_array_add(model->sends, message);
    for (unsigned i = 0; i < model->receives->len; i++)
        if (deliver(message, model->receives->pdata[i]))
            return;
    g_ptr_array_add(model->unexpected, message);
}

static void model_post(struct model *model) {
    struct model_message *receive = random_message(model, LITL_ANY);
    receive->handle = post(model->matcher, receive->sender, receive->tag);
    g_ptr_array_add(model->receives, receive);
    for (unsigned i = 0; i < model->unexpected->len && !receive->number; i++)
        if (deliver(model->unexpected->pdata[i], receive))
            g_ptr_array_remove_index(model->unexpected, i);
}

static void model_end_receive(struct model *model) {
    if (model->receives->len == 0)
        return;
    int index = g_rand_int_range(model->random, 0, (int)model->receives->len);
    g_autofree struct model_message *ended = g_ptr_array_remove_index(model->receives, index);
    model->received += ended->number != 0;
    if (ended->number)
        matcher_receive(model->matcher, ended->handle, ended->sender, ended->tag,
                        END(ended->number), 0);
    else
        matcher_cancel(model->matcher, ended->handle);
}

static void model_end_send(struct model *model) {
    if (model->sends->len == 0)
        return;
    int back = g_rand_int_range(model->random, 1, (int)MIN(model->sends->len, 20) + 1);
    struct model_message *ended = model->sends->pdata[model->sends->len - back];
    if (!ended->handle)
        return;
    bool cancels = g_rand_boolean(model->random) && g_ptr_array_remove(model->unexpected, ended);
    matcher_settle(model->matcher, g_steal_pointer(&ended->handle), !cancels);
}

static void random_traffic_pairs_as_in_a_model_of_mpi(void) {
    void (*const steps[])(struct model *) = {model_send, model_post, model_end_receive,
                                             model_end_send};
    for (unsigned seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) unexpected = g_ptr_array_new(), receives = g_ptr_array_new();
        g_autoptr(GPtrArray) sends = g_ptr_array_new_with_free_func(g_free);
        struct model model = {NULL, random, unexpected, receives, sends, 0, 0, 0};
        model.matcher = matcher_new(RANKS, check_pair, &model);
        for (unsigned i = 0; i < 2000; i++)
            steps[g_rand_int_range(random, 0, G_N_ELEMENTS(steps))](&model);
        while (receives->len > 0)
            model_end_receive(&model);
        matcher_finish(model.matcher);
        matcher_free(model.matcher);
        CU_ASSERT(model.received > 100 && model.paired == model.received);
    }
}

static void many_outstanding_receives_complete_backwards(void) {
    enum { OUTSTANDING = 100000 };
    struct model model = {0};
    struct matcher *matcher = matcher_new(RANKS, check_pair, &model);
    g_autofree struct receive **receives = g_new(struct receive *, OUTSTANDING);
    for (unsigned i = 0; i < OUTSTANDING; i++) {
        receives[i] = post(matcher, i % 2 ? 1 : LITL_ANY, i % 3 ? (int64_t)i / 4 : LITL_ANY);
        send(matcher, 1, i / 4, i);
    }
    for (unsigned i = OUTSTANDING; i-- > 0;)
        matcher_receive(matcher, receives[i], 1, i / 4, END(i), 0);
    CU_ASSERT_EQUAL(model.paired, OUTSTANDING);
    matcher_free(matcher);
}

CU_TestInfo matcher_tests[] = {
    TEST(receives_pair_in_post_order),
    TEST(a_wildcard_holds_back_only_what_it_could_take),
    TEST(a_wildcard_never_takes_a_partitioned_message),
    TEST(cancelled_operations_leave_the_order),
    TEST(a_freed_receive_still_takes_its_message),
    TEST(receives_that_never_complete_are_not_guessed_at),
    TEST(messages_after_a_loss_stay_unmatched),
    TEST(racing_threads_get_messages_as_they_complete),
    TEST(random_traffic_pairs_as_in_a_model_of_mpi),
    TEST(many_outstanding_receives_complete_backwards),
    CU_TEST_INFO_NULL,
};
