// Plays a trace and checks all that events.h promises its listeners.
#pragma once

#include "convert/timeline/events.h"

// Returns the first promise that was broken, or NULL. `other` also listens, and may be NULL.
const char *audit_play(struct trace *trace, const struct selection *selection,
                       enum play_order order, const struct listener *other);
