// Bound to the versions that a program linked before glibc 2.3.2 has on x86-64.
#include "modes.h"

#include <spawn.h>

#define OLD(name) __asm__(".symver " #name ", " #name "@GLIBC_2.2.5")
OLD(pthread_cond_init);
OLD(pthread_cond_wait);
OLD(pthread_cond_timedwait);
OLD(pthread_cond_signal);
OLD(pthread_cond_broadcast);
OLD(posix_spawn);

// An old condition is one pointer, and the new functions would write past it.
static union {
    pthread_cond_t condition;
    void *words[sizeof(pthread_cond_t) / sizeof(void *)];
} old;

static void *wake(void *unused) {
    lock_times(1);
    CHECK(pthread_cond_signal(&old.condition) == 0);
    return unused;
}

MODE(conditions) {
    CHECK(pthread_cond_init(&old.condition, NULL) == 0);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&old.condition, &mutex, &(struct timespec){0}) == ETIMEDOUT);
    pthread_t thread = start(wake, NULL);
    CHECK(pthread_cond_wait(&old.condition, &mutex) == 0);
    pthread_mutex_unlock(&mutex);
    finish(thread);
    CHECK(pthread_cond_broadcast(&old.condition) == 0);
    for (size_t i = 1; i < sizeof old.words / sizeof *old.words; i++)
        CHECK(!old.words[i]);
}

// spawn SCRIPT: only the old version hands a file without "#!" to the shell.
MODE(spawn) {
    pid_t child;
    CHECK(posix_spawn(&child, arguments[2], NULL, NULL, arguments + 2, environ) == 0);
    CHECK(status_of(child) == 0);
}
