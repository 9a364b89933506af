// Another preloaded library that wraps the locks, and prints what it has seen.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static _Atomic long locks, tries;

#define COUNTED(name, counter)                              \
    int name(pthread_mutex_t *mutex) {                      \
        static typeof(name) *_Atomic real;                  \
        if (!real)                                          \
            real = (typeof(name) *)dlsym(RTLD_NEXT, #name); \
        counter++;                                          \
        return real(mutex);                                 \
    }
COUNTED(pthread_mutex_lock, locks)
COUNTED(pthread_mutex_trylock, tries)

__attribute__((destructor)) static void report(void) {
    printf("seen: %ld locks, %ld tries\n", locks, tries);
}
