// The active requests of all processes, by handle. Several may have one handle: they end oldest
// first, those of the same thread before the others.
#pragma once

#include "convert/timeline/operations.h"

void requests_start(struct play *play);
void requests_finish(struct play *play);

// `operations` is a list that the request takes over.
void requests_add(struct play *play, struct actor *actor, uint64_t handle,
                  struct operation *operations);

// The records REQUEST, START and REQUEST_MOVE, and those that end a request.
void requests_name(struct play *play, struct actor *actor, uint64_t handle);
void requests_start_persistent(struct play *play, struct actor *actor, uint64_t handle);
void requests_move(struct play *play, struct actor *actor, uint64_t handle, uint64_t new_handle);
void requests_end(struct play *play, struct actor *actor, uint64_t handle, enum outcome outcome,
                  const uint64_t *status);

// The operations of the request that would end next under this handle, or NULL.
const struct operation *requests_peek(const struct play *play, const struct actor *actor,
                                      uint64_t handle);

// Adds the first operation of each request that the actor has started.
void requests_list(const struct actor *actor, GPtrArray *requests);
