#include "core/claim.h"

#include "core/ledger.h"
#include "core/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

enum { MARKER_SIZE = 17, MAX_TRIES = 10000 };

// Beside 0 and errors, what one try at a directory can come to.
enum { TRY_AGAIN = 1, NOT_OURS };

struct contents {
    bool has_files, in_use;
};

static bool is_trace_file(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix &&
           (strcmp(suffix, LITL_TRACE_SUFFIX) == 0 || strcmp(suffix, LITL_LIVE_SUFFIX) == 0);
}

static int inspect_entry(const char *directory, const char *name, struct contents *contents,
                         struct claim *claim) {
    if (strncmp(name, LITL_LEDGER_PREFIX, strlen(LITL_LEDGER_PREFIX)) == 0) {
        contents->in_use = contents->in_use || ledger_in_use(directory, name);
    } else if (is_trace_file(name)) {
        contents->has_files = true;
    } else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
               strcmp(name, LITL_JOB_FILE) != 0 && strncmp(name, ".nfs", 4) != 0) {
        snprintf(claim->foreign, sizeof claim->foreign, "%s", name);
        return -ENOTEMPTY;
    }
    return 0;
}

// Not readdir, which allocates.
static int inspect(const char *directory, struct contents *contents, struct claim *claim) {
    int fd = system_open(directory, O_RDONLY | O_DIRECTORY), error = 0;
    if (fd < 0)
        return fd;
    _Alignas(struct dirent64) char entries[4096];
    for (long size; !error && (size = SYSTEM(getdents64, fd, entries, sizeof entries)) > 0;) {
        for (long at = 0; !error && at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            error = inspect_entry(directory, entry->d_name, contents, claim);
            at += entry->d_reclen;
        }
    }
    SYSTEM(close, fd);
    return error;
}

static int make_directories(char *path) {
    long error = SYSTEM(mkdirat, AT_FDCWD, path, 0777);
    char *slash = strrchr(path, '/');
    if (error == -ENOENT && slash && slash > path) {
        *slash = 0;
        error = make_directories(path);
        *slash = '/';
        if (!error)
            error = SYSTEM(mkdirat, AT_FDCWD, path, 0777);
    }
    return error == -EEXIST ? 0 : (int)error;
}

static int move_aside(const char *directory, struct claim *claim) {
    struct stat status;
    unsigned number = 0;
    do
        snprintf(claim->moved_to, sizeof claim->moved_to, "%s.%u", directory, ++number);
    while (SYSTEM(newfstatat, AT_FDCWD, claim->moved_to, &status, AT_SYMLINK_NOFOLLOW) == 0);
    long error = SYSTEM(renameat, AT_FDCWD, directory, AT_FDCWD, claim->moved_to);
    claim->cannot_move = error;
    return error ? (int)error : TRY_AGAIN;
}

static int join(const struct job *job, int local_rank, struct claim *claim) {
    int error = ledger_open(job, &claim->ledger);
    if (error == -ENOENT)
        error = ledger_create(job, &claim->ledger);
    if (error || local_rank < 0 || local_rank >= LITL_LEDGER_RANKS)
        return error;
    uint32_t *word = &claim->ledger->joined_ranks[local_rank / 32], bit = 1U << local_rank % 32;
    if (*word & bit) {
        ledger_close(claim->ledger);
        return NOT_OURS;
    }
    *word |= bit;
    return 0;
}

// `marker` is the directory's job file, locked.
static int decide(int marker, const struct job *job, int local_rank, bool may_take,
                  struct claim *claim) {
    char ours[MARKER_SIZE + 1], found[MARKER_SIZE] = {0};
    snprintf(ours, sizeof ours, "%016" PRIx64 "\n", job->id);
    bool unmarked = SYSTEM(read, marker, found, sizeof found) <= 0;
    int result = memcmp(found, ours, MARKER_SIZE) == 0 ? join(job, local_rank, claim) : NOT_OURS;
    if (result != NOT_OURS || !may_take)
        return result;

    struct contents contents = {0};
    if ((result = inspect(job->directory, &contents, claim)))
        return result;
    if (contents.in_use)
        return NOT_OURS;
    if (!unmarked || contents.has_files)
        return move_aside(job->directory, claim);
    claim->first = true;
    result = system_write(marker, ours, MARKER_SIZE, 0);
    return result ? result : join(job, local_rank, claim);
}

static int open_marker(struct job *job, const char *path, bool may_take, struct claim *claim) {
    int fd = system_open(path, O_RDWR | O_NOFOLLOW);
    if (fd != -ENOENT || !may_take)
        return fd;
    struct contents contents = {0};
    int error = make_directories(job->directory);
    if (!error)
        error = inspect(job->directory, &contents, claim);
    return error ? error : system_open(path, O_RDWR | O_NOFOLLOW | O_CREAT);
}

static int try_directory(struct job *job, int local_rank, bool may_take, struct claim *claim) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" LITL_JOB_FILE, job->directory);
    int result = TRY_AGAIN;
    // Another rank may move the directory at any moment before we hold the lock.
    for (int tries = 0; result == TRY_AGAIN && tries < MAX_TRIES; tries++) {
        int marker = open_marker(job, path, may_take, claim);
        if (marker < 0 && (marker != -ENOENT || !may_take || tries > 100))
            return marker;
        if (marker < 0)
            continue;
        struct stat held, named;
        SYSTEM(flock, marker, LOCK_EX);
        if (system_stat(marker, "", &held) == 0 && system_stat(AT_FDCWD, path, &named) == 0 &&
            held.st_ino == named.st_ino)
            result = decide(marker, job, local_rank, may_take, claim);
        SYSTEM(close, marker);
    }
    return result == TRY_AGAIN ? -EBUSY : result;
}

// Goes through DIR, DIR-2, DIR-3 and so on.
static int try_names(struct job *job, int local_rank, bool may_take, struct claim *claim) {
    size_t stem = strlen(job->directory);
    if (stem + sizeof "-10000" > sizeof job->directory)
        return -ENAMETOOLONG;
    int result = NOT_OURS;
    for (unsigned number = 1; result == NOT_OURS && number < MAX_TRIES; number++) {
        job->directory[stem] = 0;
        if ((claim->displaced = number > 1))
            snprintf(job->directory + stem, sizeof job->directory - stem, "-%u", number);
        result = try_directory(job, local_rank, may_take, claim);
        if (result == -ENOENT && !may_take && number == 1)
            result = NOT_OURS;
    }
    return result == NOT_OURS ? -EBUSY : result;
}

int claim_join(struct job *job, int local_rank, struct claim *claim) {
    claim->first = claim->cannot_move = false;
    claim->moved_to[0] = claim->foreign[0] = 0;
    size_t stem = strlen(job->directory);
    int error = try_names(job, local_rank, false, claim);
    if (error)
        job->directory[stem] = 0;
    return error;
}

int claim_directory(struct job *job, int local_rank, struct claim *claim) {
    // The first rank may have had to take another name than the one that is free by now.
    return claim_join(job, local_rank, claim) ? try_names(job, local_rank, true, claim) : 0;
}
