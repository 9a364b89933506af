#include "convert/formats/otf2_translation.h"

static const struct {
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
} collectives[LITL_COLLECTIVE_COUNT] = {
#define AS(operation, role) \
    { OTF2_COLLECTIVE_OP_##operation, OTF2_REGION_ROLE_##role }
    [LITL_BARRIER] = AS(BARRIER, BARRIER),
    [LITL_BROADCAST] = AS(BCAST, COLL_ONE2ALL),
    [LITL_GATHER] = AS(GATHER, COLL_ALL2ONE),
    [LITL_GATHERV] = AS(GATHERV, COLL_ALL2ONE),
    [LITL_SCATTER] = AS(SCATTER, COLL_ONE2ALL),
    [LITL_SCATTERV] = AS(SCATTERV, COLL_ONE2ALL),
    [LITL_ALLGATHER] = AS(ALLGATHER, COLL_ALL2ALL),
    [LITL_ALLGATHERV] = AS(ALLGATHERV, COLL_ALL2ALL),
    [LITL_ALLTOALL] = AS(ALLTOALL, COLL_ALL2ALL),
    [LITL_ALLTOALLV] = AS(ALLTOALLV, COLL_ALL2ALL),
    [LITL_ALLTOALLW] = AS(ALLTOALLW, COLL_ALL2ALL),
    [LITL_ALLREDUCE] = AS(ALLREDUCE, COLL_ALL2ALL),
    [LITL_REDUCE] = AS(REDUCE, COLL_ALL2ONE),
    [LITL_REDUCE_SCATTER] = AS(REDUCE_SCATTER, COLL_ALL2ALL),
    [LITL_REDUCE_SCATTER_BLOCK] = AS(REDUCE_SCATTER_BLOCK, COLL_ALL2ALL),
    [LITL_SCAN] = AS(SCAN, COLL_OTHER),
    [LITL_EXSCAN] = AS(EXSCAN, COLL_OTHER),
    // OTF2 has no neighbourhood operations: an attribute tells them from the plain ones.
    [LITL_NEIGHBOR_ALLGATHER] = AS(ALLGATHER, COLL_OTHER),
    [LITL_NEIGHBOR_ALLGATHERV] = AS(ALLGATHERV, COLL_OTHER),
    [LITL_NEIGHBOR_ALLTOALL] = AS(ALLTOALL, COLL_OTHER),
    [LITL_NEIGHBOR_ALLTOALLV] = AS(ALLTOALLV, COLL_OTHER),
    [LITL_NEIGHBOR_ALLTOALLW] = AS(ALLTOALLW, COLL_OTHER),
    [LITL_CREATE_COMMUNICATOR] = AS(CREATE_HANDLE, COLL_OTHER),
    [LITL_FREE_COMMUNICATOR] = AS(DESTROY_HANDLE, COLL_OTHER),
#undef AS
};

static void emit_request(struct translation *translation, struct track *track,
                         enum record_type type, uint64_t request) {
    if (request)
        emit_detailed(translation, track, type, 0, 0, 0, (struct record_detail){0, 0, request});
}

static struct record_detail detail_of(const struct message_event *message) {
    return (struct record_detail){message->bytes, (uint32_t)message->tag, message->request};
}

static void emit_message(struct translation *translation, struct track *track,
                         enum record_type type, const struct message_event *message) {
    emit_detailed(translation, track, type, message->communicator->index, message->peer, 0,
                  detail_of(message));
}

// Readers pair sends and receives by their order, so one that lacks its other end would make them
// pair all later ones wrongly. Where the peer has no events there is nothing to pair with.
static bool would_mislead(const struct translation *translation, const struct event *event) {
    int rank = event->message.peer_rank;
    if (!translation->pairing || rank == NO_RANK)
        return false;
    const struct process *peer = translation->catalogue->trace->ranks->pdata[rank];
    return peer && selection_has(translation->selection, peer) &&
           !pairing_of(translation->pairing, event).key;
}

// Only a request can be taken back in OTF2, so a blocking send waits to see if its call fails.
static void hold_send(struct track *track, const struct message_event *message) {
    track->holds_send = true;
    track->held_send =
        (struct record){track->time, message->communicator->index, message->peer, RECORD_SEND, 0};
    track->held_detail = detail_of(message);
}

static void send_message(struct translation *translation, struct track *track,
                         const struct event *event) {
    uint64_t request = event->message.request;
    if (would_mislead(translation, event)) {
        if (request)
            g_hash_table_add(translation->left_out,
                             new_number(key_in_process(translation, event, request)));
    } else if (request) {
        emit_message(translation, track, RECORD_SEND, &event->message);
    } else {
        hold_send(track, &event->message);
    }
}

void translate_held_send(struct translation *translation, struct track *track,
                         const struct event *event) {
    bool has_no_record = event->kind == EVENT_RECEIVE_POST || event->kind == EVENT_RECEIVE_UNDONE;
    if (has_no_record && !event->message.request)
        return;
    track->holds_send = false;
    if (event->kind != EVENT_SEND_UNDONE || event->message.request)
        location_add(translation->locations, &track->location, track->held_send,
                     &track->held_detail);
}

static void end_send(struct translation *translation, struct track *track,
                     const struct event *event, enum record_type type) {
    uint64_t key = key_in_process(translation, event, event->message.request);
    if (!translation->pairing || !g_hash_table_remove(translation->left_out, &key))
        emit_request(translation, track, type, event->message.request);
}

void translate_message(struct translation *translation, struct track *track,
                       const struct event *event) {
    uint64_t request = event->message.request;
    if (event->kind == EVENT_SEND)
        send_message(translation, track, event);
    else if (event->kind == EVENT_SEND_DONE)
        end_send(translation, track, event, RECORD_SEND_DONE);
    else if (event->kind == EVENT_SEND_UNDONE)
        end_send(translation, track, event, RECORD_CANCELLED);
    else if (event->kind == EVENT_RECEIVE_POST)
        emit_request(translation, track, RECORD_RECEIVE_POST, request);
    else if (event->kind == EVENT_RECEIVE_UNDONE || would_mislead(translation, event))
        emit_request(translation, track, RECORD_CANCELLED, request);
    else
        emit_message(translation, track, RECORD_RECEIVE, &event->message);
}

static OTF2_CollectiveRoot root_of(const struct collective_event *collective) {
    if (collective->root >= 0)
        return collective->root;
    if (collective->root == LITL_THIS_ROOT)
        return OTF2_COLLECTIVE_ROOT_SELF;
    OTF2_RegionRole role = collectives[collective->operation].role;
    bool rooted = role == OTF2_REGION_ROLE_COLL_ONE2ALL || role == OTF2_REGION_ROLE_COLL_ALL2ONE;
    return rooted && collective->communicator->groups[1] ? OTF2_COLLECTIVE_ROOT_THIS_GROUP
                                                         : OTF2_COLLECTIVE_ROOT_NONE;
}

static void end_collective(struct translation *translation, struct track *track,
                           const struct collective_event *collective) {
    enum litl_collective operation = collective->operation;
    bool among_neighbours =
        operation >= LITL_NEIGHBOR_ALLGATHER && operation <= LITL_NEIGHBOR_ALLTOALLW;
    emit_detailed(
        translation, track, among_neighbours ? RECORD_NEIGHBOURHOOD_END : RECORD_COLLECTIVE_END,
        collective->communicator->index, root_of(collective), collectives[operation].operation,
        (struct record_detail){collective->sent, collective->received, collective->request});
}

void translate_collective(struct translation *translation, struct track *track,
                          const struct event *event) {
    const struct collective_event *collective = &event->collective;
    if (event->kind == EVENT_COLLECTIVE_END) {
        if (!collective->was_cut || !collective->request) // only a request may stay open
            end_collective(translation, track, collective);
        return;
    }
    refine_role(translation, event, OTF2_REGION_ROLE_COLL_OTHER,
                collectives[collective->operation].role);
    if (collective->request)
        emit_request(translation, track, RECORD_COLLECTIVE_POST, collective->request);
    else
        emit(translation, track, RECORD_COLLECTIVE_BEGIN, 0, 0, 0);
}
