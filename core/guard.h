// The one lock of the recorder's slow paths. Its holder has every signal blocked, so it can be
// neither interrupted nor cancelled, and it waits for nothing that the program could hold.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct guard {
    uint64_t signal_mask;
    int saved_errno;
    bool nested;
};

struct guard guard_enter(void);
void guard_leave(struct guard guard);
