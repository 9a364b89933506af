// Locks and unlocks each of many mutexes in turn, round and round. Prints nanoseconds per call.
// usage: distinct_locks PAIRS [LOCKS]
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
    long count = argc > 2 ? atol(argv[2]) : 1000000;
    if (argc < 2 || count < 1)
        return 2;
    long pairs = atol(argv[1]);
    pthread_mutex_t *locks = calloc(count, sizeof(pthread_mutex_t));
    if (!locks)
        return 1;
    for (long i = 0; i < count; i++)
        pthread_mutex_init(&locks[i], NULL);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0, next = 0; i < pairs; i++, next = next + 1 < count ? next + 1 : 0) {
        pthread_mutex_lock(&locks[next]);
        pthread_mutex_unlock(&locks[next]);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    double elapsed = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
    printf("%.2f ns/call\n", elapsed / (2.0 * pairs));
    free(locks);
    return 0;
}
