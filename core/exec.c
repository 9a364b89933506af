// Wraps the calls that end a process or start another program, so that the trace is closed and
// the job goes on whatever the program does to its environment. Any of them may run in a vfork
// child, so they keep to the stack.
#include "core/environment.h"
#include "core/export.h"
#include "core/objects.h"
#include "core/process.h"
#include "core/symbol.h"
#include "core/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(name) (process_initialise(), (typeof(name) *)hairline_next_symbol(#name, false))

struct start {
    enum { BY_PATH, BY_SEARCH, BY_DESCRIPTOR, AT_DIRECTORY, SPAWN_BY_PATH, SPAWN_BY_SEARCH } how;
    const char *path;
    char *const *arguments, *const *environment;
    int fd, flags;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static int replace_process(const struct start *start) {
    switch (start->how) {
    case BY_SEARCH:
        return NEXT(execvpe)(start->path, start->arguments, start->environment);
    case BY_DESCRIPTOR:
        return NEXT(fexecve)(start->fd, start->arguments, start->environment);
#if __GLIBC_PREREQ(2, 34)
    case AT_DIRECTORY:
        return NEXT(execveat)(start->fd, start->path, start->arguments, start->environment,
                              start->flags);
#endif
    default:
        return NEXT(execve)(start->path, start->arguments, start->environment);
    }
}

static int replace_or_spawn(const struct start *start) {
    if (start->how == SPAWN_BY_PATH || start->how == SPAWN_BY_SEARCH)
        return (start->how == SPAWN_BY_PATH ? NEXT(posix_spawn) : NEXT(posix_spawnp))(
            start->pid, start->path, start->actions, start->attributes, start->arguments,
            start->environment);
    process_may_end();
    int result = replace_process(start);
    process_goes_on();
    return result;
}

// After a change of user or of root, the next program cannot even say that it is not traced.
static int carry_out(const struct start *start) {
    bool is_lost = process.ledger && !process_can_hand_on();
    if (is_lost)
        __atomic_fetch_add(&process.ledger->lost_programs, 1, __ATOMIC_RELAXED);
    int result = replace_or_spawn(start);
    if (is_lost && result != 0)
        __atomic_fetch_sub(&process.ledger->lost_programs, 1, __ATOMIC_RELAXED);
    return result;
}

static int with_environment(struct start start) {
    size_t size = process.in_job ? environment_room(start.environment) : 0;
    char *room[size / sizeof(char *) + 1];
    if (size)
        start.environment = environment_complete(start.environment, !process.is_launcher, room);
    return carry_out(&start);
}

// Open MPI starts its daemons through a remote shell, with an argument that ends in " orted".
// Returns where the daemon's name begins in it, or NULL.
static const char *remote_daemon_in(const char *argument) {
    const char *space = strrchr(argument, ' ');
    const char *name = space ? basename(space + 1) : "";
    return strcmp(name, "orted") == 0 || strcmp(name, "prted") == 0 ? space + 1 : NULL;
}

// Puts `env` and our variables before the daemon, which then passes them to its ranks. Open MPI's
// own ways of forwarding variables each exclude another that the user may have chosen.
static int with_remote_environment(struct start start, size_t index, const char *daemon) {
    size_t count = index;
    while (start.arguments[count])
        count++;
    size_t variables = environment_quote(NULL, false, NULL, 0);
    char *arguments[count + 1], command[strlen(start.arguments[index]) + variables + sizeof "env "];
    char *next =
        mempcpy(command, start.arguments[index], (size_t)(daemon - start.arguments[index]));
    next = stpcpy(next, "env ");
    stpcpy(next + environment_quote(NULL, false, next, variables + 1), daemon);
    memcpy(arguments, start.arguments, sizeof arguments);
    arguments[index] = command;
    start.arguments = arguments;
    return with_environment(start);
}

static int start_program(struct start start) {
    process_will_start();
    for (size_t i = 0; process.is_launcher && start.arguments && start.arguments[i]; i++) {
        const char *daemon = remote_daemon_in(start.arguments[i]);
        if (daemon)
            return strstr(start.arguments[i], JOB_VARIABLE) || i < 2
                       ? with_environment(start)
                       : with_remote_environment(start, i, daemon);
    }
    return with_environment(start);
}

#define START(...) start_program((struct start){.how = __VA_ARGS__})

HAIRLINE_EXPORT int execve(const char *path, char *const arguments[], char *const environment[]) {
    return START(BY_PATH, path, arguments, environment);
}

HAIRLINE_EXPORT int execv(const char *path, char *const arguments[]) {
    return START(BY_PATH, path, arguments, environ);
}

HAIRLINE_EXPORT int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    return START(BY_SEARCH, file, arguments, environment);
}

HAIRLINE_EXPORT int execvp(const char *file, char *const arguments[]) {
    return START(BY_SEARCH, file, arguments, environ);
}

HAIRLINE_EXPORT int fexecve(int fd, char *const arguments[], char *const environment[]) {
    return START(BY_DESCRIPTOR, NULL, arguments, environment, fd);
}

#if __GLIBC_PREREQ(2, 34)
HAIRLINE_EXPORT int execveat(int fd, const char *path, char *const arguments[],
                             char *const environment[], int flags) {
    return START(AT_DIRECTORY, path, arguments, environment, fd, flags);
}
#endif

static int start_with_list(struct start start, const char *first, va_list rest,
                           bool has_environment) {
    size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (const char *next = first; next; next = va_arg(counted, char *))
        count++;
    start.environment = has_environment ? va_arg(counted, char **) : environ;
    va_end(counted);
    char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i ? va_arg(rest, char *) : (char *)first;
    start.arguments = arguments;
    return start_program(start);
}

#define EXEC_WITH_LIST(name, way, has_environment)                                           \
    HAIRLINE_EXPORT int name(const char *path, const char *first, ...) {                     \
        va_list rest;                                                                        \
        va_start(rest, first);                                                               \
        int result =                                                                         \
            start_with_list((struct start){.how = way, path}, first, rest, has_environment); \
        va_end(rest);                                                                        \
        return result;                                                                       \
    }
EXEC_WITH_LIST(execl, BY_PATH, false)
EXEC_WITH_LIST(execlp, BY_SEARCH, false)
EXEC_WITH_LIST(execle, BY_PATH, true)

// Only their present versions: see versions.map.
#define SPAWN(name, way)                                                                           \
    HAIRLINE_EXPORT int name(                                                                      \
        pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,                   \
        const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) { \
        return START(way, path, arguments, environment, 0, 0, pid, actions, attributes);           \
    }
SPAWN(posix_spawn, SPAWN_BY_PATH)
SPAWN(posix_spawnp, SPAWN_BY_SEARCH)

// libc starts the shell itself, with `environ`. Where that lacks our variables, the command sets
// them for the programs that it runs.
static size_t shell_command_size(const char *command) {
    process_will_start();
    size_t variables = command && process.in_job ? environment_quote(environ, true, NULL, 0) : 0;
    return variables ? sizeof "export ;" + variables + strlen(command) : 1;
}

static const char *shell_command(const char *command, char *room, size_t size) {
    if (size == 1)
        return command;
    char *next = stpcpy(room, "export ");
    next += environment_quote(environ, true, next, size - sizeof "export");
    stpcpy(stpcpy(next, ";"), command);
    return room;
}

HAIRLINE_EXPORT int system(const char *command) {
    char room[shell_command_size(command)];
    return NEXT(system)(shell_command(command, room, sizeof room));
}

HAIRLINE_EXPORT FILE *popen(const char *command, const char *mode) {
    char room[shell_command_size(command)];
    return NEXT(popen)(shell_command(command, room, sizeof room), mode);
}

#if __GLIBC_PREREQ(2, 34)
// It is meant for signal handlers, and runs no fork handlers.
HAIRLINE_EXPORT pid_t _Fork(void) {
    typeof(_Fork) *real = NEXT(_Fork);
    thread_before_fork();
    pid_t child = real();
    if (child == 0)
        process_after_fork_in_child();
    else
        thread_after_fork_in_parent();
    return child;
}
#endif

HAIRLINE_EXPORT int daemon(int keep_directory, int keep_descriptors) {
    typeof(daemon) *real = NEXT(daemon);
    process_end();
    int result = real(keep_directory, keep_descriptors);
    process_goes_on();
    return result;
}

HAIRLINE_EXPORT void _exit(int status) {
    typeof(_exit) *real = NEXT(_exit);
    process_end();
    real(status);
    __builtin_unreachable();
}

HAIRLINE_EXPORT void _Exit(int status) {
    _exit(status);
}

HAIRLINE_EXPORT int dlclose(void *handle) {
    typeof(dlclose) *real = NEXT(dlclose);
    if (!process.in_job || process.is_launcher)
        return real(handle);
    objects_find_unannounced();
    int result = real(handle);
    objects_refresh();
    return result;
}
