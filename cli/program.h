// Looks at the program before it is run, so that a mistake costs no earlier trace.
#pragma once

// Returns the program's path. Exits where it cannot be run, or the recorder cannot be loaded into
// it.
const char *program_check(const char *name);

// The program that a command line is about: behind mpirun, the one that mpirun starts.
const char *program_of(char **command);
