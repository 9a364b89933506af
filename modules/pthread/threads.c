// The wrappers that start, end and name threads.
#include "core/symbol.h"
#include "core/system.h"
#include "core/thread.h"
#include "modules/pthread/table.h"

#include <stdarg.h>
#include <sys/prctl.h>

static int create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                  void *argument, struct hairline_stream *expected) {
    if (!expected)
        return REAL(pthread_create)(thread, attributes, routine, argument);
    int result = REAL(pthread_create)(thread, attributes, thread_run, expected);
    if (result)
        thread_never_ran(expected);
    return result;
}

HAIRLINE_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                   void *(*routine)(void *), void *argument) {
    struct hairline_call call = CALL(pthread_create);
    if (!hairline_admit(&call)) {
        bool of_library = call.function->head && hairline_in_library();
        return create(thread, attributes, routine, argument,
                      of_library ? thread_expect(routine, argument, true) : NULL);
    }
    struct hairline_stream *expected = thread_expect(routine, argument, false);
    HAIRLINE_ENTER(&call, LITL_THREAD_CREATE, expected ? expected->identity.thread : 0);
    int result = create(thread, attributes, routine, argument, expected);
    HAIRLINE_LEAVE(&call, result ? LITL_FAILED : LITL_PLAIN);
    return result;
}

HAIRLINE_EXPORT void pthread_exit(void *value) {
    struct hairline_call call = CALL(pthread_exit);
    if (hairline_admit(&call))
        HAIRLINE_INSTANT(&call, hairline_now(), LITL_PLAIN);
    REAL(pthread_exit)(value);
    __builtin_unreachable();
}

HAIRLINE_EXPORT int pthread_setname_np(pthread_t thread, const char *name) {
    struct hairline_call call = CALL(pthread_setname_np);
    if (!hairline_admit(&call))
        return REAL(pthread_setname_np)(thread, name);
    HAIRLINE_ENTER(&call, LITL_PLAIN);
    int result = REAL(pthread_setname_np)(thread, name);
    HAIRLINE_LEAVE(&call, LITL_PLAIN);
    clockid_t clock; // the kernel makes a thread's clock of its tid, and nothing else tells that
    if (result == 0 && pthread_getcpuclockid(thread, &clock) == 0)
        HAIRLINE_DEFINE(LITL_DEFINE_THREAD_NAME, name, ~(clock >> 3), hairline_now());
    return result;
}

// Not recorded as a call: it is wrapped for the name alone.
HAIRLINE_EXPORT int prctl(int option, ...) {
    unsigned long words[4];
    va_list rest;
    va_start(rest, option);
    for (unsigned i = 0; i < 4; i++)
        words[i] = va_arg(rest, unsigned long);
    va_end(rest);
    typeof(prctl) *real = hairline_next_symbol("prctl", false);
    int result = real(option, words[0], words[1], words[2], words[3]);
    char name[16];
    if (option == PR_SET_NAME && result == 0 && pthread_functions[INDEX_pthread_setname_np].head &&
        !hairline_in_library() && SYSTEM(prctl, PR_GET_NAME, name) == 0)
        HAIRLINE_DEFINE(LITL_DEFINE_THREAD_NAME, name, SYSTEM(gettid), hairline_now());
    return result;
}
