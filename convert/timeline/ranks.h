// Numbers the ranks of all MPI worlds on from each other, and reports those without a file.
#pragma once

#include "convert/timeline/store.h"

// `trace->processes` must be in order of start.
void ranks_assign(struct trace *trace);
