#include "convert/timeline/messages.h"

#include "convert/timeline/threads.h"

enum { PEER = 1, TAG, BYTES };

// The serial of an end that lies outside the selection.
#define HIDDEN UINT64_MAX

static inline bool is_shown(const struct message_end *end) {
    return end->thread && end->serial != HIDDEN;
}

static void report(void *state, const struct message_end *send, const struct message_end *receive,
                   uint64_t bytes) {
    struct play *play = state;
    unsigned ends = !!send->thread + !!receive->thread;
    unsigned shown = is_shown(send) + is_shown(receive);
    play->open_ends -= shown;
    if (shown < ends)
        return;
    // Processors' counters may differ by a few ticks, and threads may race for messages.
    uint64_t earliest = ends == 2 && !play->keeps_backward_messages ? send->time : 0;
    struct event event;
    event.kind = ends == 2 ? EVENT_MATCH : EVENT_UNMATCHED;
    event.time = play->event.time;
    event.thread = NULL;
    event.call = NULL;
    event.match = (struct match_event){
        *send, {receive->thread, MAX(receive->time, earliest), receive->serial}, bytes};
    play_deliver(play, &event, event.kind);
}

// One rank more stands for all processes that have none.
static inline int matched_rank(const struct play *play, int rank) {
    return rank == NO_RANK ? (int)play->trace->ranks->len : rank;
}

void messages_lose(struct play *play, const struct process *process) {
    play->is_out_of_step[process->index] = true;
    if (play->matcher && process->rank != NO_RANK)
        matcher_lose(play->matcher, process->rank);
}

// Whether it is known from the start that some of its messages are missing.
static bool lacks_messages(const struct process *process) {
    const struct thread *first = process->threads->pdata[0];
    return process->image->lacks_definitions || process->image->lacks_messages ||
           (process->image->file.problems & ~LITL_BAD_HEADER &&
            (first->tid != process->pid || threads_lacks_beginning(first)));
}

void messages_start(struct play *play) {
    const GPtrArray *ranks = play->trace->ranks;
    if (play->order != PLAY_BY_PROCESS && play->kinds & (EVENT_BIT(MATCH) | EVENT_BIT(UNMATCHED)))
        play->matcher = matcher_new(ranks->len + 1, report, play);
    for (unsigned rank = 0; rank <= ranks->len; rank++) {
        const struct process *process = rank < ranks->len ? ranks->pdata[rank] : NULL;
        if (process && lacks_messages(process))
            messages_lose(play, process);
        else if (!process && play->matcher)
            matcher_lose(play->matcher, (int)rank);
    }
}

void messages_finish(struct play *play) {
    if (!play->matcher)
        return;
    matcher_finish(play->matcher);
    matcher_free(play->matcher);
}

// A message whose other end is not selected is neither matched nor unmatched.
static inline bool is_followed(const struct play *play, int peer_rank) {
    const bool *selected = play->selection->ranks;
    return play->matcher && (!selected || peer_rank == NO_RANK || selected[peer_rank]);
}

static inline bool is_tag(int64_t tag) {
    return ((uint64_t)tag & ~LITL_PARTITIONED) <= INT_MAX;
}

static inline bool is_peer(const struct membership *membership, int64_t peer) {
    return (uint64_t)peer < membership->peers->size;
}

static inline int peer_rank_of(const struct operation *operation) {
    return operation->peer == LITL_ANY ? NO_RANK
                                       : operation->membership->peers->ranks[operation->peer];
}

static inline struct operation *add_message(struct play *play, struct actor *actor,
                                            enum operation_kind kind,
                                            const struct membership *membership,
                                            const uint64_t *fields, bool is_nonblocking) {
    struct operation *operation = operations_add(play, actor, kind, is_nonblocking);
    operation->membership = membership;
    operation->peer = (int64_t)fields[PEER];
    operation->tag = (int64_t)fields[TAG];
    operation->serial = operation->bytes = 0;
    operation->send = NULL;
    return operation;
}

static inline void emit(struct play *play, const struct operation *operation,
                        enum event_kind kind) {
    if (!operation->is_shown || !play_shows(play, kind))
        return;
    play->event.message = (struct message_event){
        .communicator = operation->membership->communicator,
        .peer = (int)operation->peer,
        .peer_rank = peer_rank_of(operation),
        .tag = (int)operation->tag,
        .bytes = operation->bytes,
        .request = operation->is_nonblocking ? operation->age : 0,
        .serial = operation->serial,
    };
    play_emit(play, kind);
}

// Numbers a send or a receive that takes place now, and shows it.
static inline struct message_end take_place(struct play *play, const struct actor *actor,
                                            struct operation *operation, enum event_kind kind) {
    operation->serial = operation->is_shown ? play->serials++ : HIDDEN;
    emit(play, operation, kind);
    return (struct message_end){actor->thread, play->event.time, operation->serial};
}

struct operation *messages_send(struct play *play, struct actor *actor,
                                const struct membership *membership, const uint64_t *fields,
                                bool is_nonblocking) {
    if (!is_peer(membership, (int64_t)fields[PEER]) || !is_tag((int64_t)fields[TAG]))
        return NULL;
    struct operation *operation =
        add_message(play, actor, OPERATION_SEND, membership, fields, is_nonblocking);
    operation->bytes = fields[BYTES];
    struct message_end end = take_place(play, actor, operation, EVENT_SEND);
    int peer_rank = peer_rank_of(operation);
    if (is_followed(play, peer_rank)) {
        struct envelope envelope =
            ENVELOPE(membership->communicator->index, membership->process->rank,
                     matched_rank(play, peer_rank), operation->tag);
        play->open_ends += operation->is_shown;
        operation->send = matcher_send(play->matcher, envelope, &end, fields[BYTES]);
    }
    return operation;
}

void messages_end_send(struct play *play, const struct operation *operation, enum outcome outcome) {
    if (outcome == OUTCOME_UNDONE)
        emit(play, operation, EVENT_SEND_UNDONE);
    else if (operation->is_nonblocking && outcome != OUTCOME_UNKNOWN)
        emit(play, operation, EVENT_SEND_DONE);
    if (operation->send &&
        matcher_settle(play->matcher, operation->send, outcome != OUTCOME_UNDONE))
        play->open_ends -= operation->is_shown;
}

struct operation *messages_post(struct play *play, struct actor *actor,
                                const struct membership *membership, const uint64_t *fields,
                                bool is_nonblocking) {
    int64_t peer = (int64_t)fields[PEER], tag = (int64_t)fields[TAG];
    if ((peer != LITL_ANY && !is_peer(membership, peer)) || (tag != LITL_ANY && !is_tag(tag)))
        return NULL;
    struct operation *operation =
        add_message(play, actor, OPERATION_RECEIVE, membership, fields, is_nonblocking);
    emit(play, operation, EVENT_RECEIVE_POST);
    operation->bytes = fields[BYTES];
    int peer_rank = peer_rank_of(operation);
    if (is_followed(play, peer_rank)) {
        struct envelope envelope =
            ENVELOPE(membership->communicator->index,
                     peer == LITL_ANY ? LITL_ANY : matched_rank(play, peer_rank),
                     membership->process->rank, tag);
        operation->receive = matcher_post(play->matcher, envelope);
    }
    return operation;
}

// Returns false for a status that names no message.
static inline bool take_status(struct operation *operation, const uint64_t *status) {
    int64_t peer = operation->peer, tag = operation->tag;
    peer = peer == LITL_ANY ? (int64_t)status[STATUS_PEER] : peer;
    tag = tag == LITL_ANY ? (int64_t)status[STATUS_TAG] : tag;
    if (!is_peer(operation->membership, peer) || !is_tag(tag))
        return false;
    operation->peer = peer;
    operation->tag = tag;
    operation->bytes = status[STATUS_BYTES];
    return true;
}

static inline void receive(struct play *play, const struct actor *actor,
                           struct operation *operation) {
    // A request that began unseen cannot end in sight, but its message arrives.
    operation->is_nonblocking &= operation->is_shown;
    operation->is_shown = play->is_showing;
    struct message_end end = take_place(play, actor, operation, EVENT_RECEIVE);
    int peer_rank = peer_rank_of(operation);
    if (operation->receive && is_followed(play, peer_rank)) {
        play->open_ends += operation->is_shown;
        matcher_receive(play->matcher, operation->receive, matched_rank(play, peer_rank),
                        operation->tag, &end, operation->bytes);
    } else if (operation->receive) {
        matcher_cancel(play->matcher, operation->receive);
    }
}

void messages_end_receive(struct play *play, const struct actor *actor, struct operation *operation,
                          enum outcome outcome, const uint64_t *status) {
    uint64_t assumed[] = {LITL_ANY, LITL_ANY, operation->bytes - 1};
    if (outcome == OUTCOME_DONE && operation->bytes) { // the library fills in no status
        status = assumed;
        outcome = take_status(operation, status) ? OUTCOME_DONE : OUTCOME_FREED;
    }
    if (outcome == OUTCOME_DONE && status && take_status(operation, status)) {
        receive(play, actor, operation);
        return;
    }
    if (outcome != OUTCOME_UNKNOWN)
        emit(play, operation, EVENT_RECEIVE_UNDONE);
    if (operation->receive && outcome == OUTCOME_FREED)
        matcher_abandon(play->matcher, operation->receive);
    else if (operation->receive)
        matcher_cancel(play->matcher, operation->receive);
}
