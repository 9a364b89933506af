#include "modules/mpi/communicators.h"

#include "modules/mpi/world.h"

#include <errno.h>
#include <stdlib.h>

static uint64_t defined;

uint64_t communicators_defined(void) {
    return __atomic_load_n(&defined, __ATOMIC_RELAXED);
}

struct side side_of(MPI_Comm comm) {
    struct side side = {0};
    int is_inter = 0;
    if (!MAY_ASK_ABOUT(comm, MPI_COMM_NULL))
        return side;
    ASK(MPI_Comm_rank)(comm, &side.rank);
    ASK(MPI_Comm_size)(comm, &side.size);
    ASK(MPI_Comm_test_inter)(comm, &is_inter);
    side.partners = side.size;
    if ((side.is_inter = is_inter))
        ASK(MPI_Comm_remote_size)(comm, &side.partners);
    return side;
}

static struct neighbours neighbours_in_grid(MPI_Comm comm) {
    int dimensions = 0;
    ASK(MPI_Cartdim_get)(comm, &dimensions);
    struct neighbours neighbours = {2 * dimensions, 2 * dimensions, 0};
    for (int i = 0; i < dimensions && i < 32; i++) {
        int below = 0, above = 0;
        ASK(MPI_Cart_shift)(comm, i, 1, &below, &above);
        neighbours.absent |= (uint64_t)((below == MPI_PROC_NULL) | (above == MPI_PROC_NULL) << 1)
                             << 2 * i;
    }
    return neighbours;
}

struct neighbours neighbours_of(MPI_Comm comm) {
    struct side side = side_of(comm);
    int topology = MPI_UNDEFINED, sources = 0, targets = 0, weighted;
    if (side.size)
        ASK(MPI_Topo_test)(comm, &topology);
    if (topology == MPI_CART)
        return neighbours_in_grid(comm);
    if (topology == MPI_DIST_GRAPH)
        ASK(MPI_Dist_graph_neighbors_count)(comm, &sources, &targets, &weighted);
    if (topology == MPI_GRAPH) {
        ASK(MPI_Graph_neighbors_count)(comm, side.rank, &sources);
        targets = sources;
    }
    return (struct neighbours){sources, targets, 0};
}

static MPI_Group group_of(MPI_Comm comm, bool remote) {
    MPI_Group group = 0;
    (remote ? ASK(MPI_Comm_remote_group) : ASK(MPI_Comm_group))(comm, &group);
    return group;
}

// The members of a communicator: the local ones, then the remote ones.
struct members {
    MPI_Comm comm;
    int sizes[2];
    int *ranks; // LITL_NOBODY until found
    int *scratch;
};

// Names those that `reference` has by their rank there, plus `offset`. Frees the group.
static void find_in(const struct members *members, MPI_Group reference, int offset) {
    int *ranks = members->ranks;
    for (int remote = 0; remote < 2 && members->sizes[remote]; ranks += members->sizes[remote++]) {
        int size = members->sizes[remote], *own = members->scratch, *there = own + size;
        for (int i = 0; i < size; i++) {
            own[i] = i;
            there[i] = MPI_UNDEFINED;
        }
        MPI_Group group = group_of(members->comm, remote);
        ASK(MPI_Group_translate_ranks)(group, size, own, reference, there);
        ASK(MPI_Group_free)(&group);
        for (int i = 0; i < size; i++)
            ranks[i] = there[i] == MPI_UNDEFINED ? ranks[i] : there[i] + offset;
    }
    ASK(MPI_Group_free)(&reference);
}

// By their place in `parent`, or else in the world. The caller frees `ranks`, which may be NULL.
static struct members members_of(MPI_Comm comm, struct side side, MPI_Comm parent) {
    struct members members = {comm, {side.size, side.is_inter ? side.partners : 0}, NULL, NULL};
    size_t count = (size_t)members.sizes[0] + (size_t)members.sizes[1];
    if (!(members.ranks = malloc(3 * count * sizeof *members.ranks)))
        return members;
    members.scratch = members.ranks + count;
    for (size_t i = 0; i < count; i++)
        members.ranks[i] = LITL_NOBODY;
    struct side above = side_of(parent);
    MPI_Group reference = above.size ? group_of(parent, false) : world_group();
    if (reference)
        find_in(&members, reference, 0);
    if (above.is_inter)
        find_in(&members, group_of(parent, true), above.size);
    return members;
}

uint64_t communicator_hash(MPI_Comm comm) {
    struct side side = side_of(comm);
    struct members members =
        side.size ? members_of(comm, side, MPI_COMM_NULL) : (struct members){0};
    uint64_t hash = world_key();
    for (int i = 0; members.ranks && i < side.size; i++) {
        if (members.ranks[i] == LITL_NOBODY) { // members of several worlds agree on nothing more
            hash = 0;
            break;
        }
        hash = hash_more(hash, (uint64_t)members.ranks[i]);
    }
    free(members.ranks);
    return hash_more(hash, (uint64_t)side.size);
}

static uint64_t *put_ranges(uint64_t *out, const int *ranks, int size) {
    for (int first = 0, end; first < size; first = end) {
        bool is_known = ranks[first] != LITL_NOBODY;
        int stride = is_known && first + 1 < size ? ranks[first + 1] - ranks[first] : 0;
        for (end = first + 1; end < size && (ranks[end] != LITL_NOBODY) == is_known &&
                              ranks[end] - ranks[end - 1] == stride;)
            end++;
        *out++ = (uint64_t)ranks[first];
        *out++ = (uint64_t)(end - first);
        *out++ = (uint64_t)stride;
    }
    return out;
}

static bool knows_all(const int *ranks, int size) {
    while (size > 0 && ranks[size - 1] != LITL_NOBODY)
        size--;
    return size == 0;
}

static void define(MPI_Comm comm, struct origin origin, const struct members *members) {
    const int *sizes = members->sizes;
    size_t most_ranges = members->ranks ? (size_t)sizes[0] + (size_t)sizes[1] : 0;
    uint64_t *numbers = malloc((LITL_COMMUNICATOR_RANGES + 3 * most_ranges) * sizeof *numbers);
    if (!numbers)
        return;
    uint64_t *end = numbers + LITL_COMMUNICATOR_RANGES;
    if (origin.kind == LITL_ORIGIN_BRIDGE && members->ranks &&
        !knows_all(members->ranks + sizes[0], sizes[1]))
        origin.kind = LITL_ORIGIN_LINK;
    if (members->ranks && origin.kind != LITL_ORIGIN_LINK) {
        if (origin.kind != LITL_ORIGIN_BRIDGE)
            end = put_ranges(end, members->ranks, sizes[0]);
        end = put_ranges(end, members->ranks + sizes[0], sizes[1]);
    }
    numbers[LITL_COMMUNICATOR_TIME] = hairline_now();
    numbers[LITL_COMMUNICATOR_HANDLE] = HANDLE(comm);
    numbers[LITL_COMMUNICATOR_ENTERED] = origin.entered;
    numbers[LITL_COMMUNICATOR_ORIGIN] = origin.kind;
    numbers[LITL_COMMUNICATOR_PARENT] = HANDLE(origin.parent);
    numbers[LITL_COMMUNICATOR_KEY] = origin.key;
    numbers[LITL_COMMUNICATOR_LOCAL_SIZE] = (uint64_t)sizes[0];
    numbers[LITL_COMMUNICATOR_REMOTE_SIZE] = (uint64_t)sizes[1];
    hairline_define(
        &(struct litl_definition){LITL_DEFINE_COMMUNICATOR, (size_t)(end - numbers), numbers, {0}});
    __atomic_fetch_add(&defined, 1, __ATOMIC_RELAXED);
    free(numbers);
}

void communicator_define(MPI_Comm comm, struct origin origin) {
    if (comm == MPI_COMM_NULL)
        return;
    int saved = errno;
    // A copy may not be asked anything before its request is complete.
    struct side side = side_of(origin.kind == LITL_ORIGIN_COPY ? origin.parent : comm);
    struct members members = {comm, {side.size, side.is_inter ? side.partners : 0}, NULL, NULL};
    if (origin.kind == LITL_ORIGIN_SUBSET)
        members = members_of(comm, side, origin.parent);
    else if (origin.kind == LITL_ORIGIN_GROUPS || origin.kind == LITL_ORIGIN_BRIDGE)
        members = members_of(comm, side, MPI_COMM_NULL);
    define(comm, origin, &members);
    free(members.ranks);
    errno = saved;
}
