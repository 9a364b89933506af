#include "convert/timeline/communicators.h"

#include "convert/timeline/definitions.h"
#include "convert/timeline/groups.h"
#include "convert/timeline/links.h"
#include "convert/timeline/order.h"

struct shared_communicator {
    struct communicator communicator;
    struct membership *members;
};

// What all members agree in. It has no padding, so its bytes can serve as a key.
struct identity {
    uint64_t origin, key, occurrence;
    uint64_t parent, groups[2];
};

struct creation {
    const struct kept_definition *definition;
    struct membership *membership;
    struct link_side *side; // of a link, once it has been announced
};

// A process, which must sometimes wait for the other side of a link.
struct creator {
    struct image *image;
    GArray *creations;
    unsigned done;
    GHashTable *occurrences; // by identity without its occurrence
};

struct identification {
    struct trace *trace;
    struct groups groups;
    GHashTable *communicators; // by identity
    GHashTable *sides;         // likewise
    GPtrArray *undecided;      // sides
};

static GHashTable *new_identity_table(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 free_value);
}

// Completes the identity with how often the process has had it before.
static GBytes *count_occurrence(struct creator *creator, struct identity identity) {
    GBytes *kind = g_bytes_new(&identity, sizeof identity);
    identity.occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(creator->occurrences, kind));
    g_hash_table_insert(creator->occurrences, kind, GUINT_TO_POINTER(identity.occurrence + 1));
    return g_bytes_new(&identity, sizeof identity);
}

static uint64_t field(const struct creation *creation, enum litl_communicator_field which) {
    return creation->definition->numbers[which];
}

static struct link_side *announce_side(struct identification *work, struct creator *creator,
                                       const struct creation *creation, struct group *local) {
    uint64_t key = field(creation, LITL_COMMUNICATOR_KEY);
    g_autoptr(GBytes) name = count_occurrence(
        creator,
        (struct identity){.origin = LITL_ORIGIN_LINK, .key = key, .groups = {(uintptr_t)local}});
    struct link_side *side = g_hash_table_lookup(work->sides, name);
    if (side)
        return side;
    side = g_new(struct link_side, 1);
    *side = (struct link_side){
        .key = key,
        .remote_size = field(creation, LITL_COMMUNICATOR_REMOTE_SIZE),
        .local = local,
        .completed_ns = clock_ns(creator->image->clock, field(creation, LITL_COMMUNICATOR_TIME)),
    };
    g_hash_table_insert(work->sides, g_steal_pointer(&name), side);
    g_ptr_array_add(work->undecided, side);
    return side;
}

static struct group *remote_group(const struct membership *membership) {
    return membership->communicator->groups[1] ? membership->peers : NULL;
}

// Fills in the local and the remote group. Returns false for a definition that makes no sense.
static bool find_groups(struct identification *work, const struct image *image,
                        const struct creation *creation, const struct membership *parent,
                        struct group *found[2]) {
    struct groups *groups = &work->groups;
    const struct kept_definition *definition = creation->definition;
    struct group_ranges ranges = {definition->numbers + LITL_COMMUNICATOR_RANGES,
                                  definition->numbers + definition->count};
    uint64_t remote_size = field(creation, LITL_COMMUNICATOR_REMOTE_SIZE);
    struct group *world = groups_run(groups, (int)image->world->first_rank, image->world->size);
    struct group_basis basis = {world, NULL};
    uint64_t origin = field(creation, LITL_COMMUNICATOR_ORIGIN);
    if (!world || origin > LITL_ORIGIN_LINK)
        return false;
    if (origin == LITL_ORIGIN_WORLD || origin == LITL_ORIGIN_SELF) {
        found[0] =
            origin == LITL_ORIGIN_WORLD ? world : groups_run(groups, image->process->rank, 1);
        return found[0];
    }
    if (origin != LITL_ORIGIN_GROUPS && !parent)
        return false;
    if (origin == LITL_ORIGIN_COPY) {
        found[0] = parent->local;
        found[1] = remote_group(parent);
        return true;
    }
    if (origin == LITL_ORIGIN_SUBSET)
        basis = (struct group_basis){parent->local, remote_group(parent)};
    found[0] =
        origin == LITL_ORIGIN_BRIDGE || origin == LITL_ORIGIN_LINK
            ? parent->local
            : groups_take(groups, basis, &ranges, field(creation, LITL_COMMUNICATOR_LOCAL_SIZE));
    if (creation->side)
        found[1] = creation->side->remote ?: groups_run(groups, NO_RANK, remote_size);
    else if (remote_size > 0)
        found[1] = groups_take(groups, basis, &ranges, remote_size);
    return found[0] && (found[1] || remote_size == 0);
}

static struct shared_communicator *add_communicator(struct trace *trace, uint64_t origin,
                                                    struct communicator *parent,
                                                    struct group *const groups[2]) {
    struct shared_communicator *shared = STORE_NEW(trace, struct shared_communicator);
    unsigned index = trace->communicators->len;
    shared->communicator = (struct communicator){
        .index = index,
        .name = origin == LITL_ORIGIN_WORLD  ? "MPI_COMM_WORLD"
                : origin == LITL_ORIGIN_SELF ? "MPI_COMM_SELF"
                                             : store_format(trace, "communicator %u", index),
        .parent = parent,
        .groups = {groups[0], groups[1]},
    };
    g_ptr_array_add(trace->communicators, &shared->communicator);
    return shared;
}

static void join(struct identification *work, struct creator *creator,
                 const struct creation *creation, struct communicator *parent,
                 struct group *const found[2]) {
    bool is_second_side = found[1] && (unsigned)found[1]->ranks[0] < (unsigned)found[0]->ranks[0];
    struct group *groups[2] = {found[is_second_side], found[!is_second_side]};
    uint64_t origin = field(creation, LITL_COMMUNICATOR_ORIGIN);
    bool shares_parent = origin == LITL_ORIGIN_COPY || origin == LITL_ORIGIN_SUBSET;
    g_autoptr(GBytes) identity = count_occurrence(
        creator, (struct identity){.origin = origin,
                                   .key = field(creation, LITL_COMMUNICATOR_KEY),
                                   .parent = shares_parent ? (uintptr_t)parent : 0,
                                   .groups = {(uintptr_t)groups[0], (uintptr_t)groups[1]}});
    struct shared_communicator *shared = g_hash_table_lookup(work->communicators, identity);
    if (!shared) {
        shared = add_communicator(work->trace, origin, parent, groups);
        g_hash_table_insert(work->communicators, g_steal_pointer(&identity), shared);
    }
    *creation->membership = (struct membership){
        .communicator = &shared->communicator,
        .process = creator->image->process,
        .local = found[0],
        .peers = found[1] ? found[1] : found[0],
        .next_member = shared->members,
    };
    shared->members = creation->membership;
    g_ptr_array_add(work->trace->store->memberships, creation->membership);
    if (origin == LITL_ORIGIN_WORLD)
        creator->image->world_ticks = field(creation, LITL_COMMUNICATOR_TIME);
}

static struct membership *parent_of(struct image *image, const struct creation *creation) {
    uint64_t origin = field(creation, LITL_COMMUNICATOR_ORIGIN);
    if (origin == LITL_ORIGIN_WORLD || origin == LITL_ORIGIN_SELF || origin == LITL_ORIGIN_GROUPS)
        return NULL;
    return communicators_find(image, field(creation, LITL_COMMUNICATOR_PARENT),
                              field(creation, LITL_COMMUNICATOR_ENTERED));
}

// Goes on until it meets a link that is undecided.
static void advance(struct identification *work, struct creator *creator) {
    for (; creator->done < creator->creations->len; creator->done++) {
        struct creation *creation =
            &g_array_index(creator->creations, struct creation, creator->done);
        const struct membership *parent = parent_of(creator->image, creation);
        if (!creation->side && parent &&
            field(creation, LITL_COMMUNICATOR_ORIGIN) == LITL_ORIGIN_LINK)
            creation->side = announce_side(work, creator, creation, parent->local);
        if (creation->side && !creation->side->is_decided)
            return;
        struct group *found[2] = {NULL, NULL};
        if (find_groups(work, creator->image, creation, parent, found))
            join(work, creator, creation, parent ? parent->communicator : NULL, found);
        else if (!creator->image->lacks_definitions)
            definitions_report_malformed(work->trace, creator->image);
    }
}

static int compare_creations(const void *a, const void *b) {
    return ORDER(field(a, LITL_COMMUNICATOR_ENTERED), field(b, LITL_COMMUNICATOR_ENTERED));
}

static struct creator list_creations(struct trace *trace, struct image *image) {
    GArray *creations = g_array_new(FALSE, FALSE, sizeof(struct creation));
    for (unsigned i = 0; i < image->kept->len; i++) {
        const struct kept_definition *definition = image->kept->pdata[i];
        if (definition->type != LITL_DEFINE_COMMUNICATOR)
            continue;
        struct creation creation = {definition, STORE_NEW(trace, struct membership), NULL};
        g_array_append_val(creations, creation);
        bindings_add(&image->memberships, definition->numbers[DEFINED_HANDLE],
                     definition->numbers[DEFINED_AT], creation.membership);
    }
    bindings_sort(&image->memberships);
    g_array_sort(creations, compare_creations);
    return (struct creator){image, creations, 0, new_identity_table(NULL)};
}

static void clear_creator(void *cleared) {
    struct creator *creator = cleared;
    g_array_free(creator->creations, TRUE);
    g_hash_table_unref(creator->occurrences);
}

static void advance_all(struct identification *work, GArray *creators) {
    for (;;) {
        for (unsigned i = 0; i < creators->len; i++)
            advance(work, &g_array_index(creators, struct creator, i));
        if (work->undecided->len == 0)
            return;
        links_decide(work->undecided);
    }
}

void communicators_identify(struct trace *trace) {
    g_autoptr(GHashTable) communicators = new_identity_table(NULL);
    g_autoptr(GHashTable) sides = new_identity_table(g_free);
    g_autoptr(GPtrArray) undecided = g_ptr_array_new();
    g_autoptr(GArray) creators = g_array_new(FALSE, FALSE, sizeof(struct creator));
    g_array_set_clear_func(creators, clear_creator);
    for (unsigned i = 0; i < trace->processes->len; i++) {
        struct image *image = ((struct process *)trace->processes->pdata[i])->image;
        if (!image->world)
            continue;
        struct creator creator = list_creations(trace, image);
        g_array_append_val(creators, creator);
    }
    struct identification work = {
        .trace = trace, .communicators = communicators, .sides = sides, .undecided = undecided};
    groups_init(&work.groups, trace);
    advance_all(&work, creators);
    groups_clear(&work.groups);
}

struct membership *communicators_members(const struct communicator *communicator) {
    return ((const struct shared_communicator *)communicator)->members;
}
