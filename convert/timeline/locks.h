// Follows who holds each lock.
#pragma once

#include "convert/timeline/play.h"

#include <limits.h>

struct hold {
    struct hold *older;
    struct actor *actor;
    uint64_t since;
    uint32_t order;
    uint16_t depth; // how many are older, at most
    uint8_t flags;
    bool is_shown;
};

struct lock_state {
    struct hash_entry entry;
    struct lock lock; // its index is UINT_MAX until a listener has seen it
    struct hold *holds;
    uint32_t shown_acquisitions;
};

enum {
    LOCK_KNOWN_FLAGS =
        LITL_LOCK_SHARED | LITL_LOCK_CONTENDED | LITL_LOCK_RECURSIVE | LITL_LOCK_REGAINED,
    // A lock that is taken again and again without a release forgets the holds beyond these.
    LOCK_MOST_HOLDS = 8192,
};

// The lock at this address of the actor's process, at the time of the current record.
struct lock_state *locks_find(struct play *play, const struct actor *actor, uint64_t address);

void locks_miss(struct play *play, struct lock_state *lock, uint64_t waited);

// For a release that does not end the latest hold.
struct hold **locks_find_hold(struct lock_state *lock, const struct actor *actor);

static ALWAYS_INLINE struct lock *locks_show(struct play *play, struct lock_state *lock) {
    if (G_UNLIKELY(lock->lock.index == UINT_MAX))
        lock->lock.index = play->shown_locks++;
    return &lock->lock;
}

static ALWAYS_INLINE void locks_acquire(struct play *play, struct actor *actor,
                                        struct lock_state *lock, unsigned flags, uint64_t waited) {
    struct hold *hold = lock->holds;
    if (G_LIKELY(!hold || hold->depth < LOCK_MOST_HOLDS)) {
        hold = pool_take(&play->holds);
        hold->older = lock->holds;
        hold->depth = lock->holds ? lock->holds->depth + 1 : 0;
        lock->holds = hold;
    }
    hold->actor = actor;
    hold->since = play->event.time;
    hold->order = lock->shown_acquisitions;
    hold->flags = flags & LOCK_KNOWN_FLAGS;
    hold->is_shown = play->is_showing;
    if (!play->is_showing)
        return;
    lock->shown_acquisitions++;
    play->event.lock =
        (struct lock_event){locks_show(play, lock), hold->flags, hold->order, waited};
    play_emit(play, EVENT_ACQUIRE);
}

// Returns whether the actor held it. Programs do unlock what another thread has locked.
static ALWAYS_INLINE bool locks_release(struct play *play, struct actor *actor,
                                        struct lock_state *lock) {
    struct hold **link = &lock->holds;
    if (G_UNLIKELY(!*link || (*link)->actor != actor) && !(link = locks_find_hold(lock, actor)))
        return false;
    struct hold *hold = *link;
    *link = hold->older;
    bool is_own = hold->actor == actor;
    if (is_own && hold->is_shown) {
        play->event.lock = (struct lock_event){&lock->lock, hold->flags, hold->order,
                                               play->event.time - hold->since};
        play_emit(play, EVENT_RELEASE);
    }
    pool_give_back(&play->holds, hold);
    return is_own;
}
