// The recorder's system calls. They go straight to the kernel, so they are no cancellation points
// and no other preloaded library sees them. They return minus the error and leave errno alone.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>

long system_call6(long number, long a, long b, long c, long d, long e, long f);
#define SYSTEM_PAD(name, a, b, c, d, e, f, ...) \
    system_call6(name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define SYSTEM(name, ...) SYSTEM_PAD(SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0)

int system_open(const char *path, int flags);
// With a descriptor and the path "", or with AT_FDCWD and a path.
int system_stat(int fd, const char *path, struct stat *status);
int system_truncate(int fd, uint64_t size);

// Writes all the bytes, at the descriptor's position where `offset` is negative. Signals must be
// blocked: those that a refused write raises are taken back.
int system_write(int fd, const void *bytes, size_t size, int64_t offset);

// Reads the start of a small file as a text, which is empty on failure.
void system_read_text(const char *path, char *text, size_t size);

// Both return NULL on failure. The second maps zeros, which a forked child may find wiped.
void *system_map_file(int fd, size_t size, uint64_t offset);
void *system_map_memory(size_t size, bool wiped_on_fork);
// Replaces a mapping by private zeros.
void system_detach(void *address, size_t size);

// Returns the mask to put back.
uint64_t system_block_signals(void);
void system_restore_signals(uint64_t mask);

// As strerror, without its locks and translations.
const char *system_error_text(int error);
