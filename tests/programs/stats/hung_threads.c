// Hangs, in the way that its argument names.
//   crossed: two threads each want the other's lock, and main joins the first
//   joining: main joins a thread that wants main's lock
//   holding: a thread wants the lock of main, which sleeps
//   exiting: does not hang, but exits while a thread waits on a condition
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t both;

static void *cross(void *first) {
    pthread_mutex_lock(first);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(first == &left ? &right : &left);
    return NULL;
}

static void *take_left(void *unused) {
    pthread_mutex_lock(&left);
    return unused;
}

static void *wait_for_work(void *unused) {
    pthread_mutex_lock(&right);
    pthread_barrier_wait(&both);
    for (;;)
        pthread_cond_wait(&work, &right);
    return unused;
}

int main(int argc, char **argv) {
    const char *way = argc > 1 ? argv[1] : "";
    pthread_t first, second;
    pthread_barrier_init(&both, NULL, 2);
    if (strcmp(way, "exiting") == 0) {
        pthread_create(&first, NULL, wait_for_work, NULL);
        pthread_barrier_wait(&both);
        return pthread_mutex_lock(&right);
    }
    if (strcmp(way, "crossed") == 0) {
        pthread_create(&first, NULL, cross, &left);
        pthread_create(&second, NULL, cross, &right);
    } else {
        pthread_mutex_lock(&left);
        pthread_create(&first, NULL, take_left, NULL);
    }
    if (strcmp(way, "holding") == 0)
        pause();
    return pthread_join(first, NULL);
}
