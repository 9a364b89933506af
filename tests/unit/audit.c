#include "tests/unit/audit.h"

#include "litl/format.h"

#define PROMISE(audit, condition) \
    ((audit)->broken = (audit)->broken ?: (condition) ? NULL : #condition)

struct life {
    bool has_begun, has_ended;
    uint64_t time;
    unsigned depth;
    unsigned collectives[LITL_MAX_NESTING + 2]; // blocking ones that are open, by depth
};

struct audit {
    const struct selection *selection;
    enum play_order order;
    const char *broken;
    struct life *lives;
    uint64_t time, serials;
    GHashTable *open; // counts of held locks, active requests and unreported ends, by name
};

static int count(struct audit *audit, char what, uint64_t scope, uint64_t which, int change) {
    const uint64_t name[] = {what, scope, which};
    GBytes *key = g_bytes_new(name, sizeof name);
    int total = GPOINTER_TO_INT(g_hash_table_lookup(audit->open, key)) + change;
    g_hash_table_insert(audit->open, key, GINT_TO_POINTER(total));
    return total;
}

static void check_request(struct audit *audit, const struct event *event, uint64_t request,
                          bool starts) {
    if (request)
        PROMISE(audit, count(audit, 'r', event->thread->process->index, request, starts ? 1 : -1) ==
                           starts);
}

static bool is_member(const struct communicator *communicator, int peer, int rank) {
    for (unsigned side = 0; side < 2 && communicator->groups[side]; side++)
        if ((unsigned)peer < communicator->groups[side]->size &&
            communicator->groups[side]->ranks[peer] == rank)
            return true;
    return false;
}

static void check_message(struct audit *audit, const struct event *event) {
    const struct message_event *message = &event->message;
    enum event_kind kind = event->kind;
    check_request(audit, event, message->request, kind == EVENT_SEND || kind == EVENT_RECEIVE_POST);
    if (kind != EVENT_SEND && kind != EVENT_RECEIVE)
        return;
    PROMISE(audit, is_member(message->communicator, message->peer, message->peer_rank));
    PROMISE(audit, message->tag >= 0 && message->serial == audit->serials);
    count(audit, 'e', 0, audit->serials++, 1);
}

static void check_match(struct audit *audit, const struct event *event) {
    const struct message_end *send = &event->match.send, *receive = &event->match.receive;
    PROMISE(audit, audit->order != PLAY_BY_PROCESS);
    PROMISE(audit, !!send->thread + !!receive->thread == (event->kind == EVENT_MATCH ? 2 : 1));
    PROMISE(audit, event->kind != EVENT_MATCH || send->time <= receive->time);
    PROMISE(audit, !send->thread || count(audit, 'e', 0, send->serial, -1) == 0);
    PROMISE(audit, !receive->thread || count(audit, 'e', 0, receive->serial, -1) == 0);
}

static void check_collective(struct audit *audit, const struct event *event, struct life *life) {
    const struct collective_event *collective = &event->collective;
    struct group *const *groups = collective->communicator->groups;
    bool begins = event->kind == EVENT_COLLECTIVE_BEGIN;
    check_request(audit, event, collective->request, begins);
    PROMISE(audit, collective->begun <= event->time);
    PROMISE(audit, collective->root < (int)MAX(groups[0]->size, groups[1] ? groups[1]->size : 0));
    if (!collective->request)
        PROMISE(audit,
                begins ? ++life->collectives[life->depth] : life->collectives[life->depth]--);
}

static void check_call(struct audit *audit, const struct event *event, struct life *life) {
    if (event->kind == EVENT_ENTER) {
        PROMISE(audit, event->call->depth == life->depth && event->call->entered == event->time);
        PROMISE(audit, ++life->depth <= LITL_MAX_NESTING);
        return;
    }
    const struct leave_event *leave = &event->leave;
    uint64_t duration = event->time - event->call->entered;
    PROMISE(audit, life->collectives[life->depth] == 0);
    PROMISE(audit, life->depth > 0 && event->call->depth == --life->depth);
    PROMISE(audit, event->call->entered <= event->time && leave->self_time <= duration);
    PROMISE(audit,
            leave->calls > 0 && leave->shortest <= leave->longest && leave->longest <= duration);
    PROMISE(audit, (leave->end == CALL_OPEN) == (leave->awaited != NULL));
}

static void check_life(struct audit *audit, const struct event *event, struct life *life) {
    const struct selection *selection = audit->selection;
    const struct process *process = event->thread->process;
    PROMISE(audit, selection_has(selection, process));
    PROMISE(audit, event->time >= selection->from && event->time <= selection->to);
    PROMISE(audit, event->time >= event->thread->begin && event->time <= process->end);
    PROMISE(audit, event->time >= (audit->order == PLAY_MERGED ? audit->time : life->time));
    PROMISE(audit, life->has_begun == (event->kind != EVENT_THREAD_BEGIN) && !life->has_ended);
    PROMISE(audit, event->kind == EVENT_ENTER || !event->call == !life->depth);
    PROMISE(audit, event->kind != EVENT_THREAD_END || life->depth == 0);
    audit->time = life->time = event->time;
    life->has_begun = true;
    life->has_ended = event->kind == EVENT_THREAD_END;
}

static void on_event(void *state, const struct event *event) {
    struct audit *audit = state;
    enum event_kind kind = event->kind;
    if (kind == EVENT_MATCH || kind == EVENT_UNMATCHED)
        check_match(audit, event);
    if (audit->broken || !event->thread)
        return;
    struct life *life = &audit->lives[event->thread->index];
    check_life(audit, event, life);
    if (kind == EVENT_ENTER || kind == EVENT_LEAVE)
        check_call(audit, event, life);
    else if (kind == EVENT_ACQUIRE || kind == EVENT_RELEASE)
        PROMISE(audit, count(audit, 'l', event->thread->index, event->lock.lock->index,
                             kind == EVENT_ACQUIRE ? 1 : -1) >= 0);
    else if (kind >= EVENT_SEND && kind <= EVENT_RECEIVE_UNDONE)
        check_message(audit, event);
    else if (kind == EVENT_COLLECTIVE_BEGIN || kind == EVENT_COLLECTIVE_END)
        check_collective(audit, event, life);
    else if (kind == EVENT_FILE_BEGIN || kind == EVENT_FILE_END)
        check_request(audit, event, event->file.id, kind == EVENT_FILE_BEGIN);
}

const char *audit_play(struct trace *trace, const struct selection *selection,
                       enum play_order order, const struct listener *other) {
    g_autofree struct life *lives = g_new0(struct life, trace->threads->len);
    g_autoptr(GHashTable) open =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    struct audit audit = {selection, order, .lives = lives, .open = open};
    struct listener listeners[] = {{(1U << EVENT_KIND_COUNT) - 1, on_event, &audit},
                                   other ? *other : (struct listener){0}};
    events_play(trace, selection, order, listeners, G_N_ELEMENTS(listeners));
    for (unsigned i = 0; i < trace->threads->len; i++)
        PROMISE(&audit, lives[i].has_begun == lives[i].has_ended);
    return audit.broken;
}
