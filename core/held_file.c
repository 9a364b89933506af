#include "core/held_file.h"

#include "core/symbol.h"
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

// Kept descriptors lie far above those that open() gives the program next. Where the limit is
// lower than the usual one, the program may need every descriptor, and we keep none.
enum { FIRST_KEPT_FD = 1008, USUAL_FD_LIMIT = 1024 };

struct task {
    struct held_file *file;
    int flags;
    const void *bytes; // NULL for zeros
    size_t size;
    void **mapping;
    int result;
};

// With AT_FDCWD, asks about what the file's path names now.
static bool is_the_file(const struct held_file *file, int fd, struct stat *status) {
    return system_stat(fd, fd == AT_FDCWD ? file->path : "", status) == 0 &&
           status->st_dev == file->device && status->st_ino == file->inode;
}

static int write_zeros(int fd, uint64_t offset, size_t size) {
    static char zeros[32 << 10];
    int error = 0;
    for (size_t done = 0; !error && done < size; done += sizeof zeros)
        error = system_write(fd, zeros, size - done < sizeof zeros ? size - done : sizeof zeros,
                             (int64_t)(offset + done));
    return error;
}

static int extend(int fd, const struct task *task) {
    struct held_file *file = task->file;
    int error = task->bytes ? system_write(fd, task->bytes, task->size, (int64_t)file->size)
                            : write_zeros(fd, file->size, task->size);
    if (!error && task->mapping && !(*task->mapping = system_map_file(fd, task->size, file->size)))
        error = -ENOMEM;
    if (error)
        system_truncate(fd, file->size);
    else
        file->size += task->size;
    return error;
}

static int open_checked(const struct task *task) {
    struct held_file *file = task->file;
    int fd = system_open(file->path, O_RDWR | O_NOFOLLOW | task->flags);
    struct stat status = {0};
    if (fd < 0 || is_the_file(file, fd, &status))
        return fd;
    if (!(task->flags & O_CREAT)) {
        SYSTEM(close, fd);
        return -ENOENT;
    }
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return fd;
}

static int work_in_helper(void *argument) {
    struct task *task = argument;
    SYSTEM(close, 0);
    int fd = open_checked(task);
    task->result = fd < 0 ? fd : extend(fd, task);
    return 0;
}

// With no descriptor left, a child that shares our memory frees one in its own copy of the table.
// It sends no signal when it ends, so the program's wait() never sees it.
static int borrow_descriptor(struct task *task) {
    static _Alignas(16) char stack[16 << 10];
    typeof(clone) *start = hairline_libc_symbol("clone");
    task->result = -EMFILE;
    int child = start(work_in_helper, stack + sizeof stack, CLONE_VM | CLONE_VFORK, task);
    if (child > 0)
        SYSTEM(wait4, child, NULL, __WCLONE);
    return task->result;
}

static int keep(int fd) {
    struct rlimit64 limit = {0};
    SYSTEM(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    if (limit.rlim_cur < USUAL_FD_LIMIT)
        return 0;
    long kept = SYSTEM(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_KEPT_FD);
    return kept > 0 ? (int)kept : 0;
}

static int carry_out(struct task *task) {
    struct held_file *file = task->file;
    struct stat status;
    if (file->fd && is_the_file(file, file->fd, &status))
        return status.st_nlink ? extend(file->fd, task) : -ENOENT;
    file->fd = 0; // the number is the program's by now
    int fd = open_checked(task);
    if (fd < 0)
        return fd == -EMFILE ? borrow_descriptor(task) : fd;
    file->fd = keep(fd);
    if (file->fd)
        SYSTEM(close, fd);
    int error = extend(file->fd ? file->fd : fd, task);
    if (!file->fd)
        SYSTEM(close, fd);
    return error;
}

int held_file_create(struct held_file *file) {
    file->fd = 0;
    file->size = 0;
    return carry_out(&(struct task){.file = file, .flags = O_CREAT | O_EXCL});
}

int held_file_append(struct held_file *file, const void *bytes, size_t size) {
    return carry_out(&(struct task){.file = file, .bytes = bytes, .size = size});
}

int held_file_map_more(struct held_file *file, size_t size, void **mapping) {
    return carry_out(&(struct task){.file = file, .size = size, .mapping = mapping});
}

void held_file_close(struct held_file *file) {
    struct stat status;
    if (file->fd && is_the_file(file, file->fd, &status))
        SYSTEM(close, file->fd);
    file->fd = 0;
}

void held_file_remove(struct held_file *file) {
    struct stat status;
    if (is_the_file(file, AT_FDCWD, &status))
        SYSTEM(unlinkat, AT_FDCWD, file->path, 0);
    held_file_close(file);
}
