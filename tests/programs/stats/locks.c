// Uses three named locks in ways whose counts are certain. The second thread takes NAME.
// usage: locks [NAME]
#define _GNU_SOURCE 1
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <time.h>

static pthread_mutex_t quiet = PTHREAD_MUTEX_INITIALIZER, busy = PTHREAD_MUTEX_INITIALIZER,
                       guard = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) static void take_rarely(void) {
    pthread_mutex_lock(&quiet);
    pthread_mutex_unlock(&quiet);
}

__attribute__((noinline)) static void take_often(void) {
    for (int i = 0; i < 100; i++) {
        pthread_mutex_lock(&quiet); // often
        pthread_mutex_unlock(&quiet);
    }
}

static void *contend(void *name) {
    if (name)
        pthread_setname_np(pthread_self(), name);
    if (pthread_mutex_trylock(&busy) != 0)
        pthread_mutex_lock(&busy); // contended
    pthread_mutex_unlock(&busy);
    return NULL;
}

// glibc marks a mutex that has a waiter.
static bool has_waiter(pthread_mutex_t *mutex) {
    return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) == 2;
}

int main(int argc, char **argv) {
    take_rarely();
    take_often();

    for (int i = 0; i < 3; i++) {
        pthread_mutex_lock(&busy);
        pthread_mutex_unlock(&busy);
    }
    pthread_mutex_lock(&busy);
    pthread_t thread;
    pthread_create(&thread, NULL, contend, argc > 1 ? argv[1] : NULL);
    while (!has_waiter(&busy))
        sched_yield();
    pthread_mutex_unlock(&busy);
    pthread_join(thread, NULL);

    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&guard);
    pthread_cond_timedwait(&never, &guard, &(struct timespec){0});
    pthread_mutex_unlock(&guard);
    return 0;
}
