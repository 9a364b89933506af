#include "convert/stats/in_flight.h"

#include "convert/dense.h"
#include "convert/stats/sparse.h"

#include <string.h>

// In a posted receive, `from` and `tag` may be LITL_ANY.
struct envelope {
    int communicator, from, to, tag;
};

// Dropped when it is empty, so that memory follows the messages under way.
struct channel {
    struct envelope envelope;
    uint64_t unreceived, posted;
    uint64_t arrived; // once finished: the messages that its posted receives could take
};

struct operation {
    uint64_t request;
    bool active, sends;
    struct envelope envelope;
    uint64_t bytes;
    const struct site *site;
};

struct blocking {
    struct operation send, receive;
};

enum prospect { HAS_REQUEST = 1, HAS_STARVED_REQUEST = 2, HAS_MESSAGE = 4 };

// Of a rank with one peer, or with LITL_ANY.
struct prospects {
    uint64_t key;
    unsigned found;
};

struct in_flight {
    GHashTable *channels;
    GHashTable **requests;     // of struct operation, by process
    struct blocking *blocking; // by thread
    GArray *buffered;          // by site: sends below this size have ended before their receive
    struct sparse *prospects;
};

static guint hash_envelope(const void *key) {
    const struct envelope *envelope = key;
    return sparse_hash(sparse_key(sparse_hash(sparse_key(envelope->from, envelope->to)),
                                  envelope->communicator * 65599U + envelope->tag));
}

static gboolean is_same_envelope(const void *key, const void *other) {
    return memcmp(key, other, sizeof(struct envelope)) == 0;
}

static GHashTable *new_set(struct study *study, GHashFunc hash, GEqualFunc equal) {
    return study_keep(study, g_hash_table_new_full(hash, equal, g_free, NULL),
                      (GDestroyNotify)g_hash_table_unref);
}

static uint32_t start(void *state, struct study *study) {
    struct in_flight *flight = state;
    const struct trace *trace = study->trace;
    flight->channels = new_set(study, hash_envelope, is_same_envelope);
    flight->requests = STUDY_NEW(study, GHashTable *, trace->processes->len);
    flight->blocking = STUDY_NEW(study, struct blocking, trace->threads->len);
    flight->buffered = study_dense(study, sizeof(uint64_t));
    flight->prospects = sparse_new(study, sizeof(struct prospects));
    if (!study_job_stopped(study))
        return 0;
    for (unsigned i = 0; i < trace->processes->len; i++)
        flight->requests[i] = new_set(study, g_int64_hash, g_int64_equal);
    return EVENT_BIT(SEND) | EVENT_BIT(SEND_DONE) | EVENT_BIT(SEND_UNDONE) |
           EVENT_BIT(RECEIVE_POST) | EVENT_BIT(RECEIVE) | EVENT_BIT(RECEIVE_UNDONE) |
           EVENT_BIT(LEAVE);
}

static void adjust(struct in_flight *flight, struct envelope envelope, int unreceived, int posted) {
    struct channel *channel = g_hash_table_lookup(flight->channels, &envelope);
    if (!channel) {
        channel = g_new0(struct channel, 1);
        channel->envelope = envelope;
        g_hash_table_add(flight->channels, channel);
    }
    // A send may lie before the selection.
    channel->unreceived += channel->unreceived ? unreceived : MAX(unreceived, 0);
    channel->posted += posted;
    if (!channel->unreceived && !channel->posted)
        g_hash_table_remove(flight->channels, channel);
}

enum { RECEIVE_FORMS = 4 };

// A receive takes a message by its sender or any, and by its tag or any.
static struct channel *receiving_channel(const struct in_flight *flight, struct envelope message,
                                         unsigned form) {
    message.from = form & 1 ? LITL_ANY : message.from;
    message.tag = form & 2 ? LITL_ANY : message.tag;
    return g_hash_table_lookup(flight->channels, &message);
}

static bool lacks_receive(const struct in_flight *flight, struct envelope message) {
    const struct channel *own = g_hash_table_lookup(flight->channels, &message);
    uint64_t posted = 0;
    for (unsigned form = 0; own && form < RECEIVE_FORMS; form++) {
        const struct channel *channel = receiving_channel(flight, message, form);
        posted += channel ? channel->posted : 0;
    }
    return own && own->unreceived > posted;
}

static void end_operation(struct in_flight *flight, struct operation *operation) {
    if (!operation->active)
        return;
    operation->active = false;
    if (!operation->sends) {
        adjust(flight, operation->envelope, 0, -1);
    } else if (operation->site && lacks_receive(flight, operation->envelope)) {
        uint64_t *buffered = DENSE_AT(flight->buffered, uint64_t, operation->site->index);
        *buffered = MAX(*buffered, operation->bytes + 1);
    }
}

static struct operation *blocking_slot(struct in_flight *flight, const struct event *event,
                                       bool sends) {
    struct blocking *blocking = &flight->blocking[event->thread->index];
    return sends ? &blocking->send : &blocking->receive;
}

static void begin(struct in_flight *flight, const struct event *event, bool sends,
                  struct envelope envelope) {
    uint64_t request = event->message.request;
    struct operation *operation =
        request ? g_new0(struct operation, 1) : blocking_slot(flight, event, sends);
    end_operation(flight, operation);
    *operation = (struct operation){request,
                                    true,
                                    sends,
                                    envelope,
                                    event->message.bytes,
                                    event->call ? event->call->site : NULL};
    if (request)
        g_hash_table_add(flight->requests[event->thread->process->index], operation);
    adjust(flight, envelope, sends, !sends);
}

static void end(struct in_flight *flight, const struct event *event, bool sends) {
    GHashTable *requests = flight->requests[event->thread->process->index];
    uint64_t request = event->message.request;
    struct operation *operation =
        request ? g_hash_table_lookup(requests, &request) : blocking_slot(flight, event, sends);
    if (operation)
        end_operation(flight, operation);
    if (request)
        g_hash_table_remove(requests, &request);
}

static void on_message(struct in_flight *flight, const struct event *event) {
    const struct message_event *message = &event->message;
    bool sends = event->kind == EVENT_SEND || event->kind == EVENT_SEND_DONE ||
                 event->kind == EVENT_SEND_UNDONE;
    int own = event->thread->process->rank;
    int peer = message->peer == LITL_ANY ? LITL_ANY : message->peer_rank;
    if (message->peer != LITL_ANY && peer == NO_RANK)
        peer = LITL_NOBODY;
    struct envelope envelope = {(int)message->communicator->index, sends ? own : peer,
                                sends ? peer : own, message->tag};
    if (event->kind == EVENT_RECEIVE || event->kind == EVENT_SEND_UNDONE)
        adjust(flight, envelope, -1, 0);
    if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE_POST)
        begin(flight, event, sends, envelope);
    else
        end(flight, event, sends);
}

static void on_event(void *state, const struct event *event) {
    if (event->thread->process->rank == NO_RANK)
        return;
    if (event->kind != EVENT_LEAVE)
        on_message(state, event);
    else if (event->leave.end != CALL_OPEN)
        end_operation(state, blocking_slot(state, event, true));
}

static bool is_starved(const struct in_flight *flight, const struct operation *operation) {
    if (operation->sends)
        return lacks_receive(flight, operation->envelope) &&
               !(operation->site &&
                 operation->bytes < *DENSE_AT(flight->buffered, uint64_t, operation->site->index));
    const struct channel *channel = g_hash_table_lookup(flight->channels, &operation->envelope);
    return channel && channel->posted > channel->arrived;
}

static unsigned *prospects_of(const struct in_flight *flight, int rank, int peer) {
    return &((struct prospects *)sparse_at(flight->prospects, sparse_key(rank, peer)))->found;
}

static void note_arrivals(void *key, G_GNUC_UNUSED void *value, void *flight) {
    const struct channel *channel = key;
    if (!channel->unreceived)
        return;
    *prospects_of(flight, channel->envelope.to, channel->envelope.from) |= HAS_MESSAGE;
    for (unsigned form = 0; form < RECEIVE_FORMS; form++) {
        struct channel *receiving = receiving_channel(flight, channel->envelope, form);
        if (receiving)
            receiving->arrived += channel->unreceived;
    }
}

static int peer_of(const struct operation *operation) {
    return operation->sends ? operation->envelope.to : operation->envelope.from;
}

static void note_request(void *key, G_GNUC_UNUSED void *value, void *flight) {
    const struct operation *operation = key;
    int rank = operation->sends ? operation->envelope.from : operation->envelope.to;
    *prospects_of(flight, rank, peer_of(operation)) |=
        HAS_REQUEST | (is_starved(flight, operation) ? HAS_STARVED_REQUEST : 0);
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct in_flight *flight = state;
    g_hash_table_foreach(flight->channels, note_arrivals, flight);
    for (unsigned i = 0; i < study->trace->processes->len; i++)
        if (flight->requests[i])
            g_hash_table_foreach(flight->requests[i], note_request, flight);
    g_ptr_array_add(items, flight);
}

static bool blocks_on(const struct in_flight *flight, const struct operation *operation, int peer) {
    return operation->active && (peer_of(operation) == peer || peer_of(operation) == LITL_ANY) &&
           is_starved(flight, operation);
}

static unsigned known_prospects(const struct in_flight *flight, int rank, int peer) {
    uint64_t key = sparse_key(rank, peer);
    const struct prospects *prospects = g_hash_table_lookup(flight->prospects->entries, &key);
    return prospects ? prospects->found : 0;
}

bool in_flight_needs_peer(const struct in_flight *flight, const struct open_call *call, int peer) {
    const struct blocking *blocking = &flight->blocking[call->thread->index];
    if (blocking->send.active || blocking->receive.active)
        return blocks_on(flight, &blocking->send, peer) ||
               blocks_on(flight, &blocking->receive, peer);
    enum litl_role role = call->site->function->role;
    if (role != LITL_ROLE_WAIT && role != LITL_ROLE_RECEIVE)
        return true;
    int rank = call->thread->process->rank;
    unsigned found = known_prospects(flight, rank, peer) | known_prospects(flight, rank, LITL_ANY);
    // Without a request, the call is a probe.
    return found & HAS_REQUEST ? found & HAS_STARVED_REQUEST : !(found & HAS_MESSAGE);
}

const struct analysis in_flight_analysis = {
    .state_size = sizeof(struct in_flight),
    .start = start,
    .on_event = on_event,
    .compares_processes = true,
    .finish = finish,
};
