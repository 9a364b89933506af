#include "litl/reader_io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_CACHED = 256 };

// Descriptors are a resource of the process, so all traces share one cache.
static struct litl_image *cached[MAX_CACHED];
static unsigned next_cached;

void *litl_resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) {
        (void)fputs("hairline: out of memory while reading the trace\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *litl_grow(void *array, size_t count, size_t element_size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? litl_resize(array, (count ? 2 * count : 1) * element_size) : array;
}

static void evict(unsigned slot) {
    if (!cached[slot])
        return;
    close(cached[slot]->descriptor);
    cached[slot]->descriptor = -1;
    cached[slot] = NULL;
}

int litl_open_plain(const char *path, struct stat *status) {
    if (stat(path, status) != 0)
        return -1;
    if (!S_ISREG(status->st_mode)) {
        errno = 0;
        return -1;
    }
    int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int descriptor = open(path, flags);
    for (unsigned slot = 0; descriptor < 0 && errno == EMFILE && slot < MAX_CACHED; slot++) {
        evict(slot);
        descriptor = open(path, flags);
    }
    return descriptor;
}

size_t litl_read_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

// Most descriptors are left to whatever is being written.
static unsigned cache_capacity(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur / 8 >= MAX_CACHED)
        return MAX_CACHED;
    return (unsigned)limit.rlim_cur / 8 + 1;
}

int litl_descriptor(struct litl_image *image) {
    if (image->descriptor >= 0)
        return image->descriptor;
    unsigned slot = next_cached++ % cache_capacity();
    evict(slot);
    struct stat status;
    int descriptor = litl_open_plain(image->path, &status);
    if (descriptor < 0)
        return -1;
    if (status.st_dev != image->device || status.st_ino != image->inode) {
        close(descriptor);
        return -1;
    }
    cached[slot] = image;
    return image->descriptor = descriptor;
}

void litl_descriptor_close(struct litl_image *image) {
    for (unsigned slot = 0; image->descriptor >= 0 && slot < MAX_CACHED; slot++)
        if (cached[slot] == image)
            evict(slot);
}
