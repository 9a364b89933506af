// Names places by symbol and source line. The texts live as long as the trace.
#pragma once

#include "convert/timeline/trace.h"

// Of a call site, whose address is the one that the call returns to.
struct source {
    const char *function; // "compute", else "libfoo.so+0x1234", else "0x7f..."
    const char *path;     // NULL where the line is unknown
    unsigned line;
    const char *text; // "compute (solver.c:42)", else "compute+0x1f", else as `function`
};
const struct source *place_source(struct trace *trace, struct place place);

// Of a variable: "table+0x28", else "libfoo.so+0x1234", else "0x7f...". The caller frees it.
char *place_variable_name(struct trace *trace, struct place place);
