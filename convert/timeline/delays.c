#include "convert/timeline/delays.h"

#include "convert/timeline/communicators.h"
#include "convert/timeline/play.h"

// Collectives that some member never completes must not pile up.
enum { MOST_OPEN_GATHERINGS = 1 << 16 };

// One member's part in a collective.
struct part {
    unsigned clock;
    uint64_t begun, ended;
    bool gives, takes; // whether others wait for it, and whether it waits for others
    bool is_root;
};

struct gathering {
    struct hash_entry entry; // by sequence and communicator
    unsigned count;
    struct part parts[];
};

struct search {
    delays_report *report;
    void *state;
    unsigned *traced_members; // by communicator; 0 where all are on one clock
    struct hash_table gatherings;
};

static unsigned clock_of(const struct process *process) {
    return process->image->clock->index;
}

static void report(const struct search *search, unsigned from, uint64_t sent, unsigned to,
                   uint64_t received) {
    if (from != to)
        search->report(search->state, from, to, (double)sent, (double)(int64_t)(received - sent));
}

static void relate(const struct search *search, const struct part *from, const struct part *to) {
    if (from->gives && to->takes)
        report(search, from->clock, from->begun, to->clock, to->ended);
}

// Relating all members to one keeps the work linear.
static void evaluate(const struct search *search, const struct gathering *gathering) {
    const struct part *hub = gathering->parts, *end = gathering->parts + gathering->count;
    for (const struct part *part = gathering->parts; part < end; part++)
        if (part->is_root > hub->is_root || (!hub->is_root && part->clock < hub->clock))
            hub = part;
    for (const struct part *part = gathering->parts; part < end; part++) {
        relate(search, hub, part);
        relate(search, part, hub);
    }
}

// Returns false for a collective that may return before the others have entered it.
static bool describe_part(const struct event *event, struct part *part) {
    const struct collective_event *collective = &event->collective;
    const struct process *process = event->thread->process;
    const int *ranks = collective->communicator->groups[0]->ranks;
    *part = (struct part){clock_of(process),
                          collective->begun,
                          event->time,
                          collective->sent > 0,
                          collective->received > 0,
                          collective->root >= 0 && ranks[collective->root] == process->rank};
    switch (collective->operation) {
    case LITL_BARRIER:
        part->gives = part->takes = true;
        return true;
    case LITL_ALLGATHER:
    case LITL_ALLTOALL:
    case LITL_ALLREDUCE:
        return true;
    case LITL_BROADCAST:
    case LITL_SCATTER:
        part->gives &= part->is_root;
        return true;
    case LITL_GATHER:
    case LITL_REDUCE:
        part->takes &= part->is_root;
        return true;
    default:
        return false;
    }
}

static void add_part(struct search *search, const struct event *event) {
    const struct collective_event *collective = &event->collective;
    unsigned index = collective->communicator->index, members = search->traced_members[index];
    struct part part;
    if (members == 0 || collective->sequence == 0 || !describe_part(event, &part))
        return;
    part.takes &= !collective->was_cut;
    struct gathering *gathering = hash_find(&search->gatherings, collective->sequence, index);
    if (!gathering) {
        if (search->gatherings.count == MOST_OPEN_GATHERINGS)
            return;
        gathering = g_malloc(sizeof *gathering + members * sizeof part);
        gathering->count = 0;
        hash_add(&search->gatherings, &gathering->entry, collective->sequence, index);
    }
    gathering->parts[gathering->count++] = part;
    if (gathering->count == members) {
        evaluate(search, gathering);
        hash_remove(&search->gatherings, &gathering->entry);
        g_free(gathering);
    }
}

static void on_event(void *search, const struct event *event) {
    const struct match_event *match = &event->match;
    if (event->kind == EVENT_MATCH)
        report(search, clock_of(match->send.thread->process), match->send.time,
               clock_of(match->receive.thread->process), match->receive.time);
    else
        add_part(search, event);
}

static unsigned count_traced_members(const struct communicator *communicator) {
    const struct membership *first = communicators_members(communicator);
    unsigned count = 0;
    bool spans_clocks = false;
    for (const struct membership *member = first; member; member = member->next_member, count++)
        spans_clocks |= clock_of(member->process) != clock_of(first->process);
    return spans_clocks && !communicator->groups[1] ? count : 0;
}

static void close_gathering(void *gathering, void *search) {
    evaluate(search, gathering);
    g_free(gathering);
}

void delays_find(struct trace *trace, delays_report *report_delay, void *state) {
    g_autofree unsigned *traced_members = g_new(unsigned, trace->communicators->len);
    for (unsigned i = 0; i < trace->communicators->len; i++)
        traced_members[i] = count_traced_members(trace->communicators->pdata[i]);
    struct search search = {
        .report = report_delay, .state = state, .traced_members = traced_members};
    hash_init(&search.gatherings);
    play_unaligned(
        trace, &(struct listener){EVENT_BIT(MATCH) | EVENT_BIT(COLLECTIVE_END), on_event, &search});
    hash_visit(&search.gatherings, close_gathering, &search);
    hash_clear(&search.gatherings);
}
