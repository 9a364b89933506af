// Locks before libc is set up and after the last destructor. Each place has its own power of ten.
#include "modes.h"

static void after_everything(void *unused) {
    (void)unused;
    lock_times(10000);
}

int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static void before_everything(void) {
    lock_times(1);
    __cxa_atexit(after_everything, NULL, NULL);
}
__attribute__((section(".preinit_array"), used)) static void (*preinit)(void) = before_everything;

__attribute__((constructor(101))) static void construct(void) {
    lock_times(10);
}

__attribute__((destructor(101))) static void destruct(void) {
    lock_times(1000);
}
