// One step of point-to-point traffic.
#include "random.h"

enum { MAX_MESSAGES = 30, CAPACITY = 4096, UNUSED_TAG = TAGS_A_STEP - 1 };
enum mode { STANDARD, BUFFERED, SYNCHRONOUS, READY };

struct message {
    int peer, tag;
};

struct step {
    const struct team *team;
    int first_tag;
    struct message sends[MAX_MESSAGES], receives[MAX_MESSAGES];
    int send_count, receive_count;
    MPI_Request requests[MAX_REQUESTS];
    int request_count;
};

static const int outgoing[2 * CAPACITY];
static int incoming[MAX_MESSAGES][CAPACITY];

static MPI_Request *next_request(struct step *step) {
    return &step->requests[step->request_count++];
}

// Some ints, in a type that the caller frees as soon as the call has returned.
struct payload {
    MPI_Datatype type;
    int count;
    long bytes;
};

static struct payload any_payload(void) {
    int count = own_choice(5), length = 1 + own_choice(own_choice(4) ? 8 : CAPACITY / 4);
    struct payload payload = {MPI_INT, count, (long)count * length * (long)sizeof(int)};
    int kind = own_choice(3);
    if (kind == 0)
        return (struct payload){MPI_INT, count * length, payload.bytes};
    if (kind == 1)
        COUNTED(MPI_Type_contiguous, length, MPI_INT, &payload.type);
    else
        COUNTED(MPI_Type_vector, length, 1, 2, MPI_INT, &payload.type);
    CALL(MPI_Type_commit, &payload.type);
    return payload;
}

static void release(struct payload payload) {
    if (payload.type != MPI_INT)
        CALL(MPI_Type_free, &payload.type);
}

static void expect_sent(const struct step *step, struct message message, long bytes) {
    if (message.peer != MPI_PROC_NULL)
        expect_message(step->team->world_ranks[message.peer], message.tag, bytes);
}

static void start_request(MPI_Request *request) {
    if (own_choice(2))
        CALL(MPI_Start, request);
    else
        CALL(MPI_Startall, 1, request);
}

#define IN_MODE(standard, buffered, synchronous, ready, ...)   \
    (mode == STANDARD      ? COUNTED(standard, __VA_ARGS__)    \
     : mode == BUFFERED    ? COUNTED(buffered, __VA_ARGS__)    \
     : mode == SYNCHRONOUS ? COUNTED(synchronous, __VA_ARGS__) \
                           : COUNTED(ready, __VA_ARGS__))
#define SENT outgoing, payload.count, payload.type, message.peer, message.tag, step->team->comm

static void send(struct step *step, struct message message, bool is_expected) {
    enum mode mode = own_choice(is_expected ? READY + 1 : READY);
    enum form form = is_expected ? own_choice(FORM_COUNT) : IMMEDIATE + own_choice(2);
    // Open MPI 4.1 frees an intercommunicator even while such sends are under way.
    bool may_go_on_unseen = !step->team->is_inter;
    if (mode == BUFFERED && !may_go_on_unseen)
        mode = STANDARD;
    struct payload payload = any_payload();
    MPI_Request *request = form == BLOCKING ? NULL : next_request(step);
    expect_sent(step, message, payload.bytes);
    if (form == BLOCKING)
        IN_MODE(MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend, SENT);
    else if (form == IMMEDIATE)
        IN_MODE(MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend, SENT, request);
    else
        IN_MODE(MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init, MPI_Rsend_init, SENT, request);
    if (form == PERSISTENT)
        start_request(request);
    if (form == IMMEDIATE && may_go_on_unseen && own_choice(8) == 0)
        CALL(MPI_Request_free, request);
    release(payload);
}

#define BUFFER incoming[index], CAPACITY, MPI_INT
#define ENVELOPE step->receives[index].peer, step->receives[index].tag, step->team->comm

static void post(struct step *step, int index) {
    MPI_Request *request = next_request(step);
    if (own_choice(3)) {
        COUNTED(MPI_Irecv, BUFFER, ENVELOPE, request);
    } else {
        COUNTED(MPI_Recv_init, BUFFER, ENVELOPE, request);
        start_request(request);
    }
}

static void receive_matched(struct step *step, int index) {
    MPI_Message message;
    int found = own_choice(2);
    if (found)
        CALL(MPI_Mprobe, ENVELOPE, &message, any_statuses());
    while (!found)
        CALL(MPI_Improbe, ENVELOPE, &found, &message, any_statuses());
    if (own_choice(2))
        COUNTED(MPI_Mrecv, BUFFER, &message, any_statuses());
    else
        COUNTED(MPI_Imrecv, BUFFER, &message, next_request(step));
}

static void receive_probed(struct step *step, int index) {
    int found = own_choice(2);
    if (found && own_choice(2))
        CALL(MPI_Probe, ENVELOPE, any_statuses());
    while (!found)
        CALL(MPI_Iprobe, ENVELOPE, &found, any_statuses());
    COUNTED(MPI_Recv, BUFFER, ENVELOPE, any_statuses());
}

// The last receives have wildcards, and take what those before them leave.
static void plan(struct step *step, int wildcards) {
    const struct team *team = step->team;
    int count = 1 + shared_choice(shared_choice(4) ? 8 : MAX_MESSAGES - 1);
    int exact = shared_choice(count);
    step->sends[0] = step->receives[0] = (struct message){MPI_PROC_NULL, step->first_tag};
    step->send_count = own_choice(2);
    step->receive_count = own_choice(2);
    for (int i = 0; i < count; i++) {
        int from = shared_choice(840), to = shared_choice(840);
        int tag = step->first_tag + shared_choice(UNUSED_TAG);
        bool goes_out = shared_choice(2) == team->is_first;
        if ((goes_out || !team->is_inter) && from % team->size == team->rank)
            step->sends[step->send_count++] = (struct message){to % team->partners, tag};
        if ((!goes_out || !team->is_inter) && to % team->size == team->rank)
            step->receives[step->receive_count++] = (struct message){
                i >= exact && wildcards & 1 ? MPI_ANY_SOURCE : from % team->partners,
                i >= exact && wildcards & 2 ? MPI_ANY_TAG : tag};
    }
}

static void barrier(const struct step *step) {
    expect_collective("barrier", 0, 0);
    CALL(MPI_Barrier, step->team->comm);
}

// A receive that nothing answers.
static void cancel_one(struct step *step) {
    static int unused;
    MPI_Request *request = next_request(step);
    COUNTED(MPI_Irecv, &unused, 1, MPI_INT, own_choice(2) ? MPI_ANY_SOURCE : 0,
            step->first_tag + UNUSED_TAG, step->team->comm, request);
    CALL(MPI_Cancel, request);
    expect("cancelled %d", world_rank);
    if (own_choice(2))
        CALL(MPI_Request_free, request);
}

static void receive_first(struct step *step) {
    for (int i = 0; i < step->receive_count; i++)
        post(step, i);
    barrier(step);
    for (int i = 0; i < step->send_count; i++)
        send(step, step->sends[i], true);
}

static void send_first(struct step *step) {
    static void (*const ways[])(struct step *, int) = {post, receive_matched, receive_probed};
    for (int i = 0; i < step->send_count; i++)
        send(step, step->sends[i], false);
    for (int i = 0; i < step->receive_count; i++)
        ways[own_choice(LENGTH(ways))](step, i);
}

// Along a row with two ends, or straight across to the other side.
static void shift(const struct step *step) {
    const struct team *team = step->team;
    int to = team->rank + !team->is_inter, from = team->rank - !team->is_inter;
    struct message message = {to < team->partners ? to : MPI_PROC_NULL, step->first_tag};
    from = from < 0 || from >= team->partners ? MPI_PROC_NULL
           : own_choice(2)                    ? MPI_ANY_SOURCE
                                              : from;
    if (shared_choice(2)) {
        struct payload payload = any_payload();
        expect_sent(step, message, payload.bytes);
        COUNTED(MPI_Sendrecv, outgoing, payload.count, payload.type, message.peer, message.tag,
                incoming[0], CAPACITY, MPI_INT, from, message.tag, team->comm, any_statuses());
        release(payload);
    } else {
        int count = shared_choice(CAPACITY);
        expect_sent(step, message, count * (long)sizeof(int));
        COUNTED(MPI_Sendrecv_replace, incoming[0], count, MPI_INT, message.peer, message.tag, from,
                message.tag, team->comm, any_statuses());
    }
}

void exchange_messages(const struct team *team, int first_tag) {
    struct step step = {.team = team, .first_tag = first_tag};
    // MPICH 4.0 loses messages in a communicator of one.
    if (shared_choice(6) == 0 || (team->size == 1 && !team->is_inter)) {
        shift(&step);
        return;
    }
    int wildcards = shared_choice(4);
    plan(&step, wildcards);
    if (own_choice(4) == 0)
        cancel_one(&step);
    (shared_choice(2) ? receive_first : send_first)(&step);
    complete(step.request_count, step.requests);
    for (int i = 0; i < step.request_count; i++)
        if (step.requests[i] != MPI_REQUEST_NULL)
            CALL(MPI_Request_free, &step.requests[i]);
    if (wildcards == 3) // or they could take a message of the next step
        barrier(&step);
}
