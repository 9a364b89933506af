// Gives every process its host and its clock, and puts processes and threads on the trace's time.
#pragma once

#include "convert/timeline/store.h"

void hosts_assign(struct trace *trace);

// Moves time 0 to the first process's start, and works out all beginnings and ends. Needed again
// after any change to a clock.
void hosts_set_times(struct trace *trace);
