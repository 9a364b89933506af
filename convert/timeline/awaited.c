#include "convert/timeline/awaited.h"

#include "convert/timeline/actors.h"
#include "convert/timeline/locks.h"
#include "convert/timeline/objects.h"
#include "convert/timeline/order.h"
#include "convert/timeline/requests.h"

struct inquiry {
    struct play *play;
    struct awaited awaited;
    GArray *ranks;
    bool has_wildcard;
};

static void add_rank(struct inquiry *inquiry, int rank) {
    if (rank != NO_RANK)
        g_array_append_val(inquiry->ranks, rank);
}

static void add_peer(struct inquiry *inquiry, const struct membership *membership, int64_t peer) {
    inquiry->awaited.communicator = membership->communicator;
    const struct group *peers = membership->peers;
    if ((uint64_t)peer < peers->size)
        add_rank(inquiry, peers->ranks[peer]);
    if (peer != LITL_ANY || inquiry->has_wildcard)
        return;
    inquiry->has_wildcard = true;
    for (unsigned i = 0; i < peers->size; i++)
        if (peers->ranks[i] != membership->process->rank)
            add_rank(inquiry, peers->ranks[i]);
}

// Only of members that have been played up to now is it known how far they have come.
static void add_absentees(struct inquiry *inquiry, const struct collective_event *collective) {
    const struct play *play = inquiry->play;
    inquiry->awaited.communicator = collective->communicator;
    for (const struct membership *member = communicators_members(collective->communicator);
         member && play->order != PLAY_BY_PROCESS; member = member->next_member)
        if (member->collectives < collective->sequence &&
            selection_has(play->selection, member->process) &&
            !play->is_out_of_step[member->process->index])
            add_rank(inquiry, member->process->rank);
}

static bool is_answered(const struct play *play, const struct operation *operation) {
    if (operation->kind == OPERATION_SEND)
        return operation->send && matcher_has_receive_for(operation->send);
    return operation->receive && matcher_has_send_for(play->matcher, operation->receive);
}

// A send whose receive is posted may be waiting for nothing more, and so may the converse.
static void add_operations(struct inquiry *inquiry, const struct operation *operation,
                           bool with_answered) {
    for (; operation; operation = operation->next) {
        bool is_message = operation->kind == OPERATION_SEND || operation->kind == OPERATION_RECEIVE;
        if (is_message && (with_answered || !is_answered(inquiry->play, operation)))
            add_peer(inquiry, operation->membership, operation->peer);
        else if (operation->kind == OPERATION_COLLECTIVE)
            add_absentees(inquiry, &operation->collective);
    }
}

// A wait names only its first request, so its others are taken to be all of the thread's.
static void add_requests(struct inquiry *inquiry, const struct actor *actor,
                         const uint64_t *fields) {
    enum { FIRST, COUNT };
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    if (fields[COUNT] > 1)
        requests_list(actor, requests);
    for (unsigned i = 0; i < requests->len && requests->len <= fields[COUNT]; i++)
        add_operations(inquiry, requests->pdata[i], false);
    if (inquiry->ranks->len == 0)
        add_operations(inquiry, requests_peek(inquiry->play, actor, fields[FIRST]), true);
}

static void add_lock(struct inquiry *inquiry, const struct actor *actor, uint64_t address) {
    struct lock_state *lock = locks_find(inquiry->play, actor, address);
    inquiry->awaited.lock = locks_show(inquiry->play, lock);
    inquiry->awaited.thread = lock->holds ? lock->holds->actor->thread : NULL;
}

static void add_meaning(struct inquiry *inquiry, struct actor *actor, const struct frame *frame) {
    struct play *play = inquiry->play;
    const uint64_t *fields = frame->fields;
    const struct membership *membership;
    if (frame->meaning == LITL_LOCK_WAIT)
        add_lock(inquiry, actor, fields[0]);
    else if (frame->meaning == LITL_CONDITION_WAIT || frame->meaning == LITL_OBJECT)
        inquiry->awaited.object = objects_place(actor->image, fields[0], actor->image->last_ticks);
    else if (frame->meaning == LITL_THREAD_JOIN)
        inquiry->awaited.thread = actors_thread_with_handle(play, actor, fields[0]);
    else if (frame->meaning == LITL_AWAIT || frame->meaning == LITL_AWAIT_ANY)
        add_requests(inquiry, actor, fields);
    else if (frame->meaning == LITL_PROBE &&
             (membership = communicators_find(actor->image, fields[0], play->ticks)))
        add_peer(inquiry, membership, (int64_t)fields[1]);
}

static int compare_ranks(const void *a, const void *b) {
    return ORDER(*(const int *)a, *(const int *)b);
}

static void sort_uniquely(GArray *array) {
    g_array_sort(array, compare_ranks);
    int *ranks = (int *)(void *)array->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < array->len; i++)
        if (kept == 0 || ranks[i] != ranks[kept - 1])
            ranks[kept++] = ranks[i];
    g_array_set_size(array, kept);
}

struct awaited awaited_by(struct play *play, struct actor *actor, GArray *ranks) {
    struct inquiry inquiry = {.play = play, .ranks = ranks};
    const struct frame *frame = actor_frame(actor);
    add_meaning(&inquiry, actor, frame);
    add_operations(&inquiry, frame->operations, false);
    if (ranks->len == 0)
        add_operations(&inquiry, frame->operations, true);
    sort_uniquely(ranks);
    inquiry.awaited.ranks = (const int *)(void *)ranks->data;
    inquiry.awaited.rank_count = ranks->len;
    inquiry.awaited.any_rank = inquiry.has_wildcard || frame->meaning == LITL_AWAIT_ANY;
    return inquiry.awaited;
}
