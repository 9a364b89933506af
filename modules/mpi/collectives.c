// Collective operations: blocking, non-blocking and persistent. Each records the bytes that this
// rank gives and gets, the same with MPI_IN_PLACE as without. No argument that the standard
// ignores on this rank is looked at.
#include "modules/mpi/communicators.h"
#include "modules/mpi/datatypes.h"

struct volume {
    uint64_t sent, received;
};

static const struct volume no_volume;

// The part of a buffer that goes to or comes from each other rank.
struct blocks {
    const count_t *counts; // NULL where all have `count`
    count_t count;
    const MPI_Datatype *types; // NULL where all have `type`
    MPI_Datatype type;
};
#define EQUAL(count, type) ((struct blocks){NULL, count, NULL, type})
#define VARYING(counts, type) ((struct blocks){counts, 0, NULL, type})
#define TYPED(counts, types) ((struct blocks){counts, 0, types, 0})

HAIRLINE_INLINE uint64_t block(struct blocks blocks, int index) {
    return bytes_of(blocks.counts ? blocks.counts[index] : blocks.count,
                    blocks.types ? blocks.types[index] : blocks.type);
}

// `absent` has a bit for each of the first blocks that has no partner.
static uint64_t some_blocks(struct blocks blocks, int count, uint64_t absent) {
    if (!blocks.counts)
        return count > 0 ? (uint64_t)(count - __builtin_popcountll(absent)) * block(blocks, 0) : 0;
    uint64_t sum = 0;
    for (int i = 0; i < count; i++, absent >>= 1)
        sum += absent & 1 ? 0 : block(blocks, i);
    return sum;
}

static uint64_t all_blocks(struct blocks blocks, int count) {
    return some_blocks(blocks, count, 0);
}

// What the root has of all the others, and what each of those has.
struct rooted {
    uint64_t at_root, at_member;
};

static struct rooted rooted(MPI_Comm comm, int root, struct blocks whole, bool is_one_block,
                            const void *own_buffer, struct blocks own) {
    struct side side = side_of(comm);
    bool is_root = side.is_inter ? root == MPI_ROOT : side.size && root == side.rank;
    bool is_member = side.size && (!side.is_inter || root >= 0);
    return (struct rooted){is_root ? all_blocks(whole, is_one_block ? 1 : side.partners) : 0,
                           !is_member                              ? 0
                           : is_root && own_buffer == MPI_IN_PLACE ? block(whole, side.rank)
                                                                   : block(own, 0)};
}

static struct volume to_root(struct rooted bytes) {
    return (struct volume){bytes.at_member, bytes.at_root};
}

static struct volume from_root(struct rooted bytes) {
    return (struct volume){bytes.at_root, bytes.at_member};
}

static struct volume broadcast(MPI_Comm comm, int root, struct blocks all) {
    struct rooted bytes = rooted(comm, root, all, true, NULL, all);
    return (struct volume){bytes.at_root, bytes.at_root ? 0 : bytes.at_member};
}

HAIRLINE_INLINE struct volume both_ways(uint64_t bytes) {
    return (struct volume){bytes, bytes};
}

static struct volume gather_all(MPI_Comm comm, const void *out, struct blocks own,
                                struct blocks whole) {
    struct side side = side_of(comm);
    return (struct volume){out != MPI_IN_PLACE ? block(own, 0)
                           : side.size         ? block(whole, side.rank)
                                               : 0,
                           all_blocks(whole, side.partners)};
}

static struct volume all_to_all(MPI_Comm comm, const void *out, struct blocks given,
                                struct blocks taken) {
    int partners = side_of(comm).partners;
    uint64_t received = all_blocks(taken, partners);
    return (struct volume){out == MPI_IN_PLACE ? received : all_blocks(given, partners), received};
}

static struct volume reduce_scatter(MPI_Comm comm, struct blocks whole) {
    struct side side = side_of(comm);
    return (struct volume){all_blocks(whole, side.size), side.size ? block(whole, side.rank) : 0};
}

static struct volume with_neighbours(MPI_Comm comm, struct blocks given, bool is_one_block,
                                     struct blocks taken) {
    struct neighbours neighbours = neighbours_of(comm);
    uint64_t sent = some_blocks(given, neighbours.targets, neighbours.absent);
    return (struct volume){is_one_block && sent ? block(given, 0) : sent,
                           some_blocks(taken, neighbours.sources, neighbours.absent)};
}

HAIRLINE_INLINE uint64_t root_of(int root) {
    return root == MPI_ROOT ? (uint64_t)LITL_THIS_ROOT : peer_of(root);
}

#define FIELDS(operation, root) \
    HANDLE(comm), LITL_##operation, root_of(root), bytes.sent, bytes.received
#define MEASURE(volume_of_call) struct volume bytes = call.stream ? volume_of_call : no_volume

#define PERSISTENT(name, operation, root, volume, parameters, arguments)                     \
    HOOK(name, UNPACK parameters, MPI_Info info, MPI_Request *request) {                     \
        struct hairline_call call = CALL(name);                                              \
        MEASURE(volume);                                                                     \
        ENTER(&call, LITL_PLAIN);                                                            \
        return LEAVE_PERSISTENT(&call, REAL(name)(UNPACK arguments, info, request), request, \
                                LITL_ICOLLECTIVE, FIELDS(operation, root));                  \
    }

// Before MPI 4, Open MPI has the persistent ones as an extension.
#if MPI_VERSION >= 4
#define PERSISTENT_EXTENSION(...)
#else
#define PERSISTENT_EXTENSION PERSISTENT
#endif

#define COLLECTIVE(name, immediate, operation, root, volume, parameters, arguments)             \
    HOOK(MPI_##name, UNPACK parameters) {                                                       \
        struct hairline_call call = CALL(MPI_##name);                                           \
        MEASURE(volume);                                                                        \
        ENTER(&call, LITL_COLLECTIVE, FIELDS(operation, root));                                 \
        return leave(&call, REAL(MPI_##name) arguments);                                        \
    }                                                                                           \
    HOOK(MPI_##immediate, UNPACK parameters, MPI_Request *request) {                            \
        struct hairline_call call = CALL(MPI_##immediate);                                      \
        MEASURE(volume);                                                                        \
        ENTER(&call, LITL_ICOLLECTIVE, FIELDS(operation, root));                                \
        return LEAVE_STARTED(&call, REAL(MPI_##immediate)(UNPACK arguments, request), request); \
    }                                                                                           \
    PERSISTENT(MPI_##name##_init, operation, root, volume, parameters, arguments)               \
    PERSISTENT_EXTENSION(MPIX_##name##_init, operation, root, volume, parameters, arguments)

// The three ways to describe a buffer: as parameters, as arguments and as blocks.
#define ONE(x) void *x, count_t x##_count, MPI_Datatype x##_type
#define ONE_A(x) x, x##_count, x##_type
#define ONE_B(x) EQUAL(x##_count, x##_type)
#define VECTOR(x) \
    void *x, const count_t x##_counts[], const displacement_t x##_at[], MPI_Datatype x##_type
#define VECTOR_A(x) x, x##_counts, x##_at, x##_type
#define VECTOR_B(x) VARYING(x##_counts, x##_type)
#define MIXED_AT(x, at) \
    void *x, const count_t x##_counts[], const at x##_at[], const MPI_Datatype x##_type[]
#define MIXED(x) MIXED_AT(x, displacement_t)
#define MIXED_A VECTOR_A
#define MIXED_B(x) TYPED(x##_counts, x##_type)
#define WIDE(x) MIXED_AT(x, MPI_Aint)
#define WIDE_A MIXED_A
#define WIDE_B MIXED_B

#define NO_ROOT MPI_PROC_NULL

#define ROOTED(name, immediate, operation, given, taken, volume)       \
    COLLECTIVE(name, immediate, operation, root, volume,               \
               (const given(out), taken(in), int root, MPI_Comm comm), \
               (given##_A(out), taken##_A(in), root, comm))
#define GATHER(name, immediate, operation, taken)  \
    ROOTED(name, immediate, operation, ONE, taken, \
           to_root(rooted(comm, root, taken##_B(in), false, out, ONE_B(out))))
#define SCATTER(name, immediate, operation, given) \
    ROOTED(name, immediate, operation, given, ONE, \
           from_root(rooted(comm, root, given##_B(out), false, in, ONE_B(in))))

#define UNROOTED(name, immediate, operation, given, taken, volume) \
    COLLECTIVE(name, immediate, operation, NO_ROOT, volume,        \
               (const given(out), taken(in), MPI_Comm comm),       \
               (given##_A(out), taken##_A(in), comm))
#define ALLGATHER(name, immediate, operation, taken) \
    UNROOTED(name, immediate, operation, ONE, taken, \
             gather_all(comm, out, ONE_B(out), taken##_B(in)))
#define ALLTOALL(name, immediate, operation, both)   \
    UNROOTED(name, immediate, operation, both, both, \
             all_to_all(comm, out, both##_B(out), both##_B(in)))
#define NEIGHBOURS(name, immediate, operation, given, is_one_block, taken) \
    UNROOTED(name, immediate, operation, given, taken,                     \
             with_neighbours(comm, given##_B(out), is_one_block, taken##_B(in)))

#define REDUCTION(name, immediate, operation, counted, volume)                                   \
    COLLECTIVE(                                                                                  \
        name, immediate, operation, NO_ROOT, volume,                                             \
        (const void *out, void *in, counted count, MPI_Datatype type, MPI_Op op, MPI_Comm comm), \
        (out, in, count, type, op, comm))

#ifndef LARGE_COUNTS
COLLECTIVE(Barrier, Ibarrier, BARRIER, NO_ROOT, both_ways(0), (MPI_Comm comm), (comm))
#endif
COLLECTIVE(Bcast, Ibcast, BROADCAST, root, broadcast(comm, root, ONE_B(data)),
           (ONE(data), int root, MPI_Comm comm), (ONE_A(data), root, comm))
COLLECTIVE(Reduce, Ireduce, REDUCE, root,
           to_root(rooted(comm, root, EQUAL(count, type), true, NULL, EQUAL(count, type))),
           (const void *out, void *in, count_t count, MPI_Datatype type, MPI_Op op, int root,
            MPI_Comm comm),
           (out, in, count, type, op, root, comm))
GATHER(Gather, Igather, GATHER, ONE)
GATHER(Gatherv, Igatherv, GATHERV, VECTOR)
SCATTER(Scatter, Iscatter, SCATTER, ONE)
SCATTER(Scatterv, Iscatterv, SCATTERV, VECTOR)
ALLGATHER(Allgather, Iallgather, ALLGATHER, ONE)
ALLGATHER(Allgatherv, Iallgatherv, ALLGATHERV, VECTOR)
ALLTOALL(Alltoall, Ialltoall, ALLTOALL, ONE)
ALLTOALL(Alltoallv, Ialltoallv, ALLTOALLV, VECTOR)
ALLTOALL(Alltoallw, Ialltoallw, ALLTOALLW, MIXED)
REDUCTION(Allreduce, Iallreduce, ALLREDUCE, count_t, both_ways(bytes_of(count, type)))
REDUCTION(Scan, Iscan, SCAN, count_t, both_ways(bytes_of(count, type)))
REDUCTION(Exscan, Iexscan, EXSCAN, count_t,
          ((struct volume){bytes_of(count, type), side_of(comm).rank ? bytes_of(count, type) : 0}))
REDUCTION(Reduce_scatter, Ireduce_scatter, REDUCE_SCATTER, const count_t *,
          reduce_scatter(comm, VARYING(count, type)))
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER_BLOCK, count_t,
          reduce_scatter(comm, EQUAL(count, type)))
NEIGHBOURS(Neighbor_allgather, Ineighbor_allgather, NEIGHBOR_ALLGATHER, ONE, true, ONE)
NEIGHBOURS(Neighbor_allgatherv, Ineighbor_allgatherv, NEIGHBOR_ALLGATHERV, ONE, true, VECTOR)
NEIGHBOURS(Neighbor_alltoall, Ineighbor_alltoall, NEIGHBOR_ALLTOALL, ONE, false, ONE)
NEIGHBOURS(Neighbor_alltoallv, Ineighbor_alltoallv, NEIGHBOR_ALLTOALLV, VECTOR, false, VECTOR)
NEIGHBOURS(Neighbor_alltoallw, Ineighbor_alltoallw, NEIGHBOR_ALLTOALLW, WIDE, false, WIDE)
