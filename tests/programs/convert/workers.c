// Threads that each lock and unlock one shared mutex PAIRS times.
// usage: workers serial|together|unjoined|stuck THREADS PAIRS [THREAD_NAME]
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static bool together;
static long pairs;
static const char *name;

static void *work(void *unused) {
    if (name)
        pthread_setname_np(pthread_self(), name);
    for (long i = 0; i < pairs; i++) {
        pthread_mutex_lock(&mutex); // the lock's call site
        pthread_mutex_unlock(&mutex);
    }
    if (together)
        pthread_barrier_wait(&barrier);
    return unused;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    int count = atoi(argv[2]);
    pairs = atol(argv[3]);
    name = argv[4];
    bool joined = strcmp(argv[1], "unjoined") != 0;
    together = strcmp(argv[1], "serial") != 0;
    pthread_barrier_init(&barrier, NULL, count + 1);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_t *threads = calloc(count, sizeof *threads);
    for (int i = 0; i < count; i++) {
        if (pthread_create(&threads[i], &small, work, NULL) != 0)
            abort();
        if (!together)
            pthread_join(threads[i], NULL);
    }
    if (together)
        pthread_barrier_wait(&barrier);
    for (int i = 0; together && joined && i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    if (strcmp(argv[1], "stuck") == 0) {
        alarm(1);
        pthread_barrier_wait(&barrier);
    }
    pthread_exit(NULL);
}
