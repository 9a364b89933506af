// Makes a wrapper of each line of functions.def.
#include "core/symbol.h"
#include "modules/pthread/locks.h"
#include "modules/pthread/parameters.h"
#include "modules/pthread/table.h"

#include <errno.h>

HAIRLINE_INLINE void leave_lock(const struct hairline_call *call, uintptr_t lock, unsigned flags,
                                int result) {
    if (result == 0 || result == EOWNERDEAD)
        HAIRLINE_LEAVE(call, LITL_LOCK_ACQUIRE, lock, flags);
    else if (result == EBUSY || result == ETIMEDOUT)
        HAIRLINE_LEAVE(call, LITL_LOCK_BUSY, lock);
    else
        HAIRLINE_LEAVE(call, LITL_FAILED);
}

// Each kind of wrapper is the statements around `real`, the call of the real function.
#define WRAPPER(symbol, name, function, body, ...)        \
    HAIRLINE_EXPORT int symbol(PARAMETERS(__VA_ARGS__)) { \
        struct hairline_call call = CALL(name);           \
        if (!hairline_admit(&call))                       \
            return function ARGUMENTS(__VA_ARGS__);       \
        int result;                                       \
        body;                                             \
        return result;                                    \
    }
#define SIMPLE(symbol, name, function, entry, ...)        \
    WRAPPER(symbol, name, function, ({                    \
                entry;                                    \
                result = function ARGUMENTS(__VA_ARGS__); \
                HAIRLINE_LEAVE(&call, LITL_PLAIN);        \
            }),                                           \
            __VA_ARGS__)

#define CUSTOM(...)

#define PLAIN(symbol, name, function, ...) \
    SIMPLE(symbol, name, function, HAIRLINE_ENTER(&call, LITL_PLAIN), __VA_ARGS__)

#define ON_OBJECT(symbol, name, function, ...) \
    SIMPLE(symbol, name, function, HAIRLINE_ENTER(&call, LITL_OBJECT, (uintptr_t)a1), __VA_ARGS__)

#define CONDITION_WAIT(symbol, name, function, ...) \
    SIMPLE(symbol, name, function,                  \
           HAIRLINE_ENTER(&call, LITL_CONDITION_WAIT, (uintptr_t)a1, (uintptr_t)a2), __VA_ARGS__)

#define JOIN(symbol, name, function, ...)                          \
    WRAPPER(symbol, name, function, ({                             \
                HAIRLINE_ENTER(&call, LITL_THREAD_JOIN, a1);       \
                if ((result = function ARGUMENTS(__VA_ARGS__)))    \
                    HAIRLINE_LEAVE(&call, LITL_PLAIN);             \
                else                                               \
                    HAIRLINE_LEAVE(&call, LITL_THREAD_JOINED, a1); \
            }),                                                    \
            __VA_ARGS__)

#define WAIT_FOR_LOCK(kind, state, is_taken, real)                     \
    bool was_taken = is_taken;                                         \
    HAIRLINE_ENTER(&call, LITL_LOCK_WAIT, (uintptr_t)a1, state.flags); \
    result = real;                                                     \
    if (was_taken && !kind##_is_nested(a1))                            \
        state.flags |= LITL_LOCK_CONTENDED;                            \
    leave_lock(&call, (uintptr_t)a1, state.flags, result)

#define TIMED_LOCK(symbol, name, function, kind, ...)                                             \
    WRAPPER(symbol, name, function, ({                                                            \
                struct lock_state state = kind##_state(a1);                                       \
                WAIT_FOR_LOCK(kind, state, kind##_is_taken(a1), function ARGUMENTS(__VA_ARGS__)); \
            }),                                                                                   \
            __VA_ARGS__)

// A lock that is free needs one timestamp, and trying shows that it is.
#define LOCK(symbol, name, function, kind, try, type)                                         \
    WRAPPER(symbol, name, function, ({                                                        \
                struct lock_state state = kind##_state(a1);                                   \
                bool is_taken = true;                                                         \
                if (__builtin_expect(!state.may_try, 0) ||                                    \
                    __builtin_expect(!pthread_may_try_first, 0)) {                            \
                    is_taken = kind##_is_taken(a1);                                           \
                } else if (__builtin_expect(REAL(try)(a1) == 0, 1)) {                         \
                    HAIRLINE_INSTANT(&call, hairline_now(), LITL_LOCK_ACQUIRE, (uintptr_t)a1, \
                                     state.flags);                                            \
                    return 0;                                                                 \
                }                                                                             \
                WAIT_FOR_LOCK(kind, state, is_taken, function(a1));                           \
            }),                                                                               \
            type)

#define TRY(symbol, name, function, kind, type)                  \
    WRAPPER(symbol, name, function, ({                           \
                unsigned flags = kind##_state(a1).flags;         \
                HAIRLINE_ENTER(&call, LITL_PLAIN);               \
                result = function(a1);                           \
                leave_lock(&call, (uintptr_t)a1, flags, result); \
            }),                                                  \
            type)

// Stamped before the next owner can be, and written after it has been let in.
#define UNLOCK(symbol, name, function, type)                                          \
    WRAPPER(symbol, name, function, ({                                                \
                uint64_t ticks = hairline_now();                                      \
                if (__builtin_expect((result = function(a1)) == 0, 1))                \
                    HAIRLINE_INSTANT(&call, ticks, LITL_LOCK_RELEASE, (uintptr_t)a1); \
                else                                                                  \
                    HAIRLINE_INSTANT(&call, ticks, LITL_FAILED);                      \
            }),                                                                       \
            type)

#ifdef __x86_64__
#define TWO_VERSIONS(symbol, name, function, kind, ...)             \
    __asm__(".symver present_" #name ", " #name "@@GLIBC_2.3.2");   \
    __asm__(".symver superseded_" #name ", " #name "@GLIBC_2.2.5"); \
    kind(present_##name, name, function, __VA_ARGS__) kind(         \
        superseded_##name, name, ((typeof(name) *)hairline_next_symbol(#name, true)), __VA_ARGS__)
#else
#define TWO_VERSIONS(symbol, name, function, kind, ...) kind(symbol, name, function, __VA_ARGS__)
#endif

#define FUNCTION(name, role, kind, ...) kind(name, name, REAL(name), __VA_ARGS__)
#include "modules/pthread/functions.def"
