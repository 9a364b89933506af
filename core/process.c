#include "core/process.h"

#include "core/catalog.h"
#include "core/claim.h"
#include "core/definitions.h"
#include "core/environment.h"
#include "core/guard.h"
#include "core/image.h"
#include "core/launchers.h"
#include "core/ledger.h"
#include "core/notice.h"
#include "core/plugins.h"
#include "core/record.h"
#include "core/symbol.h"
#include "core/system.h"
#include "core/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

struct process process;

extern long *__libc_stack_end;
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static bool has_started;

char **process_environment(void) {
    // The kernel put the number of arguments there, then the arguments and the environment.
    return environ || has_started ? environ : (char **)(__libc_stack_end + *__libc_stack_end + 2);
}

bool hairline_wants(const char *module) {
    return process.in_job && !process.is_launcher && process.job.modules & catalog_bit(module);
}

bool hairline_launch(uint64_t *key, uint32_t *rank, uint32_t *size) {
    struct launch launch;
    int saved = errno;
    bool found = launchers_describe(process_environment(), true, &launch);
    errno = saved;
    if (found) {
        *key = launch.key;
        *rank = launch.rank;
        *size = launch.size;
    }
    return found;
}

char *const *hairline_job_environment(void) {
    static char *room[3 * PATH_MAX / sizeof(char *)];
    return room[0] ? room : environment_complete(NULL, false, room);
}

// On another host, this may be the first that its disk sees of the job.
static void open_ledger(void) {
    process.ledger_error = ledger_open(&process.job, &process.ledger);
    if (process.ledger_error == -ENOENT && process.job.origin != job_hash(0, process.host)) {
        static struct claim claim;
        process.ledger_error = claim_directory(&process.job, CLAIM_NO_RANK, &claim);
        process.ledger = process.ledger_error ? NULL : claim.ledger;
    }
    if (process.ledger_error == -ENOENT)
        process.ledger_error = -ECANCELED; // the program that started this one has said so
    if (!process.ledger)
        return;
    struct stat directory = {0};
    system_stat(AT_FDCWD, process.job.directory, &directory);
    process.directory_inode = directory.st_ino;
    struct launch launch = {.host_parts = 1, .parts = 1};
    launchers_describe(process_environment(), false, &launch);
    process.limit = process.ledger->limit / launch.parts * launch.host_parts;
    process_goes_on();
}

// The ledger's mapping keeps the inode's number from being used again.
int process_check_directory(void) {
    if (!process.ledger)
        return process.ledger_error;
    struct stat directory;
    int error = system_stat(AT_FDCWD, process.job.directory, &directory);
    return error || directory.st_ino == process.directory_inode ? error : -ENOENT;
}

// Programs that find no ledger could not agree on which of them tells the user.
void process_will_start(void) {
    process_initialise();
    if (process_check_directory() != -ENOENT)
        return;
    struct guard guard = guard_enter();
    image_report(-ENOENT);
    guard_leave(guard);
}

static void join_job(void) {
    const char *path = (const char *)getauxval(AT_EXECFN);
    process.program = path ? basename(path) : "";
    process.is_launcher = launchers_include(process.program);
    const char *library = symbol_own_object()->l_name;
    snprintf(process.library_directory, sizeof process.library_directory, "%.*s",
             (int)(basename(library) - library - 1), library);
    job_host(process.host);
    notice_prepare();
    environment_prepare(&process.job, process.library_directory);
    environment_hide(process_environment());
    open_ledger();
    clock_choose(process.ledger ? process.ledger->clock : LITL_CLOCK_MONOTONIC);
    image->start = clock_anchor();
    thread_prepare();
}

static void enable_builtin_modules(void) {
    for (const struct hairline_module *const *module = builtin_modules; *module; module++)
        if (hairline_wants((*module)->name))
            for (unsigned i = 0; i < (*module)->count; i++)
                hairline_enable((*module)->name, &(*module)->functions[i]);
}

// There is one thread at this point: the first pthread_create comes here too.
void process_initialise(void) {
    static bool done;
    if (done)
        return;
    for (const struct hairline_module *const *module = builtin_modules; *module; module++)
        (*module)->prepare();
    done = true;
    image_prepare();
    struct guard guard = guard_enter();
    process.in_job =
        job_parse(environment_value(process_environment(), JOB_VARIABLE), &process.job);
    if (process.in_job) {
        join_job();
        objects_refresh();
        enable_builtin_modules();
    }
    guard_leave(guard);
}

// Returns whether the image is this process's own: a vfork child sees its parent's.
static bool has_own_files(void) {
    return image->live && image->pid == SYSTEM(getpid) && !hairline_self.in_guard;
}

static void end_image(bool may_go_on) {
    static uint32_t closed_pid;
    process.ending_pid = (uint32_t)SYSTEM(getpid);
    if (!has_own_files())
        return;
    struct guard guard = guard_enter();
    if (image->live) {
        definitions_add_anchor();
        image->live->exited = 1;
        // Calls after the close start a new image. That would not know a rank's handles, and a
        // program whose execs keep failing would get one for each.
        bool stays_open = may_go_on && (image->is_rank || closed_pid == image->pid);
        if (!stays_open && thread_retire_all(may_go_on)) {
            closed_pid = image->pid;
            image_close();
        }
    }
    guard_leave(guard);
}

void process_end(void) {
    end_image(false);
}

bool process_can_hand_on(void) {
    long error = SYSTEM(faccessat, AT_FDCWD, process.job.directory, W_OK | X_OK);
    if (error != -ENOENT)
        return error == 0;
    char host[JOB_HOST_SIZE]; // under another name, it makes the directory itself
    job_host(host);
    return process.job.origin != job_hash(0, host);
}

void process_may_end(void) {
    if (process.ledger)
        process.ledger->starting_pid = (uint32_t)SYSTEM(getpid);
    end_image(true);
}

void process_goes_on(void) {
    process.ending_pid = 0;
    if (process.ledger)
        __sync_bool_compare_and_swap(&process.ledger->starting_pid, SYSTEM(getpid), 0);
    if (has_own_files())
        image->live->exited = 0;
}

static void at_exit(void *unused) {
    (void)unused;
    objects_find_unannounced();
    process_end();
}

// Where the kernel has wiped the image, an earlier fork handler may have opened a new one by now.
void process_after_fork_in_child(void) {
    thread_after_fork_in_child();
    if (image->pid != SYSTEM(getpid) && (image->start.ticks || image->lock)) {
        image->lock = 0;
        image_reset();
    }
}

// The part of starting that may allocate, which a wrapped call inside malloc must not.
static void start(void) {
    process_initialise();
    if (has_started || !environ)
        return;
    has_started = true;
    if (!process.in_job || process.is_launcher)
        return;
    // Registered before the loader's own handler, so it runs after every destructor.
    __cxa_atexit(at_exit, NULL, NULL);
    at_quick_exit(process_end);
    pthread_atfork(thread_before_fork, thread_after_fork_in_parent, process_after_fork_in_child);
    // A program that makes no traced call leaves a trace too.
    if (process.ledger && process.ledger->next_number == 0 && !hairline_self.stream)
        thread_adopt();
}

// Every object calls this hook of gprof before its constructors, once the loader has relocated all
// that came with it. So we learn of dlopen without wrapping it, which would change its caller.
HAIRLINE_EXPORT __attribute__((constructor)) void __gmon_start__(void) {
    int saved = errno;
    start();
    if (has_started && process.in_job && !process.is_launcher)
        plugins_catch_up(objects_refresh());
    errno = saved;
}
