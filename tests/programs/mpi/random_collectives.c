// Every collective, with garbage in the arguments that this rank must ignore.
#include "random.h"

enum { SPACING = 256, INT = sizeof(int), BAD_COUNT = 12345 };
#define BAD_POINTER ((void *)8)
// Open MPI itself looks into the types of what does not block, so they can only be the wrong ones.
#define BAD_TYPE (task->form == BLOCKING ? (MPI_Datatype)0x5a5a5a58 : MPI_LONG_DOUBLE)

struct task {
    struct team team;
    enum form form;
    bool in_place;
    int count;
    int root; // as this rank passes it
    bool is_root, is_member;
    count_t growing[MAX_RANKS]; // count + the index
    displacement_t at[MAX_RANKS];
    MPI_Request request;
};

struct bytes {
    long sent, received;
};

static int out[MAX_RANKS * SPACING * 2], in[MAX_RANKS * SPACING * 2];

#define RUN_AS(caller, name, immediate, ...)                    \
    (task->form == BLOCKING ? caller(MPI_##name, __VA_ARGS__)   \
     : task->form == IMMEDIATE                                  \
         ? caller(MPI_##immediate, __VA_ARGS__, &task->request) \
         : PERSISTENT_CALL(caller, name, __VA_ARGS__, MPI_INFO_NULL, &task->request))
#define RUN(name, immediate, ...) RUN_AS(COUNTED, name, immediate, __VA_ARGS__, task->team.comm)

#define OUT (task->in_place ? MPI_IN_PLACE : out)
#define BLOCK(counts, buffer, count) \
    buffer, (counts) ? (count) : BAD_COUNT, (counts) ? MPI_INT : BAD_TYPE
#define BLOCKS(counts, buffer, array)                                            \
    buffer, (counts) ? (array) : BAD_POINTER, (counts) ? task->at : BAD_POINTER, \
        (counts) ? MPI_INT : BAD_TYPE

static long growing_bytes(const struct task *task, int blocks) {
    return (long)INT * (blocks * task->count + blocks * (blocks - 1) / 2);
}

static struct bytes barrier(struct task *task) {
    RUN_AS(CALL, Barrier, Ibarrier, task->team.comm);
    return (struct bytes){0, 0};
}

static struct bytes broadcast(struct task *task) {
    RUN(Bcast, Ibcast, in, task->count, MPI_INT, task->root);
    long bytes = task->count * INT;
    return (struct bytes){task->is_root * bytes, (task->is_member && !task->is_root) * bytes};
}

static struct bytes reduce(struct task *task) {
    RUN(Reduce, Ireduce, task->is_root ? OUT : out, in, task->count, MPI_INT, MPI_SUM, task->root);
    return (struct bytes){task->is_member * task->count * INT, task->is_root * task->count * INT};
}

// The root's own block may stay where it is.
#define OWN_BLOCK(buffer, count)                                 \
    BLOCK(task->is_member && !(task->is_root && task->in_place), \
          task->is_root && task->in_place ? MPI_IN_PLACE : (buffer), count)

static struct bytes equal_to_root(const struct task *task) {
    long bytes = task->count * INT;
    return (struct bytes){task->is_member * bytes, task->is_root * task->team.partners * bytes};
}

static struct bytes growing_to_root(const struct task *task) {
    return (struct bytes){task->is_member * task->growing[task->team.rank] * INT,
                          task->is_root * growing_bytes(task, task->team.partners)};
}

static struct bytes reversed(struct bytes bytes) {
    return (struct bytes){bytes.received, bytes.sent};
}

static struct bytes gather(struct task *task) {
    RUN(Gather, Igather, OWN_BLOCK(out, task->count), BLOCK(task->is_root, in, task->count),
        task->root);
    return equal_to_root(task);
}

static struct bytes gatherv(struct task *task) {
    RUN(Gatherv, Igatherv, OWN_BLOCK(out, task->growing[task->team.rank]),
        BLOCKS(task->is_root, in, task->growing), task->root);
    return growing_to_root(task);
}

static struct bytes scatter(struct task *task) {
    RUN(Scatter, Iscatter, BLOCK(task->is_root, out, task->count), OWN_BLOCK(in, task->count),
        task->root);
    return reversed(equal_to_root(task));
}

static struct bytes scatterv(struct task *task) {
    RUN(Scatterv, Iscatterv, BLOCKS(task->is_root, out, task->growing),
        OWN_BLOCK(in, task->growing[task->team.rank]), task->root);
    return reversed(growing_to_root(task));
}

static struct bytes allgather(struct task *task) {
    RUN(Allgather, Iallgather, BLOCK(!task->in_place, OUT, task->count), in, task->count, MPI_INT);
    return (struct bytes){task->count * INT, task->team.partners * task->count * INT};
}

static struct bytes allgatherv(struct task *task) {
    count_t own = task->growing[task->team.rank];
    RUN(Allgatherv, Iallgatherv, BLOCK(!task->in_place, OUT, own), BLOCKS(true, in, task->growing));
    return (struct bytes){own * INT, growing_bytes(task, task->team.partners)};
}

static struct bytes alltoall(struct task *task) {
    RUN(Alltoall, Ialltoall, BLOCK(!task->in_place, OUT, task->count), in, task->count, MPI_INT);
    long bytes = task->team.partners * task->count * INT;
    return (struct bytes){bytes, bytes};
}

// Ranks i and j swap count + i + j elements.
static struct bytes alltoallv(struct task *task) {
    for (int i = 0; i < MAX_RANKS; i++)
        task->growing[i] += task->team.rank;
    RUN(Alltoallv, Ialltoallv, BLOCKS(!task->in_place, OUT, task->growing),
        BLOCKS(true, in, task->growing));
    task->count += task->team.rank;
    long bytes = growing_bytes(task, task->team.partners);
    return (struct bytes){bytes, bytes};
}

// Ranks i and j swap shorts where i + j is odd. In place, MPICH 4.0 needs one type for all.
static struct bytes alltoallw(struct task *task) {
    static MPI_Datatype types[MAX_RANKS];
    long bytes = 0;
    for (int i = 0; i < task->team.partners; i++) {
        bool is_odd = task->in_place || (i + task->team.rank) % 2;
        types[i] = is_odd ? MPI_SHORT : MPI_INT;
        task->growing[i] = task->count;
        bytes += task->count * (is_odd ? (long)sizeof(short) : INT);
    }
    bool gives = !task->in_place;
    RUN(Alltoallw, Ialltoallw, OUT, gives ? task->growing : BAD_POINTER,
        gives ? task->at : BAD_POINTER, gives ? types : BAD_POINTER, in, task->growing, task->at,
        types);
    return (struct bytes){bytes, bytes};
}

static struct bytes allreduce(struct task *task) {
    RUN(Allreduce, Iallreduce, OUT, in, task->count, MPI_INT, MPI_SUM);
    return (struct bytes){task->count * INT, task->count * INT};
}

static struct bytes scan(struct task *task) {
    RUN(Scan, Iscan, OUT, in, task->count, MPI_INT, MPI_SUM);
    return (struct bytes){task->count * INT, task->count * INT};
}

static struct bytes exscan(struct task *task) {
    RUN(Exscan, Iexscan, OUT, in, task->count, MPI_INT, MPI_SUM);
    return (struct bytes){task->count * INT, task->team.rank ? task->count * INT : 0};
}

static struct bytes reduce_scatter(struct task *task) {
    RUN(Reduce_scatter, Ireduce_scatter, OUT, in, task->growing, MPI_INT, MPI_SUM);
    return (struct bytes){growing_bytes(task, task->team.size),
                          task->growing[task->team.rank] * INT};
}

static struct bytes reduce_scatter_block(struct task *task) {
    RUN(Reduce_scatter_block, Ireduce_scatter_block, OUT, in, task->count, MPI_INT, MPI_SUM);
    return (struct bytes){task->team.size * task->count * INT, task->count * INT};
}

// For one block to and from each neighbour, in the topologies of random_communicators.c. The
// vector forms get equal counts.
static struct bytes with_neighbours(struct task *task, bool gives_one_block) {
    int topology, rank = task->team.rank, sources = rank > 0, targets = rank + 1 < task->team.size;
    MPI_Topo_test(task->team.comm, &topology);
    if (topology == MPI_CART)
        sources = targets += sources;
    if (topology == MPI_GRAPH)
        sources = targets = rank ? 1 : task->team.size - 1;
    for (int i = 0; i < MAX_RANKS; i++)
        task->growing[i] = task->count;
    return (struct bytes){(gives_one_block ? targets > 0 : targets) * task->count * INT,
                          sources * task->count * INT};
}

static struct bytes neighbor_allgather(struct task *task) {
    RUN(Neighbor_allgather, Ineighbor_allgather, out, task->count, MPI_INT, in, task->count,
        MPI_INT);
    return with_neighbours(task, true);
}

static struct bytes neighbor_allgatherv(struct task *task) {
    struct bytes bytes = with_neighbours(task, true);
    RUN(Neighbor_allgatherv, Ineighbor_allgatherv, out, task->count, MPI_INT,
        BLOCKS(true, in, task->growing));
    return bytes;
}

static struct bytes neighbor_alltoall(struct task *task) {
    RUN(Neighbor_alltoall, Ineighbor_alltoall, out, task->count, MPI_INT, in, task->count, MPI_INT);
    return with_neighbours(task, false);
}

static struct bytes neighbor_alltoallv(struct task *task) {
    struct bytes bytes = with_neighbours(task, false);
    RUN(Neighbor_alltoallv, Ineighbor_alltoallv, BLOCKS(true, out, task->growing),
        BLOCKS(true, in, task->growing));
    return bytes;
}

static struct bytes neighbor_alltoallw(struct task *task) {
    static MPI_Datatype types[MAX_RANKS];
    static MPI_Aint at[MAX_RANKS];
    for (int i = 0; i < MAX_RANKS; i++) {
        types[i] = MPI_INT;
        at[i] = task->at[i];
    }
    struct bytes bytes = with_neighbours(task, false);
    RUN(Neighbor_alltoallw, Ineighbor_alltoallw, out, task->growing, at, types, in, task->growing,
        at, types);
    return bytes;
}

static const struct kind {
    const char *name;
    struct bytes (*run)(struct task *);
    enum { ANYWHERE, ON_ONE_SIDE, IN_A_TOPOLOGY } allowed;
} kinds[] = {
#define KIND(name, allowed) \
    { #name, name, allowed }
    KIND(barrier, ANYWHERE),
    KIND(broadcast, ANYWHERE),
    KIND(reduce, ANYWHERE),
    KIND(gather, ANYWHERE),
    KIND(gatherv, ANYWHERE),
    KIND(scatter, ANYWHERE),
    KIND(scatterv, ANYWHERE),
    KIND(allgather, ANYWHERE),
    KIND(allgatherv, ANYWHERE),
    KIND(alltoall, ANYWHERE),
    KIND(alltoallv, ANYWHERE),
    KIND(alltoallw, ANYWHERE),
    KIND(allreduce, ANYWHERE),
    KIND(scan, ON_ONE_SIDE),
    KIND(exscan, ON_ONE_SIDE),
    KIND(reduce_scatter, ON_ONE_SIDE),
    KIND(reduce_scatter_block, ON_ONE_SIDE),
    KIND(neighbor_allgather, IN_A_TOPOLOGY),
    KIND(neighbor_allgatherv, IN_A_TOPOLOGY),
    KIND(neighbor_alltoall, IN_A_TOPOLOGY),
    KIND(neighbor_alltoallv, IN_A_TOPOLOGY),
    KIND(neighbor_alltoallw, IN_A_TOPOLOGY),
};
const int collective_kinds = LENGTH(kinds);

static bool is_allowed(const struct team *team, const struct kind *kind) {
    if (team->is_inter)
        return kind->allowed == ANYWHERE;
    int topology;
    MPI_Topo_test(team->comm, &topology);
    return kind->allowed != IN_A_TOPOLOGY || topology != MPI_UNDEFINED;
}

static void choose_root(struct task *task) {
    const struct team *team = &task->team;
    int root = shared_choice(840);
    bool is_here = shared_choice(2) == team->is_first || !team->is_inter;
    task->root = root % (is_here ? team->size : team->partners);
    task->is_root = is_here && task->root == team->rank;
    task->is_member = !team->is_inter || !is_here;
    if (!task->is_member)
        task->root = task->is_root ? MPI_ROOT : MPI_PROC_NULL;
}

void run_collective(const struct team *team, int kind, enum form form, bool in_place) {
    if (!is_allowed(team, &kinds[kind]))
        return;
    struct task task = {.team = *team,
                        .form = form,
                        .in_place = in_place && !team->is_inter,
                        .count = 1 + shared_choice(20)};
    choose_root(&task);
    for (int i = 0; i < MAX_RANKS; i++) {
        task.growing[i] = task.count + i;
        task.at[i] = i * SPACING;
    }
    struct bytes bytes = kinds[kind].run(&task);
    if (form == IMMEDIATE)
        complete(1, &task.request);
    if (form == PERSISTENT) {
        CALL(MPI_Start, &task.request);
        CALL(MPI_Wait, &task.request, any_statuses());
        CALL(MPI_Request_free, &task.request);
    }
    expect_collective(kinds[kind].name, bytes.sent, bytes.received);
}
