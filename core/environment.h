// The variables that carry tracing into the next program. The command sets them, and the recorder
// puts them back where a program has dropped them. Nothing here allocates, so a vfork child may
// call it.
#pragma once

#include "core/job.h"

#define ENVIRONMENT_LIBRARY "libhairline.so"

// As getenv, on any environment.
const char *environment_value(char *const *environment, const char *name);

// `directory` holds the library.
void environment_prepare(const struct job *job, const char *directory);

// The bytes that environment_complete needs: 0 where nothing is missing.
size_t environment_room(char *const *environment);

// Returns `environment` with all that tracing needs, built in `room`. What had to be added is
// marked as `hidden`, so that the next program does not see it.
char **environment_complete(char *const *environment, bool hidden, char **room);

// Takes back, in place, what was added as hidden.
void environment_hide(char **environment);

// Writes, quoted for a shell, the NAME=VALUE words that `environment` lacks. Returns the length
// that they need, as snprintf does.
size_t environment_quote(char *const *environment, bool hidden, char *text, size_t size);
