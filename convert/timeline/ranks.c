#include "convert/timeline/ranks.h"

#include "convert/timeline/definitions.h"

enum { MOST_NAMED_RUNS = 8 };

// The launches that had one world number and size. A launcher may give out a number twice.
struct namesakes {
    struct hash_entry entry;
    GSList *worlds;
};

struct numbering {
    struct trace *trace;
    struct hash_table namesakes;
};

static struct world *add_world(struct trace *trace, uint64_t size) {
    if (trace->ranks->len + size > MIN(LITL_MAX_RANKS, store_allowance(trace)))
        return NULL;
    struct world *world = STORE_NEW(trace, struct world);
    *world = (struct world){trace->ranks->len, (unsigned)size};
    g_ptr_array_set_size(trace->ranks, (int)(world->first_rank + size));
    return world;
}

static void assign(struct numbering *numbering, struct image *image) {
    struct trace *trace = numbering->trace;
    struct namesakes *namesakes =
        hash_find(&numbering->namesakes, image->claim.world, image->claim.size);
    if (!namesakes) {
        namesakes = STORE_NEW(trace, struct namesakes);
        hash_add(&numbering->namesakes, &namesakes->entry, image->claim.world, image->claim.size);
    }
    struct world *world = NULL;
    for (GSList *each = namesakes->worlds; each && !world; each = each->next)
        if (!trace->ranks->pdata[((struct world *)each->data)->first_rank + image->claim.rank])
            world = each->data;
    if (!world && namesakes->worlds && !image->has_communicator)
        return;
    if (!world) {
        if (!(world = add_world(trace, image->claim.size))) {
            definitions_report_malformed(trace, image);
            return;
        }
        namesakes->worlds = g_slist_append(namesakes->worlds, world);
    }
    image->world = world;
    image->process->rank = (int)(world->first_rank + image->claim.rank);
    trace->ranks->pdata[image->process->rank] = image->process;
}

static void free_worlds(void *namesakes, void *unused G_GNUC_UNUSED) {
    g_slist_free(((struct namesakes *)namesakes)->worlds);
}

static void report_missing(struct trace *trace) {
    const GPtrArray *ranks = trace->ranks;
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned missing = 0, runs = 0;
    for (unsigned rank = 0; rank < ranks->len; rank++) {
        if (ranks->pdata[rank])
            continue;
        unsigned first = rank;
        while (rank + 1 < ranks->len && !ranks->pdata[rank + 1])
            rank++;
        missing += rank - first + 1;
        if (runs < MOST_NAMED_RUNS)
            g_string_append_printf(list, rank > first ? "%s%u-%u" : "%s%u", runs ? ", " : "", first,
                                   rank);
        else if (runs == MOST_NAMED_RUNS)
            g_string_append(list, ", ...");
        runs++;
    }
    if (missing > 0)
        store_warn(
            trace, "no file holds rank%s %s of %u; if %s traced, name all the job's directories",
            missing > 1 ? "s" : "", list->str, ranks->len, missing > 1 ? "they were" : "it was");
}

void ranks_assign(struct trace *trace) {
    struct numbering numbering = {.trace = trace};
    hash_init(&numbering.namesakes);
    // A rank's wrapper script and its children may claim it too. The one that used MPI gets it.
    for (int used_mpi = 1; used_mpi >= 0; used_mpi--) {
        for (unsigned i = 0; i < trace->processes->len; i++) {
            struct image *image = ((struct process *)trace->processes->pdata[i])->image;
            if (image->claim.size > 0 && image->has_communicator == used_mpi)
                assign(&numbering, image);
        }
    }
    hash_visit(&numbering.namesakes, free_worlds, NULL);
    hash_clear(&numbering.namesakes);
    report_missing(trace);
}
