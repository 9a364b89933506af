// Wrappers made at run time, for the functions whose arguments need no looking at. They pass on
// as many words as any function of MPI takes, so none needs a prototype.
#pragma once

#include "modules/mpi/hook.h"

enum { STUB_FEW_WORDS = 8 };

struct stub {
    enum {
        STUB_RECORDS,       // the call, with its times alone
        STUB_BINDS,         // a Fortran name to the hook that its binding will reach
        STUB_BINDS_BRIEFLY, // likewise, for a subroutine of at most STUB_FEW_WORDS arguments
        STUB_CALLS_BACK,    // the user's code
    } kind;
    unsigned callbacks; // how many of the first arguments are the user's functions
    void *real;
    const struct hairline_function *function, *forms;
};

// Returns the stub's address, or NULL where none is left.
void *stub_make(struct stub stub);

// For a library that has been unloaded.
void stubs_forget(void);
