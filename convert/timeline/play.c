#include "convert/timeline/play.h"

#include "convert/timeline/actors.h"
#include "convert/timeline/heap.h"
#include "convert/timeline/locks.h"
#include "convert/timeline/messages.h"
#include "convert/timeline/requests.h"
#include "convert/timeline/strand.h"

enum { LOOSE_LEAD_NS = 20 * 1000 };

// Processes that are played in one time order.
struct merge {
    struct play *play;
    GPtrArray *actors;
    GArray *strands;
    struct heap turns; // of strands, and of actors that wait for the end of their process
};

// At one time, all records come before the ends of processes, which ask what others have done.
static inline uint64_t record_turn(uint64_t time) {
    return 2 * time;
}

static inline uint64_t ending_turn(uint64_t time) {
    return 2 * time + 1;
}

static void add_actor(struct merge *merge, struct actor *actor) {
    const struct thread *thread = actor->thread;
    g_ptr_array_add(merge->actors, actor);
    if (!thread->source->streams) {
        static const struct litl_extent no_extent;
        static const struct litl_stream no_records = {.extents = &no_extent};
        g_array_append_val(merge->strands,
                           ((struct strand){actor, &no_records, .time = thread->begin}));
        actor->open_streams++;
    }
    for (const GSList *each = thread->source->streams; each; each = each->next) {
        const struct litl_stream *stream = each->data;
        double ns = clock_ns(actor->image->clock, stream->begin_ticks);
        uint64_t time = MAX(thread->begin, clock_confine(ns, (double)thread->process->end));
        g_array_append_val(merge->strands, ((struct strand){actor, stream, .time = time}));
        actor->open_streams++;
    }
}

static void retire_strand(struct merge *merge, struct strand *strand) {
    struct actor *actor = strand->actor;
    heap_pop(&merge->turns);
    if (--actor->open_streams > 0)
        return;
    if (actor->has_said_end || strand->stream->is_cut)
        actors_end(merge->play, actor);
    else
        heap_push(&merge->turns, ending_turn(actor->thread->process->end), actor);
}

static void play_until(struct merge *merge, uint64_t last_time, bool while_ends_are_open) {
    // Looking at the open ends costs nothing if it happens only now and then.
    enum { LONGEST_TURN_NS = 1000 * 1000 };
    struct play *play = merge->play;
    struct heap *turns = &merge->turns;
    while (turns->count > 0 && turns->slots->key <= ending_turn(last_time)) {
        struct heap_slot turn = *turns->slots;
        if (G_UNLIKELY(turn.key & 1)) {
            play->event.time = turn.key / 2;
            actors_end(play, heap_pop(turns));
            continue;
        }
        struct strand *strand = turn.item;
        uint64_t until = MIN(heap_second_key(turns) / 2 + strand->lead, last_time);
        if (G_UNLIKELY(while_ends_are_open)) {
            if (play->open_ends == 0)
                return;
            until = MIN(until, turn.key / 2 + LONGEST_TURN_NS);
        }
        if (G_LIKELY(strand_play(play, strand, until)))
            heap_replace(turns, (struct heap_slot){record_turn(strand->time), strand});
        else
            retire_strand(merge, strand);
    }
}

static void cross_edge(struct merge *merge, uint64_t time,
                       void (*cross)(struct play *, struct actor *)) {
    merge->play->event.time = time;
    for (unsigned i = 0; i < merge->actors->len; i++) {
        struct actor *actor = merge->actors->pdata[i];
        if (actor->frames)
            cross(merge->play, actor);
    }
}

static void set_showing(struct play *play, bool is_showing) {
    play->is_showing = is_showing;
    play->shown_kinds = is_showing ? play->kinds : 0;
}

static void play_selection(struct merge *merge) {
    struct play *play = merge->play;
    uint64_t from = play->selection->from, to = MIN(play->selection->to, play->trace->duration);
    if (from > to)
        return;
    if (from > 0)
        play_until(merge, from - 1, false);
    set_showing(play, true);
    cross_edge(merge, from, actors_show);
    play_until(merge, to, false);
    cross_edge(merge, to, actors_hide);
    set_showing(play, false);
    // A message that was sent in sight may yet be received out of it.
    play_until(merge, play->trace->duration, true);
}

// The streams of one process keep their exact order, which its locks and requests depend on.
static bool may_lead(const struct play *play, const struct thread *thread) {
    const GSList *streams = thread->source->streams;
    return play->order == PLAY_LOOSELY && thread->process->threads->len == 1 && streams &&
           !streams->next;
}

static void play_processes(struct play *play, unsigned first, unsigned end) {
    g_autoptr(GPtrArray) actors = g_ptr_array_new();
    g_autoptr(GArray) strands = g_array_new(FALSE, FALSE, sizeof(struct strand));
    struct merge merge = {play, actors, strands, {0}};
    for (unsigned i = first; i < end; i++) {
        const struct process *process = play->trace->processes->pdata[i];
        for (unsigned j = 0; j < process->threads->len && selection_has(play->selection, process);
             j++)
            add_actor(&merge, &play->actors[((struct thread *)process->threads->pdata[j])->index]);
    }
    for (unsigned i = 0; i < strands->len; i++) {
        struct strand *strand = &g_array_index(strands, struct strand, i);
        strand->lead = may_lead(play, strand->actor->thread) ? LOOSE_LEAD_NS : 0;
        heap_push(&merge.turns, record_turn(strand->time), strand);
    }
    play_selection(&merge);
    for (unsigned i = 0; i < strands->len; i++)
        strand_close(play, &g_array_index(strands, struct strand, i));
    heap_clear(&merge.turns);
}

static void sort_listeners(struct play *play, const struct listener *listeners, size_t count) {
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        struct listener *next = play->listeners[kind] = g_new0(struct listener, count + 1);
        for (size_t i = 0; i < count; i++) {
            if (listeners[i].kinds >> kind & 1) {
                *next++ = listeners[i];
                play->kinds |= 1U << kind;
            }
        }
    }
}

static void start(struct play *play, const char *activity) {
    struct trace *trace = play->trace;
    struct trace_store *store = trace->store;
    uint64_t bytes = 0;
    for (unsigned i = 0; i < trace->processes->len; i++) {
        const struct process *process = trace->processes->pdata[i];
        bytes += selection_has(play->selection, process) ? process->image->file.size : 0;
    }
    progress_start(&play->progress, activity, bytes);
    for (unsigned i = 0; i < store->memberships->len; i++)
        ((struct membership *)store->memberships->pdata[i])->collectives = 0;
    play->is_out_of_step = g_new0(bool, trace->processes->len);
    pool_clear(&store->locks);
    store->locks = POOL_OF(struct lock_state);
    play->holds = POOL_OF(struct hold);
    hash_init(&play->locks);
    actors_start(play);
    requests_start(play);
    messages_start(play);
}

static void finish(struct play *play) {
    messages_finish(play);
    requests_finish(play);
    actors_finish(play);
    hash_clear(&play->locks);
    pool_clear(&play->holds);
    g_free(play->is_out_of_step);
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++)
        g_free(play->listeners[kind]);
    progress_end(&play->progress);
}

static void run(struct play *play, const char *activity) {
    unsigned count = play->trace->processes->len,
             at_once = play->order == PLAY_BY_PROCESS ? 1 : count;
    start(play, activity);
    for (unsigned first = 0; first < count && play->kinds; first += at_once)
        play_processes(play, first, first + at_once);
    finish(play);
}

void events_play(struct trace *trace, const struct selection *selection, enum play_order order,
                 const struct listener *listeners, size_t listener_count) {
    struct play play = {.trace = trace, .selection = selection, .order = order};
    sort_listeners(&play, listeners, listener_count);
    run(&play, "reading the trace");
}

void play_unaligned(struct trace *trace, const struct listener *listener) {
    struct selection all = {.to = UINT64_MAX};
    struct play play = {
        .trace = trace, .selection = &all, .order = PLAY_LOOSELY, .keeps_backward_messages = true};
    sort_listeners(&play, listener, 1);
    run(&play, "aligning the hosts' clocks");
}
