// The world that this process is a rank of, whether MPI_Init or a session has opened it.
#pragma once

#include "modules/mpi/hook.h"

// Names the spawn that made a world, to the processes of that world.
#define WORLD_LINK_VARIABLE "HAIRLINE_LINK"

uint64_t world_key(void);

// The caller frees it. 0 where there is none.
MPI_Group world_group(void);
