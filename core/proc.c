#include "core/proc.h"

#include "core/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t proc_field(uint64_t pid, enum proc_field field) {
    char path[32] = "/proc/self/stat", line[512];
    if (pid)
        snprintf(path, sizeof path, "/proc/%u/stat", (unsigned)pid);
    system_read_text(path, line, sizeof line);
    const char *next = strrchr(line, ')'); // ends field 2, which may hold anything
    for (unsigned number = 2; next && number < field; number++)
        next = strchr(next + 1, ' ');
    return next ? strtoull(next, NULL, 10) : 0;
}
