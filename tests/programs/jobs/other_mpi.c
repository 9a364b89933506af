// An MPI library that Hairline has no build for, and with -DPROGRAM a program that uses it.
#include <stdio.h>

#ifdef PROGRAM
int MPI_Init(int *count, char ***arguments);

int main(int argc, char **argv) {
    printf("MPI_Init returned %d\n", MPI_Init(&argc, &argv));
    return 0;
}
#else
#ifdef MARKER
int MARKER;
#endif

int PMPI_Get_version(int *version, int *subversion) {
    *version = *subversion = 9;
    return 0;
}

int PMPI_Init(int *count, char ***arguments) {
    return *count + (*arguments ? 40 : 0);
}

int MPI_Init(int *count, char ***arguments) {
    return PMPI_Init(count, arguments);
}
#endif
