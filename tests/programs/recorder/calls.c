// Calls every function of the pthread module, on every kind of lock.
#include "modes.h"

#include <sys/prctl.h>

static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spinlock;
static pthread_mutex_t special;
static sem_t semaphore;
static const struct timespec past;

static void *exit_when_posted(void *value) {
    CHECK(sem_wait(&semaphore) == 0);
    pthread_exit(value);
}

static void call_thread_functions(void) {
    struct timespec later = in_ms(CLOCK_REALTIME, 100000);
    void *value;
    pthread_t thread = start(exit_when_posted, &value);
    CHECK(pthread_setname_np(thread, "waiter") == 0);
    CHECK(pthread_tryjoin_np(thread, NULL) == EBUSY);
    CHECK(pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    CHECK(sem_post(&semaphore) == 0);
    CHECK(pthread_timedjoin_np(thread, &value, &later) == 0 && value == &value);
    CHECK(pthread_join(pthread_self(), NULL) == EDEADLK);
    CHECK(pthread_detach(pthread_self()) == 0);
}

static void call_mutex_functions(void) {
    CHECK(pthread_mutex_lock(&mutex) == 0);
    CHECK(pthread_mutex_trylock(&mutex) == EBUSY);
    CHECK(pthread_mutex_timedlock(&mutex, &past) == ETIMEDOUT);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &past) == ETIMEDOUT);
    CHECK(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    CHECK(pthread_mutex_unlock(&mutex) == 0);
    CHECK(pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &past) == 0);
    CHECK(pthread_cond_signal(&condition) == 0);
    CHECK(pthread_cond_broadcast(&condition) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0);

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&special, &attributes);
    CHECK(pthread_cond_wait(&condition, &special) == EPERM);
}

static void call_rwlock_functions(void) {
    CHECK(pthread_rwlock_rdlock(&rwlock) == 0);
    CHECK(pthread_rwlock_tryrdlock(&rwlock) == 0);
    CHECK(pthread_rwlock_timedrdlock(&rwlock, &past) == 0);
    CHECK(pthread_rwlock_clockrdlock(&rwlock, CLOCK_MONOTONIC, &past) == 0);
    CHECK(pthread_rwlock_trywrlock(&rwlock) == EBUSY);
    CHECK(pthread_rwlock_timedwrlock(&rwlock, &past) == ETIMEDOUT);
    CHECK(pthread_rwlock_clockwrlock(&rwlock, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_rwlock_unlock(&rwlock) == 0);
    CHECK(pthread_rwlock_wrlock(&rwlock) == 0);
}

static void call_other_functions(void) {
    pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
    CHECK(pthread_spin_lock(&spinlock) == 0);
    CHECK(pthread_spin_trylock(&spinlock) == EBUSY);
    CHECK(pthread_spin_unlock(&spinlock) == 0);
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 1);
    int role = pthread_barrier_wait(&barrier);
    CHECK(role == PTHREAD_BARRIER_SERIAL_THREAD);
    CHECK(sem_trywait(&semaphore) == -1 && errno == EAGAIN);
    CHECK(sem_timedwait(&semaphore, &past) == -1 && errno == ETIMEDOUT);
    CHECK(sem_clockwait(&semaphore, -1, &past) == -1 && errno == EINVAL);
}

MODE(every_function) {
    sem_init(&semaphore, 0, 0);
    call_thread_functions();
    call_mutex_functions();
    call_rwlock_functions();
    call_other_functions();
}

static _Atomic pid_t waiter;

static void *take_mutex(void *lock) {
    waiter = gettid();
    CHECK(pthread_mutex_lock(lock) == 0);
    CHECK(pthread_mutex_unlock(lock) == 0);
    return NULL;
}

static void *take_rwlock(void *lock) {
    waiter = gettid();
    CHECK(pthread_rwlock_rdlock(lock) == 0);
    CHECK(pthread_rwlock_unlock(lock) == 0);
    return NULL;
}

// Returns once the new thread has waited for 50 ms.
static pthread_t keep_waiting(void *(*take)(void *), void *lock) {
    waiter = 0;
    pthread_t thread = start(take, lock);
    while (!waiter)
        usleep(1000);
    await_sleep(waiter);
    usleep(50000);
    return thread;
}

static void contend(pthread_mutex_t *lock) {
    CHECK(pthread_mutex_lock(lock) == 0);
    pthread_t thread = keep_waiting(take_mutex, lock);
    CHECK(pthread_mutex_unlock(lock) == 0);
    finish(thread);
}

MODE(contention) {
    contend(&mutex);
    lock_times(10);
    CHECK(pthread_rwlock_wrlock(&rwlock) == 0);
    pthread_t thread = keep_waiting(take_rwlock, &rwlock);
    CHECK(pthread_rwlock_unlock(&rwlock) == 0);
    finish(thread);
}

static void make_special(int (*set)(pthread_mutexattr_t *, int), int value) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    CHECK(set(&attributes, value) == 0 && pthread_mutex_init(&special, &attributes) == 0);
}

MODE(recursive) {
    make_special(pthread_mutexattr_settype, PTHREAD_MUTEX_RECURSIVE);
    CHECK(pthread_mutex_lock(&special) == 0 && pthread_mutex_trylock(&special) == 0);
    CHECK(pthread_mutex_timedlock(&special, &past) == 0);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_mutex_unlock(&special) == (i < 3 ? 0 : EPERM));
}

MODE(error_checking) {
    make_special(pthread_mutexattr_settype, PTHREAD_MUTEX_ERRORCHECK);
    for (int i = 0; i < 2; i++)
        CHECK(pthread_mutex_lock(&special) == (i ? EDEADLK : 0));
    for (int i = 0; i < 2; i++)
        CHECK(pthread_mutex_unlock(&special) == (i ? EPERM : 0));
}

static void *die_holding(void *lock) {
    CHECK(pthread_mutex_lock(lock) == 0);
    return NULL;
}

MODE(robust) {
    make_special(pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST);
    finish(start(die_holding, &special));
    CHECK(pthread_mutex_lock(&special) == EOWNERDEAD && pthread_mutex_consistent(&special) == 0);
    CHECK(pthread_mutex_unlock(&special) == 0);
    finish(start(die_holding, &special));
    CHECK(pthread_mutex_lock(&special) == EOWNERDEAD && pthread_mutex_unlock(&special) == 0);
    for (int i = 0; i < 3; i++)
        CHECK(pthread_mutex_lock(&special) == ENOTRECOVERABLE);
}

MODE(priority_inheritance) {
    make_special(pthread_mutexattr_setprotocol, PTHREAD_PRIO_INHERIT);
    take_mutex(&special);
    contend(&special);
}

// Needs a real-time policy.
MODE(priority_ceiling) {
    make_special(pthread_mutexattr_setprotocol, PTHREAD_PRIO_PROTECT);
    take_mutex(&special);
    take_mutex(&special);
}

// The old versions know no clock but the real-time one.
MODE(monotonic_condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    CHECK(pthread_cond_init(&condition, &attributes) == 0);
    lock_times(7777);
    long long begun = now_ns(CLOCK_MONOTONIC);
    struct timespec deadline = in_ms(CLOCK_MONOTONIC, 100);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &deadline) == ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    CHECK(now_ns(CLOCK_MONOTONIC) - begun >= 100000000);
}

// sleep [kill]: prints a lower and an upper bound of the time for which it held its mutex.
MODE(sleep) {
    long long before = now_ns(CLOCK_MONOTONIC);
    pthread_mutex_lock(&mutex);
    long long inner = now_ns(CLOCK_MONOTONIC);
    usleep(200000);
    inner = now_ns(CLOCK_MONOTONIC) - inner;
    pthread_mutex_unlock(&mutex);
    printf("[%lld, %lld]\n", inner, now_ns(CLOCK_MONOTONIC) - before);
    if (arguments[2])
        raise(SIGKILL);
    exit(0);
}

static void *name_itself(void *name) {
    CHECK(prctl(PR_SET_NAME, name) == 0);
    lock_times(1);
    return NULL;
}

MODE(names) {
    sem_init(&semaphore, 0, 0);
    pthread_t thread = start(exit_when_posted, NULL);
    CHECK(pthread_setname_np(thread, "first") == 0 && pthread_setname_np(thread, "élève") == 0);
    CHECK(pthread_setname_np(thread, "a name that is too long") == ERANGE);
    sem_post(&semaphore);
    finish(thread);
    finish(start(name_itself, "cut after fifteen bytes"));
    CHECK(prctl(-1) == -1 && errno == EINVAL);
}

MODE(failed_creation) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)1 << 60);
    pthread_t thread;
    CHECK(pthread_create(&thread, &attributes, locker, NULL) != 0);
    finish(start(locker, (void *)5));
}

// The locks span several flushes, and none of them may act on the request.
static void *lock_while_cancelled(void *unused) {
    pthread_cancel(pthread_self());
    lock_times(200000);
    sem_wait(&semaphore);
    return unused;
}

MODE(pending_cancellation) {
    int value;
    sem_init(&semaphore, 0, 1);
    CHECK(finish(start(lock_while_cancelled, NULL)) == PTHREAD_CANCELED);
    CHECK(sem_getvalue(&semaphore, &value) == 0 && value == 1);
}
