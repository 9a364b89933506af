#include "random.h"

#define CREATE(name, ...) (expect_collective("create_communicator", 0, 0), CALL(name, __VA_ARGS__))

static void find_world_ranks(MPI_Group group, int count, int *world_ranks) {
    static const int ranks[MAX_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};
    MPI_Group world;
    CALL(MPI_Comm_group, MPI_COMM_WORLD, &world);
    CALL(MPI_Group_translate_ranks, group, count, ranks, world, world_ranks);
    CALL(MPI_Group_free, &world);
    CALL(MPI_Group_free, &group);
}

struct team team_of(MPI_Comm comm) {
    struct team team = {.comm = comm, .is_first = true};
    int is_inter;
    MPI_Group group;
    MPI_Comm_rank(comm, &team.rank);
    MPI_Comm_size(comm, &team.size);
    MPI_Comm_test_inter(comm, &is_inter);
    CALL(MPI_Comm_group, comm, &group);
    find_world_ranks(group, team.partners = team.size, team.world_ranks);
    if (is_inter) {
        int leader = team.world_ranks[0];
        MPI_Comm_remote_size(comm, &team.partners);
        CALL(MPI_Comm_remote_group, comm, &group);
        find_world_ranks(group, team.partners, team.world_ranks);
        team.is_inter = true;
        team.is_first = leader < team.world_ranks[0];
    }
    return team;
}

void free_communicator(MPI_Comm *comm) {
    if (*comm == MPI_COMM_NULL)
        return;
    expect_collective("free_communicator", 0, 0);
    CALL(MPI_Comm_free, comm);
}

static MPI_Comm make_copy(const struct team *parent) {
    MPI_Comm made;
    MPI_Request request = MPI_REQUEST_NULL;
    switch (shared_choice(MPI_VERSION >= 4 ? 4 : 3)) {
    case 0:
        CREATE(MPI_Comm_dup, parent->comm, &made);
        break;
    case 1:
        CREATE(MPI_Comm_dup_with_info, parent->comm, MPI_INFO_NULL, &made);
        break;
#if MPI_VERSION >= 4
    case 3:
        CREATE(MPI_Comm_idup_with_info, parent->comm, MPI_INFO_NULL, &made, &request);
        break;
#endif
    default:
        CREATE(MPI_Comm_idup, parent->comm, &made, &request);
    }
    complete(1, &request);
    return made;
}

static MPI_Comm make_split(const struct team *parent) {
    MPI_Comm made;
    int color = own_choice(8) ? own_choice(3) / 2 : MPI_UNDEFINED;
    if (parent->is_inter)
        color = parent->rank < 2 ? 0 : MPI_UNDEFINED;
    CREATE(MPI_Comm_split, parent->comm, color, own_choice(4), &made);
    return made;
}

static MPI_Comm make_node(const struct team *parent) {
    MPI_Comm made;
    CREATE(MPI_Comm_split_type, parent->comm, MPI_COMM_TYPE_SHARED, own_choice(4), MPI_INFO_NULL,
           &made);
    return made;
}

// Most of the local ranks, turned by some places. In Open MPI 4.1, the other side of an
// intercommunicator would not learn of the turn.
static MPI_Group some_of(const struct team *parent) {
    int turn = parent->is_inter ? 0 : shared_choice(MAX_RANKS);
    int fewer = shared_choice(2) && parent->size > 1 + parent->is_inter;
    int ranks[MAX_RANKS];
    for (int i = 0; i < parent->size; i++)
        ranks[i] = (i + turn) % parent->size;
    MPI_Group all, some;
    CALL(MPI_Comm_group, parent->comm, &all);
    CALL(MPI_Group_incl, all, parent->size - fewer, ranks, &some);
    CALL(MPI_Group_free, &all);
    return some;
}

static MPI_Comm make_subset(const struct team *parent) {
    MPI_Comm made;
    MPI_Group group = some_of(parent);
    CREATE(MPI_Comm_create, parent->comm, group, &made);
    CALL(MPI_Group_free, &group);
    return made;
}

static MPI_Comm make_among_members(const struct team *parent) {
    int topology, rank;
    MPI_Topo_test(parent->comm, &topology);
    if (topology != MPI_UNDEFINED) // Open MPI 4.1 would pass it on
        return make_subset(parent);
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Group group = some_of(parent);
    MPI_Group_rank(group, &rank);
    if (rank != MPI_UNDEFINED)
        CALL(MPI_Comm_create_group, parent->comm, group, 30000 + shared_choice(2), &made);
    CALL(MPI_Group_free, &group);
    return made;
}

// A row whose ends have no neighbour.
MPI_Comm make_grid(const struct team *parent) {
    MPI_Comm made;
    CREATE(MPI_Cart_create, parent->comm, 1, &parent->size, (int[]){0}, 0, &made);
    return made;
}

static MPI_Comm make_grid_row(const struct team *parent) {
    MPI_Comm grid, made = MPI_COMM_NULL;
    int rows = parent->size > 1 ? 2 : 1, sizes[] = {rows, parent->size / rows};
    CREATE(MPI_Cart_create, parent->comm, 2, sizes, (int[]){0, 0}, 1, &grid);
    if (grid != MPI_COMM_NULL)
        CREATE(MPI_Cart_sub, grid, (int[]){0, 1}, &made);
    free_communicator(&grid);
    return made;
}

// A star around rank 0.
MPI_Comm make_graph(const struct team *parent) {
    int rays = parent->size - 1, index[MAX_RANKS], edges[2 * MAX_RANKS] = {0};
    for (int i = 0; i < parent->size; i++) {
        index[i] = rays + i;
        edges[i] = i < rays ? i + 1 : 0;
    }
    MPI_Comm made;
    CREATE(MPI_Graph_create, parent->comm, parent->size, index, edges, 0, &made);
    return made;
}

// Each rank sends to the next.
MPI_Comm make_chain(const struct team *parent) {
    int before = parent->rank - 1, after = parent->rank + 1, targets = after < parent->size;
    int weight = 1;
    MPI_Comm made;
    if (shared_choice(2))
        CREATE(MPI_Dist_graph_create, parent->comm, targets, &parent->rank, &targets, &after,
               &weight, MPI_INFO_NULL, 0, &made);
    else
        CREATE(MPI_Dist_graph_create_adjacent, parent->comm, before >= 0, &before, &weight, targets,
               &after, &weight, MPI_INFO_NULL, 0, &made);
    return made;
}

MPI_Comm make_bridge(const struct team *parent) {
    if (parent->size == 1)
        return MPI_COMM_NULL;
    int border = 1 + shared_choice(parent->size - 1), is_low = parent->rank < border;
    MPI_Comm half, made;
    CREATE(MPI_Comm_split, parent->comm, is_low, parent->rank, &half);
    CREATE(MPI_Intercomm_create, half, 0, parent->comm, is_low ? border : 0, 30000, &made);
    free_communicator(&half);
    return made;
}

static MPI_Comm make_merged(const struct team *parent) {
    MPI_Comm made;
    CREATE(MPI_Intercomm_merge, parent->comm, parent->is_first == shared_choice(2), &made);
    return made;
}

MPI_Comm derive_communicator(const struct team *parent) {
    typedef MPI_Comm constructor(const struct team *);
    static constructor *const of_two_sides[] = {make_copy, make_merged, make_split, make_subset};
    static constructor *const of_one_side[] = {
        make_copy,     make_copy,  make_split, make_node,   make_subset, make_among_members,
        make_grid_row, make_graph, make_chain, make_bridge, make_bridge, make_grid};
    // The libraries hang or crash on a part of an intercommunicator with under two ranks a side.
    int choices = parent->size > 1 && parent->partners > 1 ? LENGTH(of_two_sides) : 2;
    return (parent->is_inter ? of_two_sides[shared_choice(choices)]
                             : of_one_side[shared_choice(LENGTH(of_one_side))])(parent);
}
