#include "convert/formats/scratch.h"

#include "convert/formats/worker.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int scratch_open(const char *draft) {
    g_autofree char *path = g_strconcat(draft, ".XXXXXX", NULL);
    int scratch = g_mkstemp(path);
    if (scratch < 0)
        worker_give_up(g_strerror(errno));
    unlink(path);
    return scratch;
}

void scratch_write(int scratch, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(scratch, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            worker_give_up(g_strerror(errno));
        done += (size_t)count;
    }
}

void scratch_read(int scratch, uint64_t offset, void *bytes, size_t size) {
    ssize_t count = pread(scratch, bytes, size, (off_t)offset);
    if (count < 0)
        worker_give_up(g_strerror(errno));
    memset((char *)bytes + count, 0, size - (size_t)count);
}
