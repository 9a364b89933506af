// The hooks that take counts, once more for the functions that end in _c.
#include <mpi.h>

#if MPI_VERSION >= 4
#define LARGE_COUNTS
// NOLINTBEGIN(bugprone-suspicious-include)
#include "modules/mpi/collectives.c"
#include "modules/mpi/files.c"
#include "modules/mpi/messages.c"
#include "modules/mpi/one_sided.c"
// NOLINTEND(bugprone-suspicious-include)
#endif
