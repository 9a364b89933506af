// The items of the `open_calls` table: calls that had not returned when their process ended, or
// have not by now.
#pragma once

#include "convert/timeline/events.h"

struct open_call {
    const struct thread *thread;
    const struct site *site;
    unsigned depth;
    bool innermost;
    uint64_t entered, duration;
    struct awaited awaited;
};
