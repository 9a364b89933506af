// What the hooks share. A hook stands in for one function of functions.def:
//
//     HOOK(MPI_Barrier, MPI_Comm comm) {
//         struct hairline_call call = CALL(MPI_Barrier);
//         ENTER(&call, meaning, fields...);
//         return leave(&call, REAL(MPI_Barrier)(comm));
//     }
//
// Where the call is not to be recorded, each step does nothing and evaluates no field.
#pragma once

#include "core/record.h"
#include "modules/mpi/abi.h"

enum {
#define FUNCTION(name, ...) INDEX_##name,
#define QUERY FUNCTION
#define CALLS_BACK FUNCTION
#include "modules/mpi/functions.def"
#undef FUNCTION
    FUNCTION_COUNT
};

// Each function and its large-count form.
extern HIDDEN struct hairline_function mpi_functions[FUNCTION_COUNT][2];

// Set while a Fortran binding runs. The C function that it calls is recorded with its caller's
// site, and whatever else it calls is its own business.
struct binding {
    uintptr_t frame, site;
    const struct hairline_function *forms; // NULL once that call has come
};
extern HIDDEN __thread struct binding mpi_binding __attribute__((tls_model("initial-exec")));

// Whether the library may be asked questions, which it answers with an abort outside its life.
extern HIDDEN bool mpi_is_usable;

// A question about any other handle would go to an error handler, which may end the job.
#define MAY_ASK_ABOUT(handle, null) \
    (mpi_is_usable && (handle) != (null) && ABI_HAS_KIND(handle, null))

// large_counts.c compiles the hooks that take counts a second time.
#ifdef LARGE_COUNTS
#define FORM(name) name##_c
enum { FORM_INDEX = 1 };
typedef MPI_Count count_t;
typedef MPI_Aint displacement_t;
#else
#define FORM(name) name
enum { FORM_INDEX = 0 };
typedef int count_t;
typedef int displacement_t;
#endif

#define PARAMETER_COUNT(...) PICK_COUNT(__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )
#define PICK_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, count, ...) count
// Declaring the real function makes the compiler check the hook against mpi.h.
#define HOOK(name, ...)                                                            \
    const unsigned char FORM(parameters_of_##name) = PARAMETER_COUNT(__VA_ARGS__); \
    int FORM(P##name)(__VA_ARGS__);                                                \
    int FORM(hook_##name)(__VA_ARGS__)
#define REAL(name) ((typeof(FORM(P##name)) *)mpi_functions[INDEX_##name][FORM_INDEX].real)
#define ASK(name) ((typeof(P##name) *)mpi_functions[INDEX_##name][0].real)
#define CALL(name) \
    admitted(HAIRLINE_CALL(&mpi_functions[INDEX_##name][FORM_INDEX]), mpi_functions[INDEX_##name])
#define UNPACK(...) __VA_ARGS__

HAIRLINE_INLINE struct hairline_call admitted(struct hairline_call call,
                                              const struct hairline_function *forms) {
    if (mpi_binding.frame > call.frame) {
        if (mpi_binding.forms != forms)
            return call;
        mpi_binding.forms = NULL;
        call.site = mpi_binding.site;
        call.frame = mpi_binding.frame;
    }
    hairline_admit(&call);
    return call;
}

#define IF_RECORDED(call, step) (__builtin_expect((call)->stream != NULL, 1) ? step : (void)0)
#define ENTER(call, ...) IF_RECORDED(call, HAIRLINE_ENTER(call, __VA_ARGS__))
#define LEAVE(call, ...) IF_RECORDED(call, HAIRLINE_LEAVE(call, __VA_ARGS__))
// More about the call's entry, at the same time.
#define ALSO(call, ...) IF_RECORDED(call, HAIRLINE_POINT(call, hairline_latest(call), __VA_ARGS__))

// What was received only shows in a status, so there must be one.
#define STATUS_OR_OURS(status) ((status) == MPI_STATUS_IGNORE ? &(MPI_Status){0} : (status))

// These return the real call's result.
HAIRLINE_INLINE int leave(const struct hairline_call *call, int result) {
    LEAVE(call, result == MPI_SUCCESS ? LITL_PLAIN : LITL_FAILED);
    return result;
}

#define LEAVE_WITH(call, real, ...)                      \
    ({                                                   \
        int outcome = real;                              \
        if (__builtin_expect(outcome == MPI_SUCCESS, 1)) \
            LEAVE(call, __VA_ARGS__);                    \
        else                                             \
            LEAVE(call, LITL_FAILED);                    \
        outcome;                                         \
    })
#define LEAVE_STARTED(call, real, request) LEAVE_WITH(call, real, LITL_REQUEST, HANDLE(*(request)))

// A poll that found nothing joins the run of such polls.
#define POLL(call) IF_RECORDED(call, hairline_poll_enter(call))
HAIRLINE_INLINE int leave_poll(const struct hairline_call *call, int result, const int *found) {
    if (result != MPI_SUCCESS || *found)
        return leave(call, result);
    IF_RECORDED(call, hairline_poll_missed(call));
    return result;
}

// Says what a start of the new request will do: `values` is a meaning and its fields.
int leave_persistent(struct hairline_call call, int result, const MPI_Request *request,
                     const uint64_t *values, unsigned count);
#define LEAVE_PERSISTENT(call, real, request, ...)                                      \
    ({                                                                                  \
        int outcome = real;                                                             \
        outcome == MPI_SUCCESS && (call)->stream                                        \
            ? leave_persistent(*(call), outcome, request, HAIRLINE_VALUES(__VA_ARGS__)) \
            : leave(call, outcome);                                                     \
    })
