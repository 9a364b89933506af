// The life of a thread in a play: its beginning and end, its creation and its joining.
#pragma once

#include "convert/timeline/play.h"

void actors_start(struct play *play);
void actors_finish(struct play *play);

// `words` is its first record, or NULL for a thread that has none.
void actors_begin(struct play *play, struct actor *actor, const uint64_t *words);
void actors_end(struct play *play, struct actor *actor);

// Records of the actor are missing from now on.
void actors_lose(struct play *play, struct actor *actor);

// The records THREAD_BEGIN, THREAD_CREATE and THREAD_JOINED.
void actors_take_handle(struct play *play, struct actor *actor, uint64_t handle);
void actors_create(struct play *play, struct actor *actor, uint64_t number);
void actors_join(struct play *play, struct actor *actor, uint64_t handle);

// In the actor's process; NULL where there is none.
struct thread *actors_thread_with_handle(struct play *play, const struct actor *actor,
                                         uint64_t handle);

// Shows or hides a living actor at an edge of the selection.
void actors_show(struct play *play, struct actor *actor);
void actors_hide(struct play *play, struct actor *actor);
