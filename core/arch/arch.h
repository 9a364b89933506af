// What differs between processors: the cycle counter, and what a call leaves on the stack.
#pragma once

#include <stdint.h>

#if defined(__x86_64__)

// The name under which the kernel trusts the counter.
#define ARCH_CLOCK_SOURCE "tsc"
// From the caller's stack pointer down to the return address; 0 where that is not fixed.
enum { ARCH_RETURN_SLOT = 8 };
// The code that a signal handler returns to: it calls rt_sigreturn.
#define ARCH_SIGNAL_RETURN "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"

// The two lowest bits are noise, and without them most gaps between records fit one byte.
static inline uint64_t arch_counter(void) {
    return __builtin_ia32_rdtsc() >> 2;
}

#elif defined(__aarch64__)

#define ARCH_CLOCK_SOURCE "arch_sys_counter"
enum { ARCH_RETURN_SLOT = 0 };
#define ARCH_SIGNAL_RETURN "\x68\x11\x80\xd2\x01\0\0\xd4"

static inline uint64_t arch_counter(void) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

#else
#error "Hairline records on x86-64 and AArch64"
#endif
