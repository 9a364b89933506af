#include "modules/mpi/stubs.h"

#include "core/arch/stubs.h"

// The first ones serve the user's callbacks, which any thread may register.
#define STUB_COUNT 4096
enum { CALLBACK_STUBS = 512 };

// MPI_Rget_accumulate from Fortran, and MPI_T_event_get_info, take the most.
#define WORDS(w) FEW_WORDS(w), w(8), w(9), w(10), w(11), w(12), w(13)
#define FEW_WORDS(w) w(0), w(1), w(2), w(3), w(4), w(5), w(6), w(7)
#define PARAMETER(n) uintptr_t word##n
#define ARGUMENT(n) word##n
typedef uintptr_t any_function(WORDS(PARAMETER));

__thread struct binding mpi_binding;

static struct stub stubs[STUB_COUNT];
static unsigned stubs_used = CALLBACK_STUBS;
ARCH_STUBS(stub_entries, STUB_COUNT, stub_forward);
ARCH_STUBS(brief_entries, STUB_COUNT, stub_bind_briefly);

void *stub_make(struct stub stub) {
    // The spellings of a Fortran name are one function.
    if (stubs[stubs_used - 1].real != stub.real ||
        stubs[stubs_used - 1].function != stub.function) {
        if (stubs_used == STUB_COUNT)
            return NULL;
        stubs[stubs_used++] = stub;
    }
    return (void *)(stub.kind == STUB_BINDS_BRIEFLY ? brief_entries : stub_entries)[stubs_used - 1];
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

HAIRLINE_INLINE const struct stub *stub_numbered(double number_as_bits) {
    uint64_t number;
    memcpy(&number, &number_as_bits, sizeof number);
    return &stubs[number];
}

// The binding had nothing to ask of the C function.
__attribute__((noinline, cold)) static void record_alone(void) {
    struct hairline_call call = {
        .function = mpi_binding.forms, .site = mpi_binding.site, .frame = mpi_binding.frame};
    hairline_admit(&call);
    ENTER(&call, LITL_PLAIN);
    LEAVE(&call, LITL_PLAIN);
}

// Returns false where this binding was called by another.
HAIRLINE_INLINE bool enter_binding(const struct stub *stub, struct hairline_call call) {
    if (__builtin_expect(mpi_binding.frame > call.frame, 0))
        return false;
    mpi_binding.frame = call.frame;
    mpi_binding.site = call.site;
    mpi_binding.forms = stub->forms;
    return true;
}

HAIRLINE_INLINE void leave_binding(void) {
    if (__builtin_expect(mpi_binding.forms != NULL, 0))
        record_alone();
    mpi_binding.frame = 0;
}

__attribute__((used)) HIDDEN void stub_bind_briefly(FEW_WORDS(PARAMETER), double number_as_bits) {
    const struct stub *stub = stub_numbered(number_as_bits);
    void (*real)(FEW_WORDS(PARAMETER)) = stub->real;
    if (!enter_binding(stub, HAIRLINE_CALL(NULL))) {
        real(FEW_WORDS(ARGUMENT));
        return;
    }
    real(FEW_WORDS(ARGUMENT));
    leave_binding();
}

__attribute__((used)) HIDDEN uintptr_t stub_forward(WORDS(PARAMETER), double number_as_bits) {
    const struct stub *stub = stub_numbered(number_as_bits);
    any_function *real = stub->real;
    struct hairline_call call = HAIRLINE_CALL(stub->function);
    uintptr_t result;
    if (stub->kind == STUB_BINDS) {
        bool is_outermost = enter_binding(stub, call);
        result = real(WORDS(ARGUMENT));
        if (is_outermost)
            leave_binding();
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
