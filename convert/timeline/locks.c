#include "convert/timeline/locks.h"

#include "convert/timeline/objects.h"

struct lock_state *locks_find(struct play *play, const struct actor *actor, uint64_t address) {
    struct process *process = actor->thread->process;
    struct place place = objects_place(actor->image, address, play->ticks);
    uint64_t scope = objects_scope(place) << 32 | process->index;
    struct lock_state *lock = hash_find(&play->locks, place.address, scope);
    if (!lock) {
        lock = pool_take(&play->trace->store->locks);
        *lock = (struct lock_state){.lock = {UINT_MAX, process, place}};
        hash_add(&play->locks, &lock->entry, place.address, scope);
    }
    return lock;
}

void locks_miss(struct play *play, struct lock_state *lock, uint64_t waited) {
    if (!play->is_showing)
        return;
    play->event.lock = (struct lock_event){.lock = locks_show(play, lock), .duration = waited};
    play_emit(play, EVENT_LOCK_MISS);
}

struct hold **locks_find_hold(struct lock_state *lock, const struct actor *actor) {
    for (struct hold **link = &lock->holds; *link; link = &(*link)->older)
        if ((*link)->actor == actor)
            return link;
    return lock->holds && !(lock->holds->flags & LITL_LOCK_SHARED) ? &lock->holds : NULL;
}
