// What each kind of lock says about itself, read from the fields that glibc's headers declare.
#pragma once

#include "litl/vocabulary.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdbool.h>

struct lock_state {
    unsigned flags; // enum litl_lock_flags
    bool may_try;   // a failed try changes nothing
};

enum { MUTEX_TYPE = 3, MUTEX_ROBUST = 16, MUTEX_INHERITS = 32, MUTEX_PROTECTS = 64 };

// Whether a call now would wait. The word may also hold a priority ceiling, or the mark of an owner
// that has died.
static inline bool mutex_is_taken(const pthread_mutex_t *mutex) {
    enum { BELOW_CEILING = (1 << 19) - 1 };
    int kind = __atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED);
    return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) &
           (kind & MUTEX_PROTECTS ? BELOW_CEILING : FUTEX_TID_MASK);
}

static inline struct lock_state mutex_state(const pthread_mutex_t *mutex) {
    int kind = __atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED);
    bool recursive = (kind & MUTEX_TYPE) == PTHREAD_MUTEX_RECURSIVE;
    return (struct lock_state){recursive ? LITL_LOCK_RECURSIVE : 0,
                               !(kind & (MUTEX_ROBUST | MUTEX_INHERITS | MUTEX_PROTECTS))};
}

// Whether a mutex that is taken is so by this thread, and has just been taken once more.
static inline bool mutex_is_nested(const pthread_mutex_t *mutex) {
    return mutex_state(mutex).flags & LITL_LOCK_RECURSIVE && mutex->__data.__count > 1;
}

enum { RWLOCK_WRITE_LOCKED = 2, RWLOCK_READER_SHIFT = 3 };

static inline bool reader_is_taken(const pthread_rwlock_t *lock) {
    return __atomic_load_n(&lock->__data.__readers, __ATOMIC_RELAXED) & RWLOCK_WRITE_LOCKED;
}

static inline bool writer_is_taken(const pthread_rwlock_t *lock) {
    return reader_is_taken(lock) ||
           __atomic_load_n(&lock->__data.__readers, __ATOMIC_RELAXED) >> RWLOCK_READER_SHIFT;
}

// Only a try shows whether a spinlock is taken.
#define spinlock_is_taken(lock) false

#define reader_state(lock) ((struct lock_state){LITL_LOCK_SHARED, true})
#define writer_state(lock) ((struct lock_state){0, true})
#define spinlock_state(lock) ((struct lock_state){0, true})

#define reader_is_nested(lock) false
#define writer_is_nested(lock) false
#define spinlock_is_nested(lock) false
