// Ends in every way there is.
#include "modes.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>

static sem_t ready;

static int overflow_stack(volatile char *caller) {
    volatile char frame[1024] = {*caller};
    return frame[0] ? 0 : overflow_stack(frame) + frame[1];
}

static void *end(void *unused) {
    lock_times(60001);
    if (is("exit"))
        exit(3);
    if (is("_exit"))
        _exit(4);
    if (is("_Exit"))
        _Exit(5);
    if (is("quick_exit"))
        quick_exit(6);
    if (is("exit_group"))
        syscall(SYS_exit_group, 7);
    if (is("abort"))
        abort();
    if (is("fault"))
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    if (is("overflow"))
        overflow_stack(&(char){0});
    raise(atoi(arguments[2]));
    return unused;
}

// in_main WAY, where a number is a signal
MODE(in_main) {
    end(NULL);
}

// in_thread WAY
MODE(in_thread) {
    lock_times(1000);
    finish(start(end, NULL));
}

static void lock_seven_times(void) {
    lock_times(7);
}

// with_handlers WAY
MODE(with_handlers) {
    CHECK(atexit(lock_seven_times) == 0 && at_quick_exit(lock_seven_times) == 0);
    end(NULL);
}

static void *outlive(void *main_thread) {
    finish((pthread_t)main_thread);
    return locker((void *)2000);
}

MODE(main_exits_first) {
    lock_times(1000);
    start(outlive, (void *)pthread_self());
    pthread_exit(NULL);
}

static void *stay_busy(void *unused) {
    sem_t own;
    sem_init(&own, 0, 0);
    lock_times(3251);
    sem_post(&ready);
    while (sem_post(&own) == 0)
        sem_wait(&own);
    return unused;
}

MODE(among_busy_threads) {
    sem_init(&ready, 0, 0);
    lock_times(3251);
    for (int i = 0; i < 3; i++)
        start(stay_busy, NULL);
    for (int i = 0; i < 3; i++)
        sem_wait(&ready);
    exit(3);
}

MODE(stuck) {
    sem_init(&ready, 0, 0);
    if (fork() == 0) {
        await_sleep(getppid());
        _exit(kill(getppid(), SIGTERM));
    }
    sem_wait(&ready);
}

static void *count_for_ever(void *counter) {
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
    while (pthread_mutex_lock(&own) == 0) {
        ++*(volatile long *)counter;
        pthread_mutex_unlock(&own);
    }
    return NULL;
}

// killed_at_random GROUPS: each is two processes of two threads. Prints how many locks they had
// counted as taken.
MODE(killed_at_random) {
    long total = 0, *counters = map(4 * sizeof *counters, MAP_SHARED);
    for (int group = atoi(arguments[2]); group > 0; group--) {
        int lifeline[2];
        CHECK(pipe(lifeline) == 0);
        pid_t leader = fork();
        if (leader == 0) {
            setpgid(0, 0);
            long *own = fork() ? counters : counters + 2;
            start(count_for_ever, own + 1);
            count_for_ever(own);
        }
        setpgid(leader, leader);
        close(lifeline[1]);
        usleep(rand() % 4000);
        CHECK(kill(-leader, SIGKILL) == 0 && status_of(leader) == SIGKILL);
        CHECK(read(lifeline[0], &(char){0}, 1) == 0 && close(lifeline[0]) == 0);
        for (int i = 0; i < 4; i++)
            total += __atomic_exchange_n(&counters[i], 0, __ATOMIC_RELAXED);
    }
    printf("%ld\n", total);
    exit(0);
}

// Locks that never repeat fill a small and a large window soon.
static void lock_under_ptrace(volatile long *taken) {
    enum { LOCKS = 16000 };
    static pthread_mutex_t locks[LOCKS];
    CHECK(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0);
    raise(SIGSTOP);
    for (int i = 0; i < LOCKS; i++) {
        pthread_mutex_lock(&locks[i]);
        ++*taken;
        pthread_mutex_unlock(&locks[i]);
    }
    exit(0);
}

// Kills one child before, and one after, each system call that the recorder makes: as it creates
// its files, flushes and closes them. Prints the number of children and of locks taken.
MODE(killed_at_each_step) {
    long *taken = map(sizeof *taken, MAP_SHARED);
    int steps = 0;
    for (int status = SIGKILL; !WIFEXITED(status); steps++) {
        pid_t child = fork();
        if (child == 0)
            lock_under_ptrace(taken);
        status = status_of(child);
        for (int step = 0; step < steps && WIFSTOPPED(status); step++) {
            CHECK(ptrace(PTRACE_SYSCALL, child, 0, 0) == 0);
            status = status_of(child);
        }
        if (WIFSTOPPED(status) && kill(child, SIGKILL) == 0)
            status = status_of(child);
    }
    printf("%d %ld\n", steps, *taken);
    exit(0);
}
