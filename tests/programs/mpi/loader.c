// loader LIBRARY: runs the `ring` of a library that brings MPI with it, after one false start.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *find(void *library, const char *name) {
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return address;
}

int main(int count, char **arguments) {
    int version, subversion;
    void *library = dlopen(arguments[count - 1], RTLD_NOW | RTLD_LOCAL);
    ((int (*)(int *, int *))find(library, "MPI_Get_version"))(&version, &subversion);
    dlclose(library);

    library = dlopen(arguments[count - 1], RTLD_LAZY | RTLD_LOCAL);
    ((int (*)(int *, char ***))find(library, "MPI_Init"))(NULL, NULL);
    ((void (*)(void))find(library, "ring"))();
    ((int (*)(void))find(library, "MPI_Finalize"))();
    dlclose(library);
}
