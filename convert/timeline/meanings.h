// Sends each record to the part of the timeline that knows its meaning.
#pragma once

#include "convert/timeline/play.h"

// For all but the acquisitions and releases of locks, which a strand handles itself.
void meanings_interpret(struct play *play, struct actor *actor, enum litl_meaning meaning,
                        const uint64_t *fields);
