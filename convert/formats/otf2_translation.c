#include "convert/formats/otf2_translation.h"

#include "convert/dense.h"

// The state of one process.
struct crew {
    unsigned live_threads;
    OTF2_CommRef contingent;
    bool has_contingent;
    GSList *unjoined; // of struct thread: ended, and perhaps joined since
};

static OTF2_CommRef contingent_of(struct translation *translation, const struct thread *thread) {
    struct crew *crew = &translation->crews[thread->process->index];
    struct catalogue *catalogue = translation->catalogue;
    if (!crew->has_contingent) {
        crew->has_contingent = true;
        crew->contingent = catalogue->trace->communicators->len + catalogue->contingents->len;
        g_ptr_array_add(catalogue->contingents, thread->process);
    }
    return crew->contingent;
}

static void emit_about(struct translation *translation, struct track *track, enum record_type type,
                       const struct thread *thread) {
    emit(translation, track, type, contingent_of(translation, thread), thread->number,
         track_of(translation, thread)->joined);
}

static bool is_first(const struct thread *thread) {
    return thread == thread->process->threads->pdata[0];
}

static void begin_thread(struct translation *translation, struct track *track,
                         const struct event *event) {
    struct thread *thread = event->thread;
    struct catalogue *catalogue = translation->catalogue;
    catalogue->begin = MIN(catalogue->begin, event->time);
    track->location.id = catalogue_add_thread(catalogue, thread);
    track->stage = TRACK_LIVE;
    track->created = event->other_thread != NULL;
    translation->crews[thread->process->index].live_threads++;
    if (is_first(thread))
        emit(translation, track, RECORD_PROGRAM_BEGIN, STRING_PROGRAMS + thread->process->index, 0,
             0);
    if (track->created)
        emit_about(translation, track, RECORD_THREAD_BEGIN, thread);
}

static void close_thread(void *thread, void *state) {
    struct translation *translation = state;
    struct track *track = track_of(translation, thread);
    if (track->stage != TRACK_ENDED)
        return;
    track->stage = TRACK_CLOSED;
    if (track->created)
        emit_about(translation, track, RECORD_THREAD_END, thread);
    if (is_first(thread))
        emit(translation, track, RECORD_PROGRAM_END, 0, 0, 0);
    location_close(translation->locations, &track->location);
}

// OTF2's ThreadEnd says whether a ThreadWait exists, so it waits for the join or the process's end.
static void end_thread(struct translation *translation, struct track *track,
                       const struct event *event) {
    struct crew *crew = &translation->crews[event->thread->process->index];
    translation->catalogue->end = MAX(translation->catalogue->end, event->time);
    track->stage = TRACK_ENDED;
    if (track->created && !track->joined) {
        location_pause(translation->locations, &track->location);
        crew->unjoined = g_slist_prepend(crew->unjoined, event->thread);
    } else {
        close_thread(event->thread, translation);
    }
    if (--crew->live_threads == 0) {
        g_slist_foreach(crew->unjoined, close_thread, translation);
        g_slist_free(g_steal_pointer(&crew->unjoined));
    }
}

static void join_thread(struct translation *translation, struct track *track,
                        const struct event *event) {
    refine_role(translation, event, OTF2_REGION_ROLE_WRAPPER, OTF2_REGION_ROLE_THREAD_WAIT);
    struct track *other = track_of(translation, event->other_thread);
    if (!other->created || other->joined || other->stage == TRACK_CLOSED)
        return;
    other->joined = true;
    close_thread(event->other_thread, translation);
    emit_about(translation, track, RECORD_THREAD_WAIT, event->other_thread);
}

// Brings the event's track up to its time.
static inline struct track *advance(struct translation *translation, const struct event *event) {
    struct track *track = track_of(translation, event->thread);
    if (G_UNLIKELY(track->holds_send))
        translate_held_send(translation, track, event);
    track->time = event->time;
    return track;
}

// The frequent events have listeners of their own, which spares them a switch.
static void on_enter(void *translation, const struct event *event) {
    const struct site *site = event->call->site;
    emit(translation, advance(translation, event), RECORD_ENTER, site->function->index, site->index,
         0);
}

static void on_leave(void *translation, const struct event *event) {
    struct track *track = advance(translation, event);
    const struct leave_event *leave = &event->leave;
    unsigned region = event->call->site->function->index;
    if (G_LIKELY(leave->calls == 1 && leave->end == CALL_RETURNED))
        emit(translation, track, RECORD_LEAVE, region, 0, 0);
    else
        emit_detailed(translation, track, RECORD_NOTED_LEAVE, region, 0, leave->end,
                      (struct record_detail){0, leave->calls, 0});
}

static inline void use_lock(struct translation *translation, const struct event *event,
                            enum record_type type) {
    struct track *track = advance(translation, event);
    const struct region *region = region_of(translation, event);
    emit(translation, track, type, event->lock.lock->index, event->lock.order,
         region ? region->paradigm : OTF2_PARADIGM_PTHREAD);
}

static void on_acquire(void *translation, const struct event *event) {
    use_lock(translation, event, RECORD_ACQUIRE);
}

static void on_release(void *translation, const struct event *event) {
    use_lock(translation, event, RECORD_RELEASE);
}

static void on_other(void *state, const struct event *event) {
    struct translation *translation = state;
    uint64_t previous = track_of(translation, event->thread)->time;
    struct track *track = advance(translation, event);
    switch (event->kind) {
    case EVENT_THREAD_BEGIN:
        begin_thread(translation, track, event);
        break;
    case EVENT_THREAD_END:
        end_thread(translation, track, event);
        break;
    case EVENT_THREAD_CREATE:
        refine_role(translation, event, OTF2_REGION_ROLE_WRAPPER, OTF2_REGION_ROLE_THREAD_CREATE);
        emit_about(translation, track, RECORD_THREAD_CREATE, event->other_thread);
        break;
    case EVENT_THREAD_JOIN:
        join_thread(translation, track, event);
        break;
    case EVENT_SEND ... EVENT_RECEIVE_UNDONE:
        translate_message(translation, track, event);
        break;
    case EVENT_COLLECTIVE_BEGIN:
    case EVENT_COLLECTIVE_END:
        translate_collective(translation, track, event);
        break;
    case EVENT_REMOTE_ACCESS:
        translate_remote_access(translation, track, event);
        break;
    case EVENT_REMOTE_SYNC:
        translate_remote_sync(translation, track, event, previous);
        break;
    case EVENT_FILE_BEGIN:
    case EVENT_FILE_END:
        translate_file(translation, track, event);
        break;
    default:
        break;
    }
}

static void play(struct translation *translation, struct trace *trace) {
    uint32_t frequent =
        EVENT_BIT(ENTER) | EVENT_BIT(LEAVE) | EVENT_BIT(ACQUIRE) | EVENT_BIT(RELEASE);
    uint32_t unused = EVENT_BIT(LOCK_MISS) | EVENT_BIT(MATCH) | EVENT_BIT(UNMATCHED);
    const struct listener listeners[] = {
        {EVENT_BIT(ENTER), on_enter, translation},
        {EVENT_BIT(LEAVE), on_leave, translation},
        {EVENT_BIT(ACQUIRE), on_acquire, translation},
        {EVENT_BIT(RELEASE), on_release, translation},
        {~(frequent | unused), on_other, translation},
    };
    events_play(trace, translation->selection, translation->pairing ? PLAY_MERGED : PLAY_BY_PROCESS,
                listeners, G_N_ELEMENTS(listeners));
}

// Ranks that played nothing still need their location, and readers refuse an archive without any.
static void close_silent_locations(struct translation *translation) {
    GPtrArray *threads = translation->catalogue->threads;
    if (threads->len == 0)
        g_ptr_array_add(threads, NULL);
    for (unsigned i = 0; i < threads->len; i++)
        if (!threads->pdata[i] || track_of(translation, threads->pdata[i])->stage == TRACK_UNSEEN)
            location_close(translation->locations, &(struct location){.id = i});
}

void translation_run(struct trace *trace, const struct selection *selection,
                     struct pairing *pairing, struct catalogue *catalogue,
                     struct locations *locations) {
    struct translation translation = {
        .locations = locations,
        .tracks = g_new0(struct track, trace->threads->len),
        .crews = g_new0(struct crew, trace->processes->len),
        .catalogue = catalogue,
        .selection = selection,
        .pairing = pairing,
        .left_out = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .open_accesses = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                               (GDestroyNotify)g_hash_table_unref),
        .handle_numbers = dense_new(sizeof(uint32_t)),
    };
    play(&translation, trace);
    close_silent_locations(&translation);
    catalogue->begin = MIN(catalogue->begin, catalogue->end);
    g_free(translation.tracks);
    g_free(translation.crews);
    g_hash_table_unref(translation.left_out);
    g_hash_table_unref(translation.open_accesses);
    g_array_unref(translation.handle_numbers);
}
