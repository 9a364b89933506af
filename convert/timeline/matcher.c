#include "convert/timeline/matcher.h"

#include "convert/timeline/hash.h"
#include "convert/timeline/heap.h"
#include "convert/timeline/pool.h"

#include <sys/queue.h>

// A send that stays unsettled while so many receives wait behind it has had its request leaked.
enum { MOST_WAITING_RECEIVES = 1 << 16 };

// The ways in which a posted receive can cover a message, in the order in which a completed
// receive waits for them.
enum { EXACT_SENDER = 2, EXACT_TAG = 1, EXACT = EXACT_SENDER | EXACT_TAG };

struct send {
    TAILQ_ENTRY(send) link;
    struct channel *channel; // NULL once it has been reported
    struct message_end end;
    uint64_t bytes;
    bool is_settled;
};

struct receive {
    TAILQ_ENTRY(receive) link;
    struct channel *channel; // while it is pending there
    struct envelope envelope;
    uint64_t begun, posted; // on the matcher's count
    struct message_end end;
    uint64_t bytes;
};

// All that is open under one envelope. One with a wildcard has only pending and held receives.
struct channel {
    struct hash_entry entry;
    struct envelope envelope;
    TAILQ_HEAD(, receive) pending; // in post order
    struct heap held;              // completed, but posted after the first pending one
    TAILQ_HEAD(, receive) ready;   // completed, and next in turn
    TAILQ_HEAD(, send) sends;
    size_t ready_count, send_count;
    bool is_busy; // it must not be freed yet
};

struct rank_state {
    size_t wildcards; // pending
    bool sends_are_lost, receives_are_lost;
};

struct matcher {
    struct hash_table channels;
    struct channel strays; // sends that cannot be paired, until they are settled
    struct pool channel_pool, send_pool, receive_pool;
    struct rank_state *ranks;
    uint64_t count;
    bool is_finishing;
    matcher_report *report;
    void *state;
};

static void init_channel(struct channel *channel, struct envelope envelope) {
    channel->envelope = envelope;
    TAILQ_INIT(&channel->pending);
    channel->held = (struct heap){0};
    TAILQ_INIT(&channel->ready);
    TAILQ_INIT(&channel->sends);
    channel->ready_count = channel->send_count = 0;
    channel->is_busy = false;
}

struct matcher *matcher_new(unsigned ranks, matcher_report *report, void *state) {
    struct matcher *matcher = g_new(struct matcher, 1);
    *matcher = (struct matcher){
        .channel_pool = POOL_OF(struct channel),
        .send_pool = POOL_OF(struct send),
        .receive_pool = POOL_OF(struct receive),
        .ranks = g_new0(struct rank_state, ranks),
        .report = report,
        .state = state,
    };
    hash_init(&matcher->channels);
    init_channel(&matcher->strays, (struct envelope){0});
    matcher->strays.is_busy = true;
    return matcher;
}

static void clear_channel(void *channel, void *unused G_GNUC_UNUSED) {
    heap_clear(&((struct channel *)channel)->held);
}

void matcher_free(struct matcher *matcher) {
    hash_visit(&matcher->channels, clear_channel, NULL);
    hash_clear(&matcher->channels);
    pool_clear(&matcher->channel_pool);
    pool_clear(&matcher->send_pool);
    pool_clear(&matcher->receive_pool);
    g_free(matcher->ranks);
    g_free(matcher);
}

static inline uint64_t key_of(struct envelope envelope) {
    return (uint64_t)envelope.sender << 38 ^ (uint64_t)envelope.tag;
}

static inline uint64_t scope_of(struct envelope envelope) {
    return (uint64_t)envelope.communicator << 32 | (unsigned)envelope.receiver;
}

static inline struct channel *find_channel(const struct matcher *matcher,
                                           struct envelope envelope) {
    return hash_find(&matcher->channels, key_of(envelope), scope_of(envelope));
}

static inline struct channel *open_channel(struct matcher *matcher, struct envelope envelope) {
    struct channel *channel = find_channel(matcher, envelope);
    if (!channel) {
        channel = pool_take(&matcher->channel_pool);
        init_channel(channel, envelope);
        hash_add(&matcher->channels, &channel->entry, key_of(envelope), scope_of(envelope));
    }
    return channel;
}

static inline void close_if_empty(struct matcher *matcher, struct channel *channel) {
    if (hash_is_small(&matcher->channels) || channel->is_busy || channel->ready_count ||
        channel->send_count || !TAILQ_EMPTY(&channel->pending))
        return;
    hash_remove(&matcher->channels, &channel->entry);
    if (channel->held.slots)
        heap_clear(&channel->held);
    pool_give_back(&matcher->channel_pool, channel);
}

static inline unsigned pattern_of(struct envelope envelope) {
    return (envelope.sender != LITL_ANY ? EXACT_SENDER : 0) |
           (envelope.tag != LITL_ANY ? EXACT_TAG : 0);
}

static inline void unlink_send(struct matcher *matcher, struct channel *channel,
                               struct send *send) {
    TAILQ_REMOVE(&channel->sends, send, link);
    channel->send_count--;
    send->channel = NULL;
    if (send->is_settled)
        pool_give_back(&matcher->send_pool, send);
}

// Either end may be NULL, and the receive an abandoned one. `channel` is the send's.
static inline void report(struct matcher *matcher, struct channel *channel, struct send *send,
                          struct receive *receive) {
    static const struct message_end missing;
    if (send)
        matcher->report(matcher->state, &send->end, receive ? &receive->end : &missing,
                        send->bytes);
    else if (receive->end.thread)
        matcher->report(matcher->state, &missing, &receive->end, receive->bytes);
    if (receive)
        pool_give_back(&matcher->receive_pool, receive);
    if (send)
        unlink_send(matcher, channel, send);
}

static inline bool is_certain(const struct matcher *matcher, const struct channel *channel,
                              const struct send *send) {
    return send->is_settled || channel->ready_count > MOST_WAITING_RECEIVES ||
           matcher->is_finishing;
}

static void pair_up(struct matcher *matcher, struct channel *channel) {
    while (channel->ready_count > 0) {
        struct send *send = TAILQ_FIRST(&channel->sends);
        if (send ? !is_certain(matcher, channel, send)
                 : !matcher->ranks[channel->envelope.sender].sends_are_lost &&
                       !matcher->is_finishing)
            break;
        struct receive *receive = TAILQ_FIRST(&channel->ready);
        TAILQ_REMOVE(&channel->ready, receive, link);
        channel->ready_count--;
        report(matcher, channel, send, receive);
    }
    close_if_empty(matcher, channel);
}

struct send *matcher_send(struct matcher *matcher, struct envelope envelope,
                          const struct message_end *end, uint64_t bytes) {
    bool is_stray = matcher->ranks[envelope.sender].sends_are_lost;
    if (matcher->ranks[envelope.receiver].receives_are_lost) {
        const struct channel *channel = find_channel(matcher, envelope);
        is_stray |= !channel || channel->ready_count == 0;
    }
    struct channel *channel = is_stray ? &matcher->strays : open_channel(matcher, envelope);
    struct send *send = pool_take(&matcher->send_pool);
    send->channel = channel;
    send->end = *end;
    send->bytes = bytes;
    send->is_settled = false;
    TAILQ_INSERT_TAIL(&channel->sends, send, link);
    channel->send_count++;
    return send;
}

bool matcher_settle(struct matcher *matcher, struct send *send, bool took_place) {
    struct channel *channel = send->channel;
    send->is_settled = true;
    if (!channel) {
        pool_give_back(&matcher->send_pool, send);
        return false;
    }
    if (!took_place)
        unlink_send(matcher, channel, send);
    else if (channel == &matcher->strays)
        report(matcher, channel, send, NULL);
    pair_up(matcher, channel);
    return !took_place;
}

struct receive *matcher_post(struct matcher *matcher, struct envelope envelope) {
    struct receive *receive = pool_take(&matcher->receive_pool);
    receive->channel = NULL;
    receive->envelope = envelope;
    receive->begun = matcher->count++;
    receive->end = (struct message_end){0};
    receive->bytes = 0;
    return receive;
}

void matcher_posted(struct matcher *matcher, struct receive *receive) {
    if (receive->channel)
        return;
    receive->channel = open_channel(matcher, receive->envelope);
    receive->posted = matcher->count++;
    TAILQ_INSERT_TAIL(&receive->channel->pending, receive, link);
    matcher->ranks[receive->envelope.receiver].wildcards += pattern_of(receive->envelope) != EXACT;
}

static inline bool holds_back(const struct channel *channel, uint64_t begun) {
    return channel && !TAILQ_EMPTY(&channel->pending) &&
           TAILQ_FIRST(&channel->pending)->posted < begun;
}

static struct channel *wildcard_ahead(const struct matcher *matcher,
                                      const struct receive *receive) {
    if ((uint64_t)receive->envelope.tag & LITL_PARTITIONED)
        return NULL;
    for (unsigned pattern = 0; pattern < EXACT; pattern++) {
        struct envelope envelope = receive->envelope;
        envelope.sender = pattern & EXACT_SENDER ? envelope.sender : LITL_ANY;
        envelope.tag = pattern & EXACT_TAG ? envelope.tag : LITL_ANY;
        struct channel *channel = find_channel(matcher, envelope);
        if (holds_back(channel, receive->begun))
            return channel;
    }
    return NULL;
}

// Gives a completed receive its turn, unless one that was posted before might come first.
static void take_turn(struct matcher *matcher, struct receive *receive) {
    const struct rank_state *rank = &matcher->ranks[receive->envelope.receiver];
    if (rank->receives_are_lost) {
        report(matcher, NULL, NULL, receive);
        return;
    }
    struct channel *channel = rank->wildcards ? wildcard_ahead(matcher, receive) : NULL;
    if (!channel)
        channel = open_channel(matcher, receive->envelope);
    if (holds_back(channel, receive->begun)) {
        heap_push(&channel->held, receive->begun, receive);
        return;
    }
    TAILQ_INSERT_TAIL(&channel->ready, receive, link);
    channel->ready_count++;
    pair_up(matcher, channel);
}

// Ends a receive's time as a pending one. If it took a message, it goes before those it held back.
static void resolve(struct matcher *matcher, struct receive *receive, bool took_message) {
    struct channel *channel = receive->channel;
    if (channel) {
        TAILQ_REMOVE(&channel->pending, receive, link);
        matcher->ranks[channel->envelope.receiver].wildcards -=
            pattern_of(channel->envelope) != EXACT;
        channel->is_busy = true;
    }
    if (took_message)
        take_turn(matcher, receive);
    else
        pool_give_back(&matcher->receive_pool, receive);
    if (!channel)
        return;
    while (channel->held.count > 0 && !holds_back(channel, channel->held.slots->key))
        take_turn(matcher, heap_pop(&channel->held));
    channel->is_busy = false;
    close_if_empty(matcher, channel);
}

void matcher_receive(struct matcher *matcher, struct receive *receive, int sender, int64_t tag,
                     const struct message_end *end, uint64_t bytes) {
    receive->envelope.sender = sender;
    receive->envelope.tag = tag;
    receive->end = *end;
    receive->bytes = bytes;
    resolve(matcher, receive, true);
}

void matcher_cancel(struct matcher *matcher, struct receive *receive) {
    resolve(matcher, receive, false);
}

void matcher_abandon(struct matcher *matcher, struct receive *receive) {
    bool is_exact = pattern_of(receive->envelope) == EXACT;
    matcher->ranks[receive->envelope.receiver].receives_are_lost |= !is_exact;
    resolve(matcher, receive, is_exact);
}

void matcher_lose(struct matcher *matcher, int rank) {
    matcher->ranks[rank].sends_are_lost = matcher->ranks[rank].receives_are_lost = true;
}

bool matcher_has_receive_for(const struct send *send) {
    const struct channel *channel = send->channel;
    return !channel || channel->ready_count > 0 || !TAILQ_EMPTY(&channel->pending);
}

bool matcher_has_send_for(const struct matcher *matcher, const struct receive *receive) {
    const struct channel *channel = find_channel(matcher, receive->envelope);
    return channel && channel->send_count > channel->ready_count;
}

// Nothing says which message a wildcard that never completed took from those behind it.
static void start_finishing(void *visited, void *state) {
    struct channel *channel = visited;
    channel->is_busy = true;
    while (pattern_of(channel->envelope) != EXACT && channel->held.count > 0)
        report(state, NULL, NULL, heap_pop(&channel->held));
}

static void finish_channel(void *visited, void *state) {
    struct matcher *matcher = state;
    struct channel *channel = visited;
    // An exact receive that never completed has taken its message all the same.
    while (channel->held.count > 0) {
        struct receive *receive = TAILQ_FIRST(&channel->pending);
        if (holds_back(channel, channel->held.slots->key))
            TAILQ_REMOVE(&channel->pending, receive, link);
        else
            receive = heap_pop(&channel->held);
        TAILQ_INSERT_TAIL(&channel->ready, receive, link);
        channel->ready_count++;
    }
    pair_up(matcher, channel);
    for (struct send *send; (send = TAILQ_FIRST(&channel->sends));)
        report(matcher, channel, send, NULL);
}

void matcher_finish(struct matcher *matcher) {
    matcher->is_finishing = true;
    hash_visit(&matcher->channels, start_finishing, matcher);
    hash_visit(&matcher->channels, finish_channel, matcher);
    finish_channel(&matcher->strays, matcher);
}
