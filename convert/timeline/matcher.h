// Pairs sends with receives by MPI's rule: for one communicator, sender, receiver and tag, the
// n-th send goes to the n-th receive posted. It reports a pair only once it is certain.
#pragma once

#include "convert/timeline/events.h"

struct matcher;
struct send;
struct receive;

// Ranks are as in struct process. A posted receive's sender and tag may be LITL_ANY.
// It is small enough to be passed in registers.
struct envelope {
    unsigned communicator;
    int receiver;
    int64_t tag : 38;
    int64_t sender : 26;
};
#define ENVELOPE(communicator, sender, receiver, tag) \
    ((struct envelope){communicator, receiver, tag, sender})

// Gets each pair, and each end that has none with the other's thread NULL.
typedef void matcher_report(void *state, const struct message_end *send,
                            const struct message_end *receive, uint64_t bytes);

struct matcher *matcher_new(unsigned ranks, matcher_report *report, void *state);
void matcher_free(struct matcher *matcher);

// A send is settled once: when it can no longer fail or be cancelled, or when it has. Settling
// returns true where that withdraws a send that has not been reported.
struct send *matcher_send(struct matcher *matcher, struct envelope envelope,
                          const struct message_end *end, uint64_t bytes);
bool matcher_settle(struct matcher *matcher, struct send *send, bool took_place);

// A receive holds back later ones only once its posting call has returned. Before that, other
// threads race with it, and the first to complete gets the first message.
struct receive *matcher_post(struct matcher *matcher, struct envelope envelope);
void matcher_posted(struct matcher *matcher, struct receive *receive);

// Each receive ends in one of these. An abandoned one takes a message, but nobody sees which.
void matcher_receive(struct matcher *matcher, struct receive *receive, int sender, int64_t tag,
                     const struct message_end *end, uint64_t bytes);
void matcher_cancel(struct matcher *matcher, struct receive *receive);
void matcher_abandon(struct matcher *matcher, struct receive *receive);

// From now on records of this rank are missing, so the order of its messages is unknown.
void matcher_lose(struct matcher *matcher, int rank);

// Whether the other side has done its part for an operation that has not ended.
bool matcher_has_receive_for(const struct send *send);
bool matcher_has_send_for(const struct matcher *matcher, const struct receive *receive);

// Reports all that is left. Only matcher_free may follow.
void matcher_finish(struct matcher *matcher);
