#include "convert/timeline/actors.h"

#include "convert/timeline/calls.h"
#include "convert/timeline/messages.h"
#include "convert/timeline/threads.h"

struct thread_handle {
    struct hash_entry entry;
    struct thread *thread;
};

void actors_start(struct play *play) {
    const GPtrArray *threads = play->trace->threads;
    play->actors = g_new0(struct actor, threads->len);
    for (unsigned i = 0; i < threads->len; i++) {
        struct actor *actor = &play->actors[i];
        actor->thread = threads->pdata[i];
        actor->image = actor->thread->process->image;
    }
    hash_init(&play->thread_handles);
    play->thread_handle_pool = POOL_OF(struct thread_handle);
}

void actors_finish(struct play *play) {
    for (unsigned i = 0; i < play->trace->threads->len; i++)
        g_free(play->actors[i].frames);
    g_free(play->actors);
    hash_clear(&play->thread_handles);
    pool_clear(&play->thread_handle_pool);
}

static void emit_about(struct play *play, enum event_kind kind, struct thread *other) {
    play->event.other_thread = other;
    play_emit(play, kind);
}

void actors_begin(struct play *play, struct actor *actor, const uint64_t *words) {
    enum { CREATOR = LITL_FIELDS + 1, FIRST_CAPACITY = 3 };
    actor->capacity = FIRST_CAPACITY;
    actor->frames = g_new0(struct frame, actor->capacity);
    struct thread *creator = NULL;
    if (words && litl_meaning_of(words[LITL_HEAD]) == LITL_THREAD_BEGIN && words[CREATOR] != 0)
        creator = threads_find(actor->thread->process, words[CREATOR]);
    play_focus(play, actor);
    emit_about(play, EVENT_THREAD_BEGIN, creator == actor->thread ? NULL : creator);
}

void actors_end(struct play *play, struct actor *actor) {
    if (!actor->frames)
        actors_begin(play, actor, NULL);
    play->ticks = actor->thread->source->end_ticks;
    calls_unwind(play, actor, 0, actor->has_said_end ? CALL_ABANDONED : CALL_OPEN);
    play_emit(play, EVENT_THREAD_END);
    g_clear_pointer(&actor->frames, g_free);
    actor->has_ended = true;
}

void actors_lose(struct play *play, struct actor *actor) {
    if (!actor->thread->of_library)
        messages_lose(play, actor->thread->process);
    actor->lost_at_age = play->age;
    if (actor->frames)
        calls_unwind(play, actor, 0, CALL_CUT);
}

void actors_take_handle(struct play *play, struct actor *actor, uint64_t handle) {
    struct thread_handle *known = hash_find(&play->thread_handles, handle, (uintptr_t)actor->image);
    if (!known) {
        known = pool_take(&play->thread_handle_pool);
        hash_add(&play->thread_handles, &known->entry, handle, (uintptr_t)actor->image);
    }
    known->thread = actor->thread;
}

struct thread *actors_thread_with_handle(struct play *play, const struct actor *actor,
                                         uint64_t handle) {
    struct thread_handle *known = hash_find(&play->thread_handles, handle, (uintptr_t)actor->image);
    return known ? known->thread : NULL;
}

void actors_create(struct play *play, struct actor *actor, uint64_t number) {
    struct thread *thread = threads_find(actor->thread->process, number);
    struct actor *created = thread ? &play->actors[thread->index] : NULL;
    // A thread that has lost its beginning may have done anything from now on.
    const struct litl_image *file = &actor->image->file;
    if ((file->problems || file->stop) && (!thread || threads_lacks_beginning(thread)))
        messages_lose(play, actor->thread->process);
    if (!created || created == actor || created->was_created)
        return;
    created->was_created = true;
    emit_about(play, EVENT_THREAD_CREATE, thread);
}

void actors_join(struct play *play, struct actor *actor, uint64_t handle) {
    // A new thread may have got the handle between the join and its record.
    const struct frame *frame = actor_frame(actor);
    struct thread *thread = actors_thread_with_handle(play, actor, handle);
    if (frame->meaning == LITL_THREAD_JOIN && frame->joined &&
        (!thread || !play->actors[thread->index].has_ended))
        thread = frame->joined;
    struct actor *joined = thread ? &play->actors[thread->index] : NULL;
    if (!joined || !joined->has_ended || joined->was_joined)
        return;
    joined->was_joined = true;
    emit_about(play, EVENT_THREAD_JOIN, thread);
}

void actors_show(struct play *play, struct actor *actor) {
    play->event.thread = actor->thread;
    play->event.call = NULL;
    emit_about(play, EVENT_THREAD_BEGIN, NULL);
    calls_show(play, actor);
}

void actors_hide(struct play *play, struct actor *actor) {
    play->event.thread = actor->thread;
    calls_hide(play, actor);
    play_emit(play, EVENT_THREAD_END);
}
