// Corrects the clocks of several hosts so that no message is received before it was sent.
#pragma once

#include "convert/timeline/trace.h"

// Also sets each host's uncertainty. Plays the trace at least once, unless it has one clock.
void alignment_align(struct trace *trace);
