// Makes calls at the edges of a thread's life, and leaves them without returning.
#include "modes.h"

#include <limits.h>
#include <threads.h>
#include <ucontext.h>

static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_key_t key;
static sem_t ready;

// Asks to be called again, for as many rounds as libc makes.
static void destroy_key(void *value) {
    lock_times(10);
    pthread_setspecific(key, value);
}

static void *set_key(void *unused) {
    pthread_setspecific(key, &key);
    return unused;
}

static void *create_and_join(void *unused) {
    for (int i = 0; i < 500; i++)
        finish(start(set_key, NULL));
    return unused;
}

// A joined thread's handle is at once another's, which may be in its destructors by then.
MODE(key_destructors) {
    pthread_key_create(&key, destroy_key);
    pthread_t creators[4];
    for (int i = 0; i < 4; i++)
        creators[i] = start(create_and_join, NULL);
    for (int i = 0; i < 4; i++)
        finish(creators[i]);
}

static int in_c11_thread(void *times) {
    locker(times);
    return 0;
}

static void on_timer(union sigval times) {
    lock_times(times.sival_int);
    sem_post(&ready);
}

// libc starts these without going through pthread_create.
MODE(foreign_threads) {
    thrd_t thread;
    CHECK(thrd_create(&thread, in_c11_thread, (void *)100) == thrd_success);
    CHECK(thrd_join(thread, NULL) == thrd_success);
    sem_init(&ready, 0, 0);
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 11};
    event.sigev_notify_function = on_timer;
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
    sem_wait(&ready);
}

static void unlock(void *lock) {
    CHECK(pthread_mutex_unlock(lock) == 0);
}

static void *wait_for_ever(void *unused) {
    lock_times(2003);
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, &mutex);
    sem_post(&ready);
    while (!unused)
        pthread_cond_wait(&condition, &mutex);
    pthread_cleanup_pop(0);
    return unused;
}

MODE(cancel_waiting) {
    sem_init(&ready, 0, 0);
    pthread_t thread = start(wait_for_ever, NULL);
    sem_wait(&ready);
    lock_times(1); // succeeds only once the thread is inside its wait
    pthread_cancel(thread);
    CHECK(finish(thread) == PTHREAD_CANCELED);
    lock_times(4003);
}

static void lock_in_cleanup(void *times) {
    locker(times);
}

static void *post_for_ever(void *unused) {
    sem_t own;
    sem_init(&own, 0, 0);
    pthread_cleanup_push(lock_in_cleanup, (void *)3);
    sem_post(&ready);
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    while (!unused)
        sem_post(&own);
    pthread_cleanup_pop(0);
    return unused;
}

MODE(cancel_anywhere) {
    sem_init(&ready, 0, 0);
    for (int i = 0; i < 100; i++) {
        pthread_t thread = start(post_for_ever, NULL);
        sem_wait(&ready);
        usleep(100);
        pthread_cancel(thread);
        CHECK(finish(thread) == PTHREAD_CANCELED);
    }
}

static void *lock_often(void *unused) {
    volatile char in_use[4 << 10];
    in_use[0] = 0;
    lock_times(60000 + in_use[0]);
    return unused;
}

MODE(small_stack) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    pthread_t thread;
    CHECK(pthread_create(&thread, &attributes, lock_often, NULL) == 0);
    finish(thread);
}

static ucontext_t scheduler, coroutines[3];

static void take_turns(int own) {
    for (;;) {
        lock_times(1000);
        swapcontext(&coroutines[own], &scheduler);
    }
}

static void *schedule(void *unused) {
    for (int turn = 0; turn < 30; turn++)
        swapcontext(&scheduler, &coroutines[turn % 3]);
    return unused;
}

// Their stacks are a page each. They run in a child, whose first call also makes its files, and
// then move to another thread.
MODE(coroutines) {
    size_t page = getpagesize();
    for (int i = 0; i < 3; i++) {
        char *stack = map(2 * page, MAP_PRIVATE);
        CHECK(mprotect(stack, page, PROT_NONE) == 0 && getcontext(&coroutines[i]) == 0);
        coroutines[i].uc_stack = (stack_t){.ss_sp = stack + page, .ss_size = page};
        makecontext(&coroutines[i], (void (*)(void))take_turns, 1, i);
    }
    pid_t child = fork();
    if (child)
        exit(status_of(child) != 0);
    schedule(NULL);
    finish(start(schedule, NULL));
}

static long resident_kib(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * (getpagesize() >> 10);
}

static void *lock_and_post(void *times) {
    locker(times);
    sem_post(&ready);
    return NULL;
}

// short_threads BATCHES: ten threads to a batch, of which half are detached.
MODE(short_threads) {
    sem_init(&ready, 0, 0);
    long at_first = resident_kib();
    for (int batch = atoi(arguments[2]); batch > 0; batch--) {
        pthread_t threads[10];
        for (int i = 0; i < 10; i++)
            threads[i] = start(lock_and_post, (void *)3);
        for (int i = 0; i < 10; i++)
            CHECK((i % 2 ? pthread_detach(threads[i]) : pthread_join(threads[i], NULL)) == 0);
        for (int i = 0; i < 10; i++)
            sem_wait(&ready);
    }
    CHECK(resident_kib() - at_first < 16 << 10);
}

static void *meet(void *barrier) {
    lock_times(5);
    pthread_barrier_wait(barrier);
    return NULL;
}

MODE(live_threads) {
    enum { THREADS = 2000 };
    static pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        threads[i] = start(meet, &barrier);
    CHECK(resident_kib() < THREADS * 100);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < THREADS; i++)
        finish(threads[i]);
}
