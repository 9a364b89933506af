// usage: threads ROUNDS [die]
// Two threads each take and release a read lock ROUNDS times, and then meet on a condition. With
// `die`, the process is killed while the second is in a call that cannot return.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static long rounds;
static int is_waiting, may_end;

static void work(void) {
    for (long i = 0; i < rounds; i++) {
        pthread_rwlock_rdlock(&table);
        pthread_rwlock_unlock(&table);
    }
}

static void *helper(void *unused) {
    work();
    pthread_mutex_lock(&mutex);
    is_waiting = 1;
    pthread_cond_broadcast(&changed);
    while (!may_end)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(int argc, char **argv) {
    rounds = strtol(argv[1], NULL, 10);
    pthread_t thread;
    pthread_create(&thread, NULL, helper, NULL);
    work();
    pthread_mutex_lock(&mutex);
    while (!is_waiting)
        pthread_cond_wait(&changed, &mutex);
    if (argc > 2)
        raise(SIGKILL);
    may_end = 1;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    return pthread_join(thread, NULL);
}
