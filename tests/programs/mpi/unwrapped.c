// unwrapped LIBRARY: prints those names on its input that the library, or one that it needs,
// defines and that do not lead into Hairline.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    void *library = dlopen(arguments[count - 1], RTLD_LAZY);
    for (char name[100]; library && scanf("%99s", name) == 1;) {
        Dl_info place;
        void *address = dlsym(library, name);
        if (address && dladdr(address, &place) && !strstr(place.dli_fname, "/hairline/mpi-"))
            puts(name);
    }
    return !library;
}
