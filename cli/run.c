// hairline run: settles the job, claims its directory and becomes the program. No process of ours
// stays behind, so the program keeps its streams, signals and exit status.
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/program.h"
#include "core/claim.h"
#include "core/environment.h"
#include "core/launchers.h"
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

static const char *working_directory(void) {
    static char *directory;
    if (!directory && !(directory = getcwd(NULL, 0)))
        QUIT(EXIT_FAILURE, "cannot tell the current directory: %s; give -o with a full path",
             strerror(errno));
    return directory;
}

// As the user would write it.
static const char *shown(const char *path) {
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return length && strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

static char *full_path(const char *directory, const char *name) {
    char *path = name[0] == '/' ? text("%s", name) : text("%s/%s", directory, name);
    for (char *end = path + strlen(path); end > path + 1 && end[-1] == '/';)
        *--end = 0;
    return path;
}

// A link says which disk the trace is for, so it stays, and what it points to is renamed. Not
// realpath: another rank may be renaming that just now.
static char *behind_links(char *path) {
    enum { MAX_LINKS = 40 };
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) < 0)
            break;
        *strrchr(path, '/') = 0;
        char *next = full_path(path, target);
        free(path);
        path = next;
    }
    return path;
}

static void set_directory(struct job *job, const char *name) {
    char *path = behind_links(full_path(name[0] == '/' ? "" : working_directory(), name));
    if (!memccpy(job->directory, path, 0, sizeof job->directory))
        QUIT(EXIT_FAILURE, "the trace's path is longer than %d bytes", JOB_DIRECTORY_SIZE - 1);
    free(path);
}

static void name_after_program(struct job *job, char **command) {
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.200s.hairline", basename(program_of(command)));
    set_directory(job, name);
}

static bool joins_sibling(struct job *job, int local_rank, struct claim *claim) {
    static struct job sibling;
    glob_t traces = {0};
    bool joined = false;
    glob("*.hairline", 0, NULL, &traces);
    for (size_t i = 0; i < traces.gl_pathc && !joined; i++) {
        sibling = *job;
        set_directory(&sibling, traces.gl_pathv[i]);
        if ((joined = claim_join(&sibling, local_rank, claim) == 0))
            *job = sibling;
    }
    globfree(&traces);
    return joined;
}

// The ranks of one launch may run different programs, and the first to come names the trace. The
// lock is not waited for long, since the user may hold one on the same directory.
static int claim_any_name(struct job *job, int local_rank, struct claim *claim) {
    int here = open(".", O_RDONLY | O_CLOEXEC), error;
    for (int tries = 0; (error = claim_join(job, local_rank, claim)) && tries < 1000; tries++) {
        if (flock(here, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(2000);
    }
    if (error)
        error = joins_sibling(job, local_rank, claim) ? 0 : claim_directory(job, local_rank, claim);
    close(here);
    return error;
}

static void claim_or_quit(struct job *job, int local_rank, const struct run_options *options) {
    static struct claim claim;
    char asked_for[sizeof job->directory];
    memcpy(asked_for, job->directory, sizeof asked_for);
    uint64_t mask = system_block_signals();
    bool quiet = options->quiet,
         may_take_any_name = local_rank != CLAIM_NO_RANK && !options->output;
    int error = -(may_take_any_name ? claim_any_name : claim_directory)(job, local_rank, &claim);
    const char *directory = shown(job->directory);
    if (error == ENOTEMPTY && claim.foreign[0])
        QUIT(EXIT_FAILURE,
             "%s holds %s, which is no part of a trace; choose another directory with -o",
             directory, claim.foreign);
    if (claim.cannot_move)
        QUIT(EXIT_FAILURE,
             "cannot rename the earlier trace %s: %s; choose another directory with -o", directory,
             strerror(error));
    if (error)
        QUIT(EXIT_FAILURE, "cannot write the trace to %s: %s; choose another directory with -o",
             directory, strerror(error));
    claim.ledger->starting_pid = (uint32_t)getpid();

    if (claim.first && claim.displaced)
        say("tracing to %s, because another job is still writing %s", directory, shown(asked_for));
    else if (claim.first && !quiet && claim.moved_to[0])
        say("tracing to %s; the earlier trace is now %s", directory, shown(claim.moved_to));
    else if (claim.first && !quiet)
        say("tracing to %s", directory);
    system_restore_signals(mask);
}

static void start_job(struct job *job, const struct run_options *options, char **command) {
    *job = (struct job){.modules = options_default_modules()};
    if (options->output)
        set_directory(job, options->output);
    else
        name_after_program(job, command);
    char host[JOB_HOST_SIZE];
    job_host(host);
    job->origin = job_hash(0, host);
    job->max_size = options->max_size;

    struct launch launch;
    // A launcher that a rank starts, as a batch script does, begins a job of its own.
    bool is_rank =
        !launchers_include(basename(*command)) && launchers_describe(environ, true, &launch);
    if (is_rank)
        job->id = launch.key;
    else if (getrandom(&job->id, sizeof job->id, 0) < 0)
        QUIT(EXIT_FAILURE, "cannot draw an id for the job: %s", strerror(errno));
    claim_or_quit(job, is_rank ? (int)launch.local_rank : CLAIM_NO_RANK, options);
}

// Inside another run, only another directory starts a job of its own.
static bool joins_outer_job(struct job *job, const struct run_options *options) {
    static struct job asked_for;
    if (!job_parse(getenv(JOB_VARIABLE), job))
        return false;
    if (options->output)
        set_directory(&asked_for, options->output);
    return !options->output || strcmp(asked_for.directory, job->directory) == 0;
}

int run_command(char **arguments) {
    struct run_options options = {0};
    char **command = options_parse(arguments, &options);
    const char *path = program_check(*command);
    char library[PATH_MAX];
    snprintf(library, sizeof library, "%s/" ENVIRONMENT_LIBRARY, private_directory());
    if (access(library, R_OK) != 0)
        QUIT(EXIT_FAILURE, "cannot read %s: %s; install Hairline again", library, strerror(errno));
    if (strpbrk(library, ":;"))
        QUIT(EXIT_FAILURE, "the loader cannot preload from a path with ':' or ';'; move %s",
             private_directory());

    static struct job job;
    if (!joins_outer_job(&job, &options))
        start_job(&job, &options, command);
    if (options.modules)
        job.modules = options.modules;
    environment_prepare(&job, private_directory());
    unsetenv(JOB_VARIABLE);
    char *room[environment_room(environ) / sizeof(char *) + 1];
    execvpe(path, command, environment_complete(environ, false, room));
    QUIT(EXIT_FAILURE, "cannot run %s: %s", *command, strerror(errno));
}
