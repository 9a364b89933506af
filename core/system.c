#include "core/system.h"

#include "core/arch/arch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

long system_call6(long number, long a, long b, long c, long d, long e, long f) {
    return arch_system_call(number, a, b, c, d, e, f);
}

int system_open(const char *path, int flags) {
    return (int)SYSTEM(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_LARGEFILE, 0644);
}

int system_stat(int fd, const char *path, struct stat *status) {
    return (int)SYSTEM(newfstatat, fd, path, status, AT_EMPTY_PATH);
}

int system_truncate(int fd, uint64_t size) {
    return (int)SYSTEM(ftruncate, fd, size);
}

static void take_back(int signal) {
    uint64_t set = UINT64_C(1) << (signal - 1);
    struct timespec no_time = {0};
    SYSTEM(rt_sigtimedwait, &set, NULL, &no_time, sizeof set);
}

int system_write(int fd, const void *bytes, size_t size, int64_t offset) {
    for (size_t done = 0; done < size;) {
        const char *rest = (const char *)bytes + done;
        long written = offset < 0 ? SYSTEM(write, fd, rest, size - done)
                                  : SYSTEM(pwrite64, fd, rest, size - done, offset + done);
        if (written == -EFBIG || written == -EPIPE)
            take_back(written == -EFBIG ? SIGXFSZ : SIGPIPE);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            return written ? (int)written : -EIO;
    }
    return 0;
}

void system_read_text(const char *path, char *text, size_t size) {
    int fd = system_open(path, O_RDONLY);
    long length = 0;
    if (fd >= 0) {
        length = SYSTEM(read, fd, text, size - 1);
        SYSTEM(close, fd);
    }
    text[length > 0 ? length : 0] = 0;
}

static void *map(void *address, size_t size, int flags, int fd, uint64_t offset) {
    long result = SYSTEM(mmap, address, size, PROT_READ | PROT_WRITE, flags, fd, offset);
    return (unsigned long)result >= (unsigned long)-4095 ? NULL : (void *)result;
}

void *system_map_file(int fd, size_t size, uint64_t offset) {
    return map(NULL, size, MAP_SHARED, fd, offset);
}

void *system_map_memory(size_t size, bool wiped_on_fork) {
    void *memory = map(NULL, size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory && wiped_on_fork)
        SYSTEM(madvise, memory, size, MADV_WIPEONFORK);
    return memory;
}

void system_detach(void *address, size_t size) {
    map(address, size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

uint64_t system_block_signals(void) {
    uint64_t all = UINT64_MAX, before = 0;
    SYSTEM(rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    return before;
}

void system_restore_signals(uint64_t mask) {
    SYSTEM(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

const char *system_error_text(int error) {
#if __GLIBC_PREREQ(2, 32)
    return strerrordesc_np(error);
#else
    return strerror(error);
#endif
}
