#include "core/clock.h"

#include "core/symbol.h"

#include <time.h>

bool hairline_uses_counter;

// libc's own, since a preloaded library may fake the time or take a lock for it.
static typeof(clock_gettime) *read_clock;

static uint64_t nanoseconds(clockid_t clock) {
    struct timespec time;
    read_clock(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t hairline_monotonic_ns(void) {
    return nanoseconds(CLOCK_MONOTONIC);
}

void clock_choose(enum litl_clock clock) {
    read_clock = hairline_libc_symbol("clock_gettime");
    hairline_uses_counter = clock == LITL_CLOCK_COUNTER;
}

// The tightest of a few tries, because any one may be interrupted or miss the cache.
struct litl_anchor clock_anchor(void) {
    struct litl_anchor best = {0};
    uint64_t tightest = UINT64_MAX;
    for (int try = 0; try < 3; try++) {
        uint64_t before = hairline_now();
        uint64_t monotonic = nanoseconds(CLOCK_MONOTONIC);
        uint64_t after = hairline_now();
        uint64_t real = nanoseconds(CLOCK_REALTIME);
        uint64_t spread = hairline_now() - before;
        if (spread < tightest) {
            tightest = spread;
            uint64_t ticks = hairline_uses_counter ? before + (after - before) / 2 : monotonic;
            best = (struct litl_anchor){ticks, monotonic, real};
        }
    }
    return best;
}
