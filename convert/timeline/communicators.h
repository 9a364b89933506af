// Works out which definitions in different processes are one communicator.
#pragma once

#include "convert/timeline/store.h"

// One process's view of a communicator.
struct membership {
    struct communicator *communicator; // NULL where it could not be worked out
    struct process *process;
    struct group *local;
    struct group *peers;  // the remote group, else the local one
    uint64_t collectives; // begun so far in this play
    struct membership *next_member;
};

// Fills `trace->communicators`, and each image's `memberships`.
void communicators_identify(struct trace *trace);

// The first in the list of a communicator's traced members.
struct membership *communicators_members(const struct communicator *communicator);

// NULL for a handle that has no known communicator at that time.
static inline struct membership *communicators_find(struct image *image, uint64_t handle,
                                                    uint64_t ticks) {
    struct membership *membership = bindings_find(&image->memberships, handle, ticks);
    return membership && membership->communicator ? membership : NULL;
}
