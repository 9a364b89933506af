// What each kind of lock says about itself, read from the fields that glibc's headers declare.
#pragma once

#include "litl/vocabulary.h"

#include <pthread.h>
#include <stdbool.h>

struct lock_state {
    unsigned flags; // enum litl_lock_flags
    bool may_try;   // a failed try changes nothing
    bool is_taken;  // a call now would wait
};

static inline struct lock_state mutex_state(const pthread_mutex_t *mutex) {
    enum { TYPE = 3, ROBUST_OR_PRIORITY = 16 | 32 | 64 };
    int kind = __atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED);
    bool recursive = (kind & TYPE) == PTHREAD_MUTEX_RECURSIVE;
    return (struct lock_state){recursive ? LITL_LOCK_RECURSIVE : 0, !(kind & ROBUST_OR_PRIORITY),
                               __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) != 0};
}

// Whether a mutex that is taken is so by this thread, and has just been taken once more.
static inline bool mutex_is_nested(const pthread_mutex_t *mutex) {
    return mutex_state(mutex).flags & LITL_LOCK_RECURSIVE && mutex->__data.__count > 1;
}

enum { RWLOCK_WRITE_LOCKED = 2, RWLOCK_READER_SHIFT = 3 };

static inline struct lock_state reader_state(const pthread_rwlock_t *lock) {
    unsigned readers = __atomic_load_n(&lock->__data.__readers, __ATOMIC_RELAXED);
    return (struct lock_state){LITL_LOCK_SHARED, true, readers & RWLOCK_WRITE_LOCKED};
}

static inline struct lock_state writer_state(const pthread_rwlock_t *lock) {
    unsigned readers = __atomic_load_n(&lock->__data.__readers, __ATOMIC_RELAXED);
    return (struct lock_state){0, true,
                               readers & RWLOCK_WRITE_LOCKED || readers >> RWLOCK_READER_SHIFT};
}

// It is always tried first, which is all that shows whether it is taken.
static inline struct lock_state spinlock_state(const pthread_spinlock_t *lock) {
    (void)lock;
    return (struct lock_state){0, true, false};
}

#define reader_is_nested(lock) false
#define writer_is_nested(lock) false
#define spinlock_is_nested(lock) false
