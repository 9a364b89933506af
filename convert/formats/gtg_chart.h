// Draws a trace through GTG, which writes both Paje and OTF: a container for each host, process
// and thread, a state for each call and a link for each matched message.
#pragma once

#include "convert/timeline/events.h"

#include <GTG.h>

// Where the two formats differ.
struct chart_format {
    // Makes a container known before it begins; NULL where links need not know their far end.
    trace_return_t (*declare)(const char *alias, const char *type, const char *parent,
                              const char *name, const char *file);
    trace_return_t (*begin)(double time, const char *alias, const char *type, const char *parent,
                            const char *name, const char *file);
    double (*time_of)(uint64_t nanoseconds);
    // Ends the worker where a write has failed; NULL where GTG sees to that.
    void (*check)(void);
};

// Call between GTG's initTrace and endTrace. `draft` is the path that the format writes to.
void chart_draw(const struct chart_format *format, struct trace *trace,
                const struct selection *selection, const char *draft);
