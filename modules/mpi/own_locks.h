// The libraries that make up MPI also take locks outside any recorded call: in their constructors,
// in queries and in their hooks on munmap. None of that is the user's, so their references lead
// past the wrappers of locks. That also spares a threaded MPI the wrappers' cost in every call.
#pragma once

#include <link.h>

// Does nothing to an object that is no part of MPI.
void own_locks_hide(const struct link_map *object);
