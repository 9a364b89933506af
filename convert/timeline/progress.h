// Shows how far a long job has come, when stderr is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *activity; // NULL where nothing is to be shown
    uint64_t done, total;
    int64_t next_us;
    bool is_shown;
};

void progress_start(struct progress *progress, const char *activity, uint64_t total);
void progress_advance(void *progress, uint64_t amount);
void progress_end(struct progress *progress);
