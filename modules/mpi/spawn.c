// Spawning. The launcher starts the new processes, and it may know nothing of the job. So the root
// has `env` start them, with the job's variables and a key that links the two sides.
#include "modules/mpi/communicators.h"
#include "modules/mpi/world.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ENV "/usr/bin/env"

// Every member arrives at the same key: it counts the spawns that these members have made.
static uint64_t next_key(MPI_Comm comm) {
    enum { SLOTS = 256 };
    static uint64_t groups[SLOTS], spawns[SLOTS];
    uint64_t group = communicator_hash(comm) | 1;
    unsigned slot = 0;
    while (slot < SLOTS - 1 && groups[slot] != group &&
           !__sync_bool_compare_and_swap(&groups[slot], 0, group))
        slot++;
    return hash_more(group, __atomic_fetch_add(&spawns[slot], 1, __ATOMIC_RELAXED));
}

static bool has_key(MPI_Info info, const char *key) {
    int length, found = 0;
    if (MAY_ASK_ABOUT(info, MPI_INFO_NULL))
        ASK(MPI_Info_get_valuelen)(info, key, &length, &found);
    return found;
}

// The path at which the launcher will find the command, or NULL where that is not certain. A
// command that it cannot find must fail as it does untraced. The caller frees it.
static char *locate(const char *command, MPI_Info info) {
    if (!command || strchr(command, '=') ||
        (command[0] != '/' && (has_key(info, "wdir") || has_key(info, "path"))))
        return NULL;
    if (strchr(command, '/'))
        return access(command, X_OK) == 0 ? strdup(command) : NULL;
    char *path = NULL, *directories = NULL;
    if (asprintf(&directories, "%s:.", getenv("PATH") ? getenv("PATH") : "") < 0)
        return NULL;
    for (char *rest = directories, *directory; (directory = strsep(&rest, ":"));) {
        if (asprintf(&path, "%s/%s", *directory ? directory : ".", command) >= 0 &&
            access(path, X_OK) == 0)
            break;
        free(path);
        path = NULL;
    }
    free(directories);
    return path;
}

static size_t count_of(char *const *list) {
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

// This process's own entry, where it has one: the user's libraries stay in LD_PRELOAD.
static char *own_entry(char *entry) {
    size_t length = strcspn(entry, "=") + 1;
    for (char **own = environ; own && *own; own++)
        if (strncmp(*own, entry, length) == 0 && strstr(*own, entry + length))
            return *own;
    return entry;
}

struct command {
    char *name;
    char **arguments;
    char *located; // NULL where the command is the user's, unchanged
};

static struct command through_env(const char *name, char **arguments, MPI_Info info, char *link) {
    char *const *variables = hairline_job_environment();
    char *located = locate(name, info);
    char **words =
        located ? calloc(count_of(variables) + count_of(arguments) + 3, sizeof *words) : NULL;
    if (!words) {
        free(located);
        return (struct command){(char *)name, arguments, NULL};
    }
    char **next = words;
    while (*variables)
        *next++ = own_entry(*variables++);
    *next++ = link;
    *next++ = located;
    while (arguments && *arguments)
        *next++ = *arguments++;
    return (struct command){ENV, words, located};
}

static void release(struct command command) {
    if (command.located)
        free(command.arguments);
    free(command.located);
}

struct spawn {
    struct origin origin;
    bool is_root;
    char link[sizeof WORLD_LINK_VARIABLE "=" + 16];
};

static struct spawn enter_spawn(struct hairline_call *call, MPI_Comm comm, int root) {
    struct spawn spawn = {.origin = enter_creation(call, LITL_COLLECTIVE,
                                                   (struct origin){LITL_ORIGIN_LINK, comm, 0, 0})};
    if (call->stream) {
        struct side side = side_of(comm);
        spawn.origin.key = next_key(comm);
        spawn.is_root = side.size && side.rank == root && access(ENV, X_OK) == 0;
        snprintf(spawn.link, sizeof spawn.link, WORLD_LINK_VARIABLE "=%" PRIx64, spawn.origin.key);
    }
    return spawn;
}

HOOK(MPI_Comm_spawn, const char *name, char *arguments[], int processes, MPI_Info info, int root,
     MPI_Comm comm, MPI_Comm *made, int errors[]) {
    struct hairline_call call = CALL(MPI_Comm_spawn);
    struct spawn spawn = enter_spawn(&call, comm, root);
    struct command command = spawn.is_root ? through_env(name, arguments, info, spawn.link)
                                           : (struct command){(char *)name, arguments, NULL};
    int result = REAL(MPI_Comm_spawn)(command.name, command.arguments, processes, info, root, comm,
                                      made, errors);
    release(command);
    return leave(&call, created(&call, result, made, spawn.origin));
}

HOOK(MPI_Comm_spawn_multiple, int count, char *names[], char **arguments[], const int processes[],
     const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm *made, int errors[]) {
    struct hairline_call call = CALL(MPI_Comm_spawn_multiple);
    struct spawn spawn = enter_spawn(&call, comm, root);
    int changed = spawn.is_root && count > 0 && names && infos ? count : 0;
    struct command commands[changed + 1];
    char *new_names[changed + 1], **new_arguments[changed + 1], *none[] = {NULL};
    for (int i = 0; i < changed; i++) {
        commands[i] = through_env(names[i], arguments ? arguments[i] : none, infos[i], spawn.link);
        new_names[i] = commands[i].name;
        new_arguments[i] = commands[i].arguments;
    }
    int result = REAL(MPI_Comm_spawn_multiple)(count, changed ? new_names : names,
                                               changed ? new_arguments : arguments, processes,
                                               infos, root, comm, made, errors);
    for (int i = 0; i < changed; i++)
        release(commands[i]);
    return leave(&call, created(&call, result, made, spawn.origin));
}
