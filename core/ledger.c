#include "core/ledger.h"

#include "core/arch/arch.h"
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statfs.h>

// Under half of the free space, with a margin for the file system's own bookkeeping.
enum { DEFAULT_PERCENT_OF_FREE_SPACE = 45 };

static int open_own(const struct job *job, int flags) {
    char host[JOB_HOST_SIZE], path[PATH_MAX];
    job_host(host);
    snprintf(path, sizeof path, "%s/" LITL_LEDGER_PREFIX "%s", job->directory, host);
    return system_open(path, O_RDWR | O_NOFOLLOW | flags);
}

// The lock belongs to the open file, which the mapping keeps alive without a descriptor.
static int map_and_close(int fd, const struct job *job, struct litl_ledger **ledger) {
    struct litl_ledger seen;
    int error = -ENOENT;
    if (SYSTEM(read, fd, &seen, sizeof seen) == sizeof seen && seen.magic == LITL_LEDGER_MAGIC &&
        seen.job == job->id) {
        SYSTEM(flock, fd, LOCK_SH);
        *ledger = system_map_file(fd, sizeof **ledger, 0);
        error = *ledger ? 0 : -ENOMEM;
    }
    SYSTEM(close, fd);
    return error;
}

int ledger_open(const struct job *job, struct litl_ledger **ledger) {
    int fd = open_own(job, 0);
    return fd < 0 ? fd : map_and_close(fd, job, ledger);
}

static enum litl_clock trusted_clock(void) {
    char source[32];
    system_read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                     sizeof source);
    return strcmp(source, ARCH_CLOCK_SOURCE "\n") == 0 ? LITL_CLOCK_COUNTER : LITL_CLOCK_MONOTONIC;
}

static uint64_t default_limit(int fd) {
    struct statfs space = {0};
    if (SYSTEM(fstatfs, fd, &space) < 0 || space.f_blocks == 0) // a file system with no size
        return UINT64_MAX / 2;
    return (uint64_t)space.f_bavail * (uint64_t)space.f_frsize / 100 *
           DEFAULT_PERCENT_OF_FREE_SPACE;
}

int ledger_create(const struct job *job, struct litl_ledger **ledger) {
    int fd = open_own(job, O_CREAT);
    if (fd < 0)
        return fd;
    struct litl_ledger fresh = {.magic = LITL_LEDGER_MAGIC,
                                .job = job->id,
                                .clock = trusted_clock(),
                                .limit = job->max_size ? job->max_size : default_limit(fd)};
    int error = system_write(fd, &fresh, sizeof fresh, 0);
    if (error)
        SYSTEM(close, fd);
    return error ? error : map_and_close(fd, job, ledger);
}

void ledger_close(struct litl_ledger *ledger) {
    SYSTEM(munmap, ledger, sizeof *ledger);
}

bool ledger_in_use(const char *directory, const char *name) {
    char host[JOB_HOST_SIZE], path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int fd = system_open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return false;
    struct litl_ledger ledger = {0};
    bool locked = SYSTEM(flock, fd, LOCK_EX | LOCK_NB) == -EWOULDBLOCK;
    SYSTEM(read, fd, &ledger, sizeof ledger);
    SYSTEM(close, fd);
    job_host(host);
    bool is_here = strcmp(name + strlen(LITL_LEDGER_PREFIX), host) == 0;
    return locked || (is_here && ledger.starting_pid && SYSTEM(getpgid, ledger.starting_pid) >= 0);
}
