#include "modules/mpi/world.h"

#include "modules/mpi/communicators.h"

#include <stdlib.h>
#include <unistd.h>

bool mpi_is_usable;

static uint64_t key;
static bool is_initialised;

#if MPI_VERSION >= 4
enum { MAX_SESSIONS = 64 };
static MPI_Session sessions[MAX_SESSIONS]; // 0 in a free slot
#endif

uint64_t world_key(void) {
    return key;
}

MPI_Group world_group(void) {
    MPI_Group group = 0;
    if (is_initialised)
        ASK(MPI_Comm_group)(MPI_COMM_WORLD, &group);
#if MPI_VERSION >= 4
    for (unsigned i = 0; i < MAX_SESSIONS && !group; i++)
        if (sessions[i])
            ASK(MPI_Group_from_session_pset)(sessions[i], "mpi://WORLD", &group);
#endif
    return group;
}

// From the launcher's word, for a job that never gets out of MPI_Init.
static void enter_start(struct hairline_call *call) {
    uint32_t rank, size;
    if (!key && hairline_launch(&key, &rank, &size) && size)
        HAIRLINE_DEFINE(LITL_DEFINE_RANK, NULL, key, rank, size);
    ENTER(call, LITL_PLAIN);
}

static void define_rank(void) {
    static bool is_defined;
    mpi_is_usable = true;
    MPI_Group world = is_defined ? 0 : world_group();
    if (!world)
        return;
    int rank = 0, size = 1;
    ASK(MPI_Group_rank)(world, &rank);
    ASK(MPI_Group_size)(world, &size);
    ASK(MPI_Group_free)(&world);
    if (size == 1) // perhaps on its own, whatever a launcher has left in the environment
        key = hash_more(hash_more(key, (uint64_t)getpid()), hairline_now());
    HAIRLINE_DEFINE(LITL_DEFINE_RANK, NULL, key, (uint64_t)rank, (uint64_t)size);
    is_defined = true;
}

static int leave_start(const struct hairline_call *call, int result) {
    if (result != MPI_SUCCESS)
        return leave(call, result);
    is_initialised = true;
    define_rank();
    communicator_define(MPI_COMM_WORLD,
                        (struct origin){.kind = LITL_ORIGIN_WORLD, .entered = hairline_now()});
    communicator_define(MPI_COMM_SELF,
                        (struct origin){.kind = LITL_ORIGIN_SELF, .entered = hairline_now()});
    MPI_Comm parent = MPI_COMM_NULL;
    ASK(MPI_Comm_get_parent)(&parent);
    const char *link = getenv(WORLD_LINK_VARIABLE);
    communicator_define(parent,
                        (struct origin){LITL_ORIGIN_LINK, MPI_COMM_WORLD,
                                        link ? strtoull(link, NULL, 16) : key, hairline_now()});
    return leave(call, result);
}

HOOK(MPI_Init, int *count, char ***arguments) {
    struct hairline_call call = CALL(MPI_Init);
    enter_start(&call);
    return leave_start(&call, REAL(MPI_Init)(count, arguments));
}

HOOK(MPI_Init_thread, int *count, char ***arguments, int required, int *provided) {
    struct hairline_call call = CALL(MPI_Init_thread);
    enter_start(&call);
    return leave_start(&call, REAL(MPI_Init_thread)(count, arguments, required, provided));
}

static int leave_end(const struct hairline_call *call, int result) {
    mpi_is_usable = is_initialised;
#if MPI_VERSION >= 4
    for (unsigned i = 0; i < MAX_SESSIONS; i++)
        mpi_is_usable |= sessions[i] != 0;
#endif
    return leave(call, result);
}

HOOK(MPI_Finalize, void) {
    struct hairline_call call = CALL(MPI_Finalize);
    ENTER(&call, LITL_PLAIN);
    int result = REAL(MPI_Finalize)();
    is_initialised &= result != MPI_SUCCESS;
    return leave_end(&call, result);
}

#if MPI_VERSION >= 4
static void replace_session(MPI_Session old, MPI_Session new) {
    for (unsigned i = 0; i < MAX_SESSIONS; i++)
        if (__sync_bool_compare_and_swap(&sessions[i], old, new))
            return;
}

HOOK(MPI_Session_init, MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
    struct hairline_call call = CALL(MPI_Session_init);
    enter_start(&call);
    int result = REAL(MPI_Session_init)(info, handler, session);
    if (result == MPI_SUCCESS) {
        replace_session(0, *session);
        define_rank();
    }
    return leave(&call, result);
}

HOOK(MPI_Session_finalize, MPI_Session *session) {
    struct hairline_call call = CALL(MPI_Session_finalize);
    if (session)
        replace_session(*session, 0);
    ENTER(&call, LITL_PLAIN);
    return leave_end(&call, REAL(MPI_Session_finalize)(session));
}
#endif
