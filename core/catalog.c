#include "core/catalog.h"

#include <stdio.h>
#include <string.h>

const struct catalog_module catalog_modules[] = {
    {"pthread", "threads, locks, conditions, barriers and semaphores", true, NULL, NULL, NULL},
    {"mpi", "MPI, from C, C++, Fortran and Python", true, NULL, "PMPI_Get_version", "MPI"},
    {"mpi-queries", "also MPI_Wtime, MPI_Comm_rank and the like", false, "mpi", NULL, NULL},
    {0},
};

const struct catalog_build catalog_builds[] = {
    {"mpi", "openmpi", "Open MPI", "ompi_mpi_comm_world"},
    {"mpi", "mpich", "MPICH", "MPIR_Dup_fn"},
    {0},
};

uint32_t catalog_bit(const char *name) {
    for (unsigned i = 0; catalog_modules[i].name; i++)
        if (strcmp(catalog_modules[i].name, name) == 0)
            return 1U << i;
    return 0;
}

void catalog_build_path(const struct catalog_build *build, const char *directory, char *path,
                        size_t size) {
    snprintf(path, size, "%s/%s-%s.so", directory, build->module, build->name);
}
