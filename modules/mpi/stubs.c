#include "modules/mpi/stubs.h"

#include "core/arch/stubs.h"

// The first ones serve the user's callbacks, which any thread may register.
#define STUB_COUNT 4096
enum { CALLBACK_STUBS = 512 };

#define WORDS(w)                                                                                   \
    w(0), w(1), w(2), w(3), w(4), w(5), w(6), w(7), w(8), w(9), w(10), w(11), w(12), w(13), w(14), \
        w(15)
#define PARAMETER(n) uintptr_t word##n
#define ARGUMENT(n) word##n
typedef uintptr_t any_function(WORDS(PARAMETER));

__thread struct binding mpi_binding;

static struct stub stubs[STUB_COUNT];
static unsigned stubs_used = CALLBACK_STUBS;
ARCH_STUBS(stub_entries, STUB_COUNT, stub_forward);

void *stub_make(struct stub stub) {
    // The spellings of a Fortran name are one function.
    if (stubs[stubs_used - 1].real != stub.real ||
        stubs[stubs_used - 1].function != stub.function) {
        if (stubs_used == STUB_COUNT)
            return NULL;
        stubs[stubs_used++] = stub;
    }
    return (void *)stub_entries[stubs_used - 1];
}

void stubs_forget(void) {
    stubs_used = CALLBACK_STUBS;
}

static uintptr_t as_callback(uintptr_t function) {
    for (unsigned i = 0; function && i < CALLBACK_STUBS; i++) {
        void *found = __sync_val_compare_and_swap(&stubs[i].real, NULL, (void *)function);
        if (!found || found == (void *)function) {
            stubs[i].kind = STUB_CALLS_BACK;
            return (uintptr_t)stub_entries[i];
        }
    }
    return function;
}

HIDDEN uintptr_t stub_forward(WORDS(PARAMETER), double number_as_bits);
__attribute__((used)) uintptr_t stub_forward(WORDS(PARAMETER), double number_as_bits) {
    uint64_t number;
    memcpy(&number, &number_as_bits, sizeof number);
    const struct stub *stub = &stubs[number];
    any_function *real = stub->real;
    struct hairline_call call = HAIRLINE_CALL(stub->function);
    uintptr_t result;
    if (stub->kind == STUB_BINDS) {
        if (mpi_binding.frame > call.frame) // one binding that calls another
            return real(WORDS(ARGUMENT));
        mpi_binding = (struct binding){call.frame, call.site, stub->forms};
        result = real(WORDS(ARGUMENT));
        mpi_binding.frame = 0;
        if (__builtin_expect(mpi_binding.forms != NULL, 0) && hairline_admit(&call)) {
            HAIRLINE_ENTER(&call, LITL_PLAIN); // it had nothing to ask of the C function
            HAIRLINE_LEAVE(&call, LITL_PLAIN);
        }
    } else if (stub->kind == STUB_RECORDS) {
        call = admitted(call, stub->forms);
        if (call.stream && stub->callbacks) {
            word0 = as_callback(word0);
            word1 = stub->callbacks > 1 ? as_callback(word1) : word1;
            word2 = stub->callbacks > 2 ? as_callback(word2) : word2;
        }
        ENTER(&call, LITL_PLAIN);
        result = real(WORDS(ARGUMENT));
        LEAVE(&call, LITL_PLAIN);
    } else {
        struct binding outer = mpi_binding;
        mpi_binding.frame = 0;
        uint64_t begun = hairline_callback_begin();
        result = real(WORDS(ARGUMENT));
        hairline_callback_end(begun);
        mpi_binding = outer;
    }
    return result;
}

// The only two that return no word.
#define TIMER(name)                             \
    double hook_##name(void) {                  \
        struct hairline_call call = CALL(name); \
        ENTER(&call, LITL_PLAIN);               \
        double seconds = REAL(name)();          \
        LEAVE(&call, LITL_PLAIN);               \
        return seconds;                         \
    }
TIMER(MPI_Wtime)
TIMER(MPI_Wtick)
