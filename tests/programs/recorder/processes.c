// Makes and replaces processes in every way there is.
#include "modes.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/syscall.h>

static int in_child(void *unused) {
    (void)unused;
    lock_times(60007);
    exit(0);
}

static void *make_child(void *unused) {
    enum { STACK = 256 << 10 };
    pid_t child = is("_Fork")       ? _Fork()
                  : is("raw_clone") ? (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)
                  : is("clone") ? clone(in_child, (char *)map(STACK, MAP_PRIVATE) + STACK, 0, NULL)
                                : fork();
    if (child == 0)
        in_child(NULL);
    lock_times(70011);
    CHECK(status_of(child) == 0);
    return unused;
}

// fork WAY
MODE(fork) {
    lock_times(1003);
    make_child(NULL);
}

MODE(fork_in_thread) {
    lock_times(1003);
    finish(start(make_child, NULL));
}

static void lock_once(void) {
    lock_times(1);
}

MODE(fork_with_handlers) {
    pthread_atfork(lock_once, lock_once, lock_once);
    make_child(NULL);
}

static void *flush_often(void *stop) {
    sem_t own;
    sem_init(&own, 0, 0);
    while (!*(_Atomic bool *)stop && sem_post(&own) == 0)
        sem_wait(&own);
    return NULL;
}

static void *start_threads(void *stop) {
    while (!*(_Atomic bool *)stop)
        finish(start(locker, NULL));
    return NULL;
}

// Other threads are inside the recorder's lock at some of the forks.
MODE(fork_among_threads) {
    _Atomic bool stop = false;
    pthread_t threads[] = {start(flush_often, &stop), start(start_threads, &stop)};
    for (int i = 0; i < 50; i++) {
        pid_t child = fork();
        if (child == 0) {
            finish(start(locker, (void *)10));
            _exit(0);
        }
        CHECK(status_of(child) == 0);
    }
    stop = true;
    finish(threads[0]);
    finish(threads[1]);
}

// Only some of these take an environment.
static void replace(char *path, char **environment) {
    char *words[] = {path, "show", NULL};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (is("execl"))
        execl(path, path, "show", NULL);
    else if (is("execlp"))
        execlp(path, path, "show", NULL);
    else if (is("execle"))
        execle(path, path, "show", NULL, environment);
    else if (is("execv"))
        execv(path, words);
    else if (is("execvp"))
        execvp(path, words);
    else if (is("execvpe"))
        execvpe(path, words, environment);
    else if (is("execve"))
        execve(path, words, environment);
    else if (is("fexecve"))
        fexecve(fd, words, environment);
    else if (is("execveat"))
        execveat(AT_FDCWD, path, words, environment, 0);
}

// What the program has set is all that the next one may see.
MODE(show) {
    lock_times(2103);
    for (char **entry = environ; *entry; entry++)
        puts(*entry);
}

static char *own_environment[] = {"ONLY=this", "LD_PRELOAD=libm.so.6", NULL};

// exec WAY: fails once first.
MODE(exec) {
    environ = (char *[]){"INHERITED=this", NULL};
    lock_times(302);
    replace("./missing", own_environment);
    printf("errno=%d\n", errno);
    lock_times(20);
    replace(arguments[0], own_environment);
}

MODE(exec_fails_often) {
    for (int i = 0; i < 500; i++) {
        lock_times(1);
        CHECK(execl("./missing", "missing", NULL) == -1 && errno == ENOENT);
    }
}

static void *exec_self(void *unused) {
    lock_times(20);
    replace(arguments[0], NULL);
    return unused;
}

MODE(exec_in_thread) {
    lock_times(302);
    finish(start(exec_self, NULL));
}

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
static pid_t vfork_and_exec(char *path) {
    pid_t child = vfork();
    if (child == 0) {
        replace(path, own_environment);
        _exit(127);
    }
    return child;
}
// NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)

MODE(vfork) {
    lock_times(1009);
    CHECK(WEXITSTATUS(status_of(vfork_and_exec("./missing"))) == 127);
    CHECK(status_of(vfork_and_exec(arguments[0])) == 0);
    lock_times(4019);
}

MODE(fork_and_exec) {
    lock_times(1009);
    pid_t child = fork();
    if (child == 0)
        exec_self(NULL);
    CHECK(status_of(child) == 0);
    lock_times(4019);
}

MODE(spawn) {
    typeof(posix_spawn) *spawn = is("posix_spawn") ? posix_spawn : posix_spawnp;
    char *words[] = {arguments[0], "show", NULL};
    pid_t child;
    lock_times(1009);
    CHECK(spawn(&child, "./missing", NULL, NULL, words, environ) == ENOENT);
    CHECK(spawn(&child, words[0], NULL, NULL, words, own_environment) == 0);
    CHECK(status_of(child) == 0);
    lock_times(4019);
}

// shell kept|cleared|replaced COMMAND: runs it with system, and then with popen.
MODE(shell) {
    if (is("cleared"))
        clearenv();
    if (is("replaced"))
        setenv("LD_PRELOAD", "libm.so.6", 1);
    lock_times(1009);
    CHECK(system(NULL) != 0);
    printf("system=%d\n", system(arguments[3]));
    FILE *output = popen(arguments[3], "r");
    for (int letter; (letter = getc(output)) != EOF;)
        putchar(letter);
    printf("popen=%d\n", pclose(output));
}

// daemon daemon|double_fork: keeps only stdout, so that its reader waits for it.
MODE(daemon) {
    lock_times(1009);
    if (is("daemon"))
        CHECK(daemon(0, 1) == 0);
    else if (fork() || setsid() < 0 || fork() || chdir("/"))
        exit(0);
    closefrom(STDERR_FILENO);
    finish(start(locker, (void *)60000));
}
