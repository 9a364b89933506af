// What differs between processors: the cycle counter, system calls, and what a call leaves on the
// stack.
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

// Safe from signal handlers, but not from other threads.
static inline void arch_increment(uint64_t *word) {
    __asm__("incq %0" : "+m"(*word));
}

static inline long arch_system_call(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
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

static inline void arch_increment(uint64_t *word) {
    __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
}

static inline long arch_system_call(long number, long a, long b, long c, long d, long e, long f) {
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    register long x8 __asm__("x8") = number;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                     : "memory");
    return x0;
}

#else
#error "Hairline records on x86-64 and AArch64"
#endif
