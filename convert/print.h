// Turns a trace's events into text, one line each and in time order.
#pragma once

#include "convert/timeline/events.h"

// Hands `write` a batch of whole lines at a time.
void print_events(struct trace *trace, const struct selection *selection,
                  void (*write)(const GString *lines));
