// What the recorder's test programs share. Each is a set of modes, named by its first argument,
// and checks its own results: it fails or prints something else where the recorder has harmed it.
#pragma once

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
static inline void check(bool holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s does not hold\n", line, condition);
    _exit(99);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile long count;

// Every call checks errno, so every test does.
static inline void lock_times(long times) {
    volatile int *error = &errno, saved = errno;
    for (long i = 0; i < times; i++) {
        *error = EDOM;
        pthread_mutex_lock(&mutex);
        count = count + 1;
        pthread_mutex_unlock(&mutex);
        CHECK(*error == EDOM);
    }
    *error = saved;
}

static inline void *locker(void *times) {
    lock_times((long)times);
    return NULL;
}

static inline pthread_t start(void *(*routine)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, routine, argument) == 0);
    return thread;
}

static inline void *finish(pthread_t thread) {
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static inline int status_of(pid_t child) {
    int status;
    CHECK(child > 0 && waitpid(child, &status, __WALL) == child);
    return status;
}

static inline void handle(int number, void (*handler)(int), int flags) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    CHECK(sigaction(number, &action, NULL) == 0);
}

static inline void *map(size_t size, int flags) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

static inline long long now_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static inline struct timespec in_ms(clockid_t clock, long milliseconds) {
    long long then = now_ns(clock) + milliseconds * 1000000LL;
    return (struct timespec){then / 1000000000, then % 1000000000};
}

static inline void await_sleep(pid_t thread) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", thread);
    for (char state = 0; state != 'S'; usleep(1000)) {
        FILE *file = fopen(path, "r");
        CHECK(file && fscanf(file, "%*d (%*[^)]) %c", &state) == 1);
        fclose(file);
    }
}

static char **arguments; // the program, the mode and the mode's own

// Whether the mode's first argument is this.
static inline bool is(const char *way) {
    return strcmp(arguments[2], way) == 0;
}

struct mode {
    const char *name;
    void (*run)(void);
};
extern const struct mode __start_modes[], __stop_modes[];

#define MODE(name)                                                                  \
    static void mode_##name(void);                                                  \
    static const struct mode entry_##name                                           \
        __attribute__((section("modes"), used, aligned(8))) = {#name, mode_##name}; \
    static void mode_##name(void)

int main(int argument_count, char **given) { // NOLINT(misc-definitions-in-headers)
    arguments = given;
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct mode *mode = __start_modes;
    while (argument_count > 1 && mode < __stop_modes && strcmp(mode->name, given[1]) != 0)
        mode++;
    CHECK(argument_count > 1 && mode < __stop_modes);
    mode->run();
    printf("locks=%ld\n", count);
    return 0;
}

// lock TIMES
MODE(lock) {
    lock_times(atol(arguments[2]));
}

// threads COUNT TIMES
MODE(threads) {
    pthread_t threads[64];
    long thread_count = atol(arguments[2]);
    for (long i = 0; i < thread_count; i++)
        threads[i] = start(locker, (void *)atol(arguments[3]));
    for (long i = 0; i < thread_count; i++)
        finish(threads[i]);
}
