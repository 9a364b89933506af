// Finds the pairs of instants on different clocks whose order messages and collectives impose.
#pragma once

#include "convert/timeline/store.h"

// Something at time `sent` on clock `from` came before time `sent + delay` on clock `to`.
typedef void delays_report(void *state, unsigned from, unsigned to, double sent, double delay);

// Plays the whole trace.
void delays_find(struct trace *trace, delays_report *report, void *state);
