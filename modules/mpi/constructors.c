// The calls that make, name and free communicators within one world, or connect it to another.
#include "modules/mpi/communicators.h"

// `comm` is the parent and `made` the result.
#define CONSTRUCTOR(name, meaning, kind, key, parameters, arguments)                           \
    HOOK(name, UNPACK parameters) {                                                            \
        struct hairline_call call = CALL(name);                                                \
        struct origin origin =                                                                 \
            enter_creation(&call, meaning, (struct origin){LITL_ORIGIN_##kind, comm, key, 0}); \
        return leave(&call, created(&call, REAL(name) arguments, made, origin));               \
    }
#define DERIVED(name, kind, parameters, arguments) \
    CONSTRUCTOR(name, LITL_COLLECTIVE, kind, 0,    \
                (MPI_Comm comm, UNPACK parameters MPI_Comm * made), (comm, UNPACK arguments made))

DERIVED(MPI_Comm_dup, COPY, (), ())
DERIVED(MPI_Comm_dup_with_info, COPY, (MPI_Info info, ), (info, ))
DERIVED(MPI_Comm_create, SUBSET, (MPI_Group group, ), (group, ))
DERIVED(MPI_Comm_split, SUBSET, (int color, int key, ), (color, key, ))
DERIVED(MPI_Comm_split_type, SUBSET, (int type, int key, MPI_Info info, ), (type, key, info, ))
DERIVED(MPI_Intercomm_merge, SUBSET, (int high, ), (high, ))
DERIVED(MPIX_Comm_shrink, SUBSET, (), ())
DERIVED(MPI_Cart_sub, SUBSET, (const int kept[], ), (kept, ))
DERIVED(MPI_Cart_create, SUBSET, (int count, const int sizes[], const int periods[], int reorder, ),
        (count, sizes, periods, reorder, ))
DERIVED(MPI_Graph_create, SUBSET, (int count, const int index[], const int edges[], int reorder, ),
        (count, index, edges, reorder, ))
DERIVED(MPI_Dist_graph_create, SUBSET,
        (int count, const int sources[], const int degrees[], const int targets[],
         const int weights[], MPI_Info info, int reorder, ),
        (count, sources, degrees, targets, weights, info, reorder, ))
DERIVED(MPI_Dist_graph_create_adjacent, SUBSET,
        (int in, const int sources[], const int in_weights[], int out, const int targets[],
         const int out_weights[], MPI_Info info, int reorder, ),
        (in, sources, in_weights, out, targets, out_weights, info, reorder, ))

// Only the group's members call it, and the tag keeps concurrent calls apart.
CONSTRUCTOR(MPI_Comm_create_group, LITL_PLAIN, SUBSET, (uint64_t)tag + 1,
            (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made), (comm, group, tag, made))

// The tag counts at the leaders only, so it is no key.
CONSTRUCTOR(MPI_Intercomm_create, LITL_COLLECTIVE, BRIDGE, 0,
            (MPI_Comm comm, int leader, MPI_Comm peers, int remote_leader, int tag, MPI_Comm *made),
            (comm, leader, peers, remote_leader, tag, made))

// Likewise the port, at the roots.
#define CONNECTION(name)                                                                    \
    CONSTRUCTOR(name, LITL_COLLECTIVE, BRIDGE, 1,                                           \
                (const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *made), \
                (port, info, root, comm, made))
CONNECTION(MPI_Comm_accept)
CONNECTION(MPI_Comm_connect)

#define IMMEDIATE_COPY(name, parameters, arguments)                                           \
    HOOK(name, MPI_Comm comm, UNPACK parameters MPI_Comm *made, MPI_Request *request) {       \
        struct hairline_call call = CALL(name);                                               \
        struct origin origin = enter_creation(&call, LITL_ICOLLECTIVE,                        \
                                              (struct origin){LITL_ORIGIN_COPY, comm, 0, 0}); \
        int result = REAL(name)(comm, UNPACK arguments made, request);                        \
        return LEAVE_STARTED(&call, created(&call, result, made, origin), request);           \
    }
IMMEDIATE_COPY(MPI_Comm_idup, (), ())
IMMEDIATE_COPY(MPI_Comm_idup_with_info, (MPI_Info info, ), (info, ))

#define WITHOUT_PARENT(name, kind, parent, key, parameters, arguments)                         \
    HOOK(name, UNPACK parameters, MPI_Comm *made) {                                            \
        struct hairline_call call = CALL(name);                                                \
        struct origin origin = enter_creation(                                                 \
            &call, LITL_PLAIN, (struct origin){LITL_ORIGIN_##kind, parent, key, 0});           \
        return leave(&call, created(&call, REAL(name)(UNPACK arguments, made), made, origin)); \
    }
WITHOUT_PARENT(MPI_Comm_join, BRIDGE, MPI_COMM_SELF, 2, (int socket), (socket))
WITHOUT_PARENT(MPI_Comm_create_from_group, GROUPS, 0, hash_text(0, tag),
               (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler),
               (group, tag, info, handler))
WITHOUT_PARENT(MPI_Intercomm_create_from_groups, GROUPS, 0, hash_text(0, tag),
               (MPI_Group local, int leader, MPI_Group remote, int remote_leader, const char *tag,
                MPI_Info info, MPI_Errhandler handler),
               (local, leader, remote, remote_leader, tag, info, handler))

#define DESTRUCTOR(name)                                                                \
    HOOK(name, MPI_Comm *comm) {                                                        \
        struct hairline_call call = CALL(name);                                         \
        ENTER(&call, LITL_COLLECTIVE, comm ? HANDLE(*comm) : 0, LITL_FREE_COMMUNICATOR, \
              (uint64_t)LITL_NOBODY);                                                   \
        return leave(&call, REAL(name)(comm));                                          \
    }
DESTRUCTOR(MPI_Comm_free)
DESTRUCTOR(MPI_Comm_disconnect)

HOOK(MPI_Comm_set_name, MPI_Comm comm, const char *name) {
    struct hairline_call call = CALL(MPI_Comm_set_name);
    ENTER(&call, LITL_PLAIN);
    int result = leave(&call, REAL(MPI_Comm_set_name)(comm, name));
    if (call.stream && result == MPI_SUCCESS)
        HAIRLINE_DEFINE(LITL_DEFINE_COMMUNICATOR_NAME, name, hairline_now(), HANDLE(comm));
    return result;
}
