// Finds the trace that a command reads when the user names none.
#pragma once

#include <glib.h>

// The trace in the current directory that was written last, or "." from inside a trace.
// The caller frees the name.
char *newest_trace(GError **error);
