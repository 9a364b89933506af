// Turns the records of one-sided communication and of file access into events.
#pragma once

#include "convert/timeline/operations.h"

void accesses_remote(struct play *play, struct actor *actor, const uint64_t *fields);
void accesses_begin_sync(struct play *play, struct actor *actor, const uint64_t *fields);
void accesses_begin_file(struct play *play, struct actor *actor, const uint64_t *fields);

// As operations_end, for a synchronisation or a file access.
void accesses_end(struct play *play, const struct operation *operation, enum outcome outcome,
                  const uint64_t *status);
