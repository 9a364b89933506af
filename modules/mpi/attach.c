// Finds the functions of functions.def in the MPI library and its Fortran bindings, and gives each
// its hook or a stub.
#include "core/symbol.h"
#include "modules/mpi/own_locks.h"
#include "modules/mpi/rebind.h"
#include "modules/mpi/stubs.h"

#undef QUERY
#undef CALLS_BACK
#define FUNCTION(name, role) ENTRY(name, role, false, 0)
#define QUERY(name) ENTRY(name, OTHER, true, 0)
#define CALLS_BACK(name, count) ENTRY(name, OTHER, false, count)

#define ENTRY(name, ...)                                                               \
    extern HIDDEN __attribute__((weak)) void hook_##name(void), hook_##name##_c(void); \
    extern HIDDEN __attribute__((weak)) const unsigned char parameters_of_##name;
#include "modules/mpi/functions.def"
#undef ENTRY

static const struct entry {
    const char *names[2];
    void (*hooks[2])(void);
    const unsigned char *parameters; // of the hooks
    enum litl_role role;
    bool is_query;
    unsigned callbacks;
} entries[FUNCTION_COUNT] = {
#define ENTRY(name, role, ...)       \
    {{#name, #name "_c"},            \
     {hook_##name, hook_##name##_c}, \
     &parameters_of_##name,          \
     LITL_ROLE_##role,               \
     __VA_ARGS__},
#include "modules/mpi/functions.def"
#undef ENTRY
};

struct hairline_function mpi_functions[FUNCTION_COUNT][2];

#define DEFINE(variable) void *address_of_##variable;
ABI_VARIABLES(DEFINE)

static void *address_in(const struct link_map *object, const ElfW(Sym) * symbol) {
    return symbol ? (void *)(object->l_addr + symbol->st_value) : NULL;
}

// The executable may hold the copy that everybody uses.
static inline void *variable_address(const char *name) {
    void *address = NULL;
    for (const struct link_map *object = _r_debug.r_map; object && !address;
         object = object->l_next)
        address = address_in(object, hairline_symbol_in(object, name));
    return address;
}

static void *recording_stub(void *real, unsigned index, unsigned form) {
    return stub_make((struct stub){STUB_RECORDS, entries[index].callbacks, real,
                                   &mpi_functions[index][form], mpi_functions[index]});
}

static bool enable(unsigned index, unsigned form) {
    if (entries[index].is_query && !hairline_wants("mpi-queries"))
        return false;
    hairline_enable("mpi", &mpi_functions[index][form]);
    return true;
}

// Bindings and profiling layers call the name with a P. Where both are wrapped, either is seen
// once.
static void wrap_function(const struct link_map *library, unsigned index, unsigned form) {
    const struct entry *entry = &entries[index];
    struct hairline_function *function = &mpi_functions[index][form];
    char shifted[64] = "P";
    memccpy(shifted + 1, entry->names[form], 0, sizeof shifted - 2);
    ElfW(Sym) * symbols[] = {hairline_symbol_in(library, shifted),
                             hairline_symbol_in(library, shifted + 1)};
    void *real = address_in(library, symbols[0] ? symbols[0] : symbols[1]);
    *function =
        (struct hairline_function){function->head, real, entry->names[form], entry->role, true};
    if (!real || !enable(index, form))
        return;
    void *wrapper =
        entry->hooks[form] ? (void *)entry->hooks[form] : recording_stub(real, index, form);
    for (unsigned i = 0; i < 2; i++)
        if (symbols[i])
            rebind_symbol(library, symbols[i], wrapper);
}

static void wrap_c(const struct link_map *library) {
    for (unsigned index = 0; index < FUNCTION_COUNT; index++)
        for (unsigned form = 0; form < 2; form++)
            wrap_function(library, index, form);
}

// Fortran adds one argument for the result, and one for each text, of which these roles have none.
static bool is_brief(const struct entry *entry) {
    return entry->role >= LITL_ROLE_SEND && entry->role <= LITL_ROLE_WAIT &&
           *entry->parameters < STUB_FEW_WORDS;
}

static void wrap_binding(const struct link_map *library, const char *name, unsigned index,
                         unsigned form) {
    ElfW(Sym) *symbol = hairline_symbol_in(library, name);
    const struct hairline_function *function = &mpi_functions[index][form];
    if (!symbol || !(function->head || enable(index, form))) // some exist in Fortran alone
        return;
    void *real = address_in(library, symbol);
    rebind_symbol(
        library, symbol,
        function->real && entries[index].hooks[form]
            ? stub_make((struct stub){is_brief(&entries[index]) ? STUB_BINDS_BRIEFLY : STUB_BINDS,
                                      0, real, function, mpi_functions[index]})
            : recording_stub(real, index, form));
}

static void wrap_fortran(const struct link_map *library) {
    static const char *const endings[] = {"",      "_",       "__",          "_cptr_",
                                          "_f08_", "_f08ts_", "_f08_large_", "_f08ts_large_"};
    for (unsigned index = 0; index < FUNCTION_COUNT; index++) {
        // The timers return no word. Their bindings reach the C functions, where they are counted.
        if (index == INDEX_MPI_Wtime || index == INDEX_MPI_Wtick)
            continue;
        if (!mpi_functions[index][0].real) // and some C functions only beside the bindings
            wrap_function(library, index, 0);
        char lower[96], upper[96];
        size_t length = 0;
        for (char letter; (letter = entries[index].names[0][length]); length++) {
            bool is_letter = (letter | 32) >= 'a' && (letter | 32) <= 'z'; // in any locale
            lower[length] = (char)(is_letter ? letter | 32 : letter);
            upper[length] = (char)(is_letter ? letter & ~32 : letter);
        }
        upper[length] = 0;
        wrap_binding(library, upper, index, 0);
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
            stpcpy(lower + length, endings[i]);
            wrap_binding(library, lower, index, strstr(endings[i], "large") != NULL);
        }
    }
}

static bool is_wrapped(const struct link_map *object, const char *name) {
    const ElfW(Sym) *symbol = hairline_symbol_in(object, name);
    return symbol && rebind_has_changed(object, symbol);
}

static bool has_our_interface(const struct link_map *library) {
    const char *names = hairline_dynamic_table(library, DT_STRTAB);
    const char *end = strstr(names + hairline_dynamic_value(library, DT_SONAME), ".so.");
    return end && strcmp(end, ABI_SONAME_END) == 0;
}

static bool attach(const struct link_map *library) {
    // There is one set of real functions, so a second copy of the library stays untraced.
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next)
        if (is_wrapped(object, "PMPI_Init"))
            return object == library;
    if (!has_our_interface(library))
        return false;
#define FIND(variable) address_of_##variable = variable_address(#variable);
    ABI_VARIABLES(FIND)
    stubs_forget();
    rebind_forget();
    return rebind_symbols(library, wrap_c);
}

// The library's own bindings have the profiling names, which a layer above them lacks.
static bool is_unwrapped_binding(const struct link_map *object) {
    static const char *const pairs[][2] = {{"mpi_init_", "pmpi_init_"},
                                           {"mpi_init_f08_", "pmpi_init_f08_"},
                                           {"mpi_init_f08_", "pmpir_init_f08_"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (hairline_symbol_in(object, pairs[i][0]) && hairline_symbol_in(object, pairs[i][1]))
            return !is_wrapped(object, pairs[i][0]);
    return false;
}

static void notice(const struct link_map *object) {
    if (is_unwrapped_binding(object) && rebind_symbols(object, wrap_fortran))
        for (const struct link_map *earlier = object->l_prev; earlier; earlier = earlier->l_prev)
            rebind_references(earlier);
    rebind_references(object);
    own_locks_hide(object);
}

HAIRLINE_EXPORT const struct hairline_plugin hairline_plugin = {attach, notice};
