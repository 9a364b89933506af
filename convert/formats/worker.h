// Runs a format's writer in a child process.
//
// GTG aborts and libotf2 frees a buffer twice when a write fails, and a listener cannot stop a
// play. In a process of its own, a writer can give up at any point and the parent still cleans up.
#pragma once

#include "convert/formats/format.h"

#include <signal.h>

// Blocks the signals that ask a program to stop. Restoring the returned mask delivers them.
sigset_t worker_defer_interruptions(void);

// Calls `format->write`, and brings back its error and the warnings that it added to the trace.
// A deferred interruption ends the worker at once.
bool worker_write(const struct format *format, struct trace *trace,
                  const struct selection *selection, const char *path, GError **error);

// Inside the worker: ends it, and makes `worker_write` fail with this cause.
_Noreturn void worker_give_up(const char *cause);
