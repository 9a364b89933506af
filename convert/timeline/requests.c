#include "convert/timeline/requests.h"

// One thread's requests under one handle, oldest first.
struct lane {
    struct hash_entry entry;
    LIST_ENTRY(lane) link;
    struct actor *actor;
    struct operation *first, *last;
};

void requests_start(struct play *play) {
    hash_init(&play->requests);
    play->lanes = POOL_OF(struct lane);
    play->operations = POOL_OF(struct operation);
}

void requests_finish(struct play *play) {
    hash_clear(&play->requests);
    pool_clear(&play->lanes);
    pool_clear(&play->operations);
}

static inline struct lane *first_lane(const struct play *play, const struct actor *actor,
                                      uint64_t handle) {
    return hash_find(&play->requests, handle, (uintptr_t)actor->image);
}

// The one whose request ends next, or NULL.
static inline struct lane *find_lane(const struct play *play, const struct actor *actor,
                                     uint64_t handle) {
    struct lane *oldest = NULL;
    for (struct lane *lane = first_lane(play, actor, handle); lane;
         lane = hash_find_next(&lane->entry)) {
        if (lane->first && lane->actor == actor)
            return lane;
        if (lane->first && (!oldest || lane->first->age < oldest->first->age))
            oldest = lane;
    }
    return oldest;
}

static inline struct operation *take(struct play *play, struct actor *actor, uint64_t handle) {
    struct lane *lane = find_lane(play, actor, handle);
    if (!lane)
        return NULL;
    struct operation *operations = lane->first;
    lane->first = operations->next_request;
    if (!lane->first && !hash_is_small(&play->requests)) {
        hash_remove(&play->requests, &lane->entry);
        LIST_REMOVE(lane, link);
        pool_give_back(&play->lanes, lane);
    }
    return operations;
}

void requests_end(struct play *play, struct actor *actor, uint64_t handle, enum outcome outcome,
                  const uint64_t *status) {
    struct operation *next;
    for (struct operation *operation = take(play, actor, handle); operation; operation = next) {
        next = operation->next;
        operations_end(play, actor, operation, outcome, status);
    }
}

// A handle that comes back after a loss shows that its request has ended there.
static void end_lost_requests(struct play *play, struct actor *actor, uint64_t handle) {
    const struct lane *lane;
    while ((lane = find_lane(play, actor, handle)) && lane->first->age <= lane->actor->lost_at_age)
        requests_end(play, actor, handle, OUTCOME_UNKNOWN, NULL);
}

void requests_add(struct play *play, struct actor *actor, uint64_t handle,
                  struct operation *operations) {
    if (G_UNLIKELY(play->is_out_of_step[actor->thread->process->index]))
        end_lost_requests(play, actor, handle);
    struct lane *lane = first_lane(play, actor, handle);
    while (lane && lane->actor != actor)
        lane = hash_find_next(&lane->entry);
    if (!lane) {
        lane = pool_take(&play->lanes);
        lane->actor = actor;
        lane->first = NULL;
        hash_add(&play->requests, &lane->entry, handle, (uintptr_t)actor->image);
        LIST_INSERT_HEAD(&actor->lanes, lane, link);
    }
    operations->next_request = NULL;
    *(lane->first ? &lane->last->next_request : &lane->first) = operations;
    lane->last = operations;
}

static inline void mark_posted(struct play *play, const struct operation *operation) {
    if (operation->kind == OPERATION_RECEIVE && operation->receive)
        matcher_posted(play->matcher, operation->receive);
}

void requests_name(struct play *play, struct actor *actor, uint64_t handle) {
    struct frame *frame = actor_frame(actor);
    struct operation *named = NULL, **named_end = &named, **link = &frame->operations;
    while (*link) {
        struct operation *operation = *link;
        if (operation->is_nonblocking && !operation->is_persistent) {
            mark_posted(play, operation);
            *link = operation->next;
            *named_end = operation;
            named_end = &operation->next;
        } else {
            frame->last_operation = operation;
            link = &operation->next;
        }
    }
    *named_end = NULL;
    if (!named)
        named = operations_new(play, OPERATION_NONE, true);
    requests_add(play, actor, handle, named);
}

void requests_start_persistent(struct play *play, struct actor *actor, uint64_t handle) {
    const struct persistent *persistent =
        bindings_find(&actor->image->persistents, handle, play->ticks);
    if (!persistent || persistent->meaning < LITL_ISEND)
        return;
    struct operation *operation = operations_announce(play, actor, persistent->meaning,
                                                      persistent->membership, persistent->fields);
    if (!operation)
        return;
    operation->is_persistent = true;
    operation->handle = handle;
    mark_posted(play, operation);
}

void requests_move(struct play *play, struct actor *actor, uint64_t handle, uint64_t new_handle) {
    struct operation *operations = take(play, actor, handle);
    requests_add(play, actor, new_handle, operations ?: operations_new(play, OPERATION_NONE, true));
}

const struct operation *requests_peek(const struct play *play, const struct actor *actor,
                                      uint64_t handle) {
    const struct lane *lane = find_lane(play, actor, handle);
    return lane ? lane->first : NULL;
}

void requests_list(const struct actor *actor, GPtrArray *requests) {
    for (const struct lane *lane = LIST_FIRST(&actor->lanes); lane; lane = LIST_NEXT(lane, link))
        for (struct operation *request = lane->first; request; request = request->next_request)
            g_ptr_array_add(requests, request);
}
