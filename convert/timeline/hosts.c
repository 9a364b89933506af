#include "convert/timeline/hosts.h"

#include "convert/timeline/image.h"
#include "convert/timeline/order.h"

#include <math.h>

struct assignment {
    struct trace *trace;
    GHashTable *hosts;        // by name
    GHashTable *clocks;       // by all that images must agree in to share one
    GHashTable *first_clocks; // by the host's name in its files' names
};

static struct host *host_named(struct assignment *assignment, const char *name) {
    struct trace *trace = assignment->trace;
    name = store_text(trace, name);
    struct host *host = g_hash_table_lookup(assignment->hosts, name);
    if (!host) {
        host = STORE_NEW(trace, struct host);
        *host = (struct host){.index = trace->hosts->len, .name = name};
        g_ptr_array_add(trace->hosts, host);
        g_hash_table_insert(assignment->hosts, (void *)name, host);
    }
    return host;
}

static struct clock *clock_of(struct assignment *assignment, const struct litl_header *header,
                              const char *host) {
    g_autofree char *key = g_strdup_printf("%u %" G_GUINT64_FORMAT " %s %s", header->clock,
                                           header->time_namespace, header->boot_id, host);
    struct clock *clock = g_hash_table_lookup(assignment->clocks, key);
    if (!clock) {
        GPtrArray *clocks = assignment->trace->store->clocks;
        clock = clock_new(clocks->len, host_named(assignment, host));
        g_ptr_array_add(clocks, clock);
        g_hash_table_insert(assignment->clocks, g_steal_pointer(&key), clock);
    }
    return clock;
}

static bool has_damaged_header(const struct image *image) {
    return image->file.problems & LITL_BAD_HEADER;
}

// The first clock is the one that the others are aligned to, so it should exchange messages.
static int compare_precedence(const void *left, const void *right) {
    const struct image *a = (*(struct process *const *)left)->image;
    const struct image *b = (*(struct process *const *)right)->image;
    return ORDER(has_damaged_header(a), has_damaged_header(b))
        ?: ORDER(b->has_communicator, a->has_communicator) ?: ORDER(a->claim.rank, b->claim.rank);
}

// A damaged header is only believed where its host has no intact one.
static void assign(struct assignment *assignment, struct image *image) {
    bool is_damaged = has_damaged_header(image);
    const struct litl_header *header = &image->file.header;
    g_autofree char *named_host = image_host_in_name(image->file.path);
    struct clock *first_clock = g_hash_table_lookup(assignment->first_clocks, named_host);
    if (is_damaged && first_clock) {
        image->clock = first_clock;
    } else {
        image->clock = clock_of(assignment, header, is_damaged ? named_host : header->host);
        g_array_append_val(image->clock->anchors, header->start);
        g_array_append_val(image->clock->anchors, header->opened);
    }
    if (!first_clock)
        g_hash_table_insert(assignment->first_clocks, g_steal_pointer(&named_host), image->clock);
    g_array_append_vals(image->clock->anchors, image->anchors->data, image->anchors->len);
    image->process->host = image->clock->host;
}

static void fit_clocks(struct trace *trace) {
    const GPtrArray *clocks = trace->store->clocks;
    uint64_t *first = g_new(uint64_t, clocks->len);
    uint64_t *last = g_new0(uint64_t, clocks->len);
    memset(first, 0xff, clocks->len * sizeof *first);
    for (unsigned i = 0; i < trace->processes->len; i++) {
        const struct image *image = ((struct process *)trace->processes->pdata[i])->image;
        unsigned index = image->clock->index;
        first[index] = MIN(first[index], image->first_ticks);
        last[index] = MAX(last[index], image->last_ticks);
    }
    const struct clock *reference = clocks->pdata[0];
    trace->start_real_ns = g_array_index(reference->anchors, struct litl_anchor, 0).real_ns;
    for (unsigned i = 0; i < clocks->len; i++)
        clock_fit(clocks->pdata[i], first[i], last[i], trace->start_real_ns);
    g_free(first);
    g_free(last);
}

void hosts_assign(struct trace *trace) {
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) clocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct assignment assignment = {trace, hosts, clocks, firsts};
    g_ptr_array_sort(trace->processes, compare_precedence);
    for (unsigned i = 0; i < trace->processes->len; i++)
        assign(&assignment, ((struct process *)trace->processes->pdata[i])->image);
    fit_clocks(trace);
}

static void move_zero(struct trace *trace) {
    double start = INFINITY;
    for (unsigned i = 0; i < trace->processes->len; i++) {
        const struct image *image = ((struct process *)trace->processes->pdata[i])->image;
        start = fmin(start, clock_ns(image->clock, image->first_ticks));
    }
    start = floor(CLAMP(start, -4 * CLOCK_LATEST_NS, 4 * CLOCK_LATEST_NS));
    trace->start_real_ns += (uint64_t)(int64_t)start;
    for (unsigned i = 0; i < trace->store->clocks->len; i++)
        ((struct clock *)trace->store->clocks->pdata[i])->origin_ns -= start;
}

static void set_times(struct process *process) {
    const struct image *image = process->image;
    double end = clock_ns(image->clock, image->last_ticks);
    if (process->fate == PROCESS_RUNNING) {
        const struct litl_anchor *start = &image->file.header.start;
        int64_t age = (int64_t)(image->read_at_ns - start->real_ns);
        end = fmax(end, clock_ns(image->clock, start->ticks) + (double)age);
    }
    process->end = clock_confine(end, CLOCK_LATEST_NS);
    process->begin =
        clock_confine(clock_ns(image->clock, image->first_ticks), (double)process->end);
    for (unsigned i = 0; i < process->threads->len; i++) {
        struct thread *thread = process->threads->pdata[i];
        double begin = clock_ns(image->clock, thread->source->begin_ticks);
        thread->begin = MAX(process->begin, clock_confine(begin, (double)process->end));
    }
}

// Nothing records when a process was killed, but the ranks of a world are killed together.
static void prolong_dead_ranks(struct trace *trace) {
    for (unsigned first = 0, end; first < trace->ranks->len; first = end) {
        const struct process *member = trace->ranks->pdata[first];
        end = member ? member->image->world->first_rank + member->image->world->size : first + 1;
        uint64_t latest = 0;
        for (unsigned rank = first; rank < end; rank++)
            if ((member = trace->ranks->pdata[rank]))
                latest = MAX(latest, member->end);
        for (unsigned rank = first; rank < end; rank++) {
            struct process *process = trace->ranks->pdata[rank];
            if (process && (process->fate == PROCESS_DIED || process->fate == PROCESS_RUNNING))
                process->end = latest;
        }
    }
}

void hosts_set_times(struct trace *trace) {
    move_zero(trace);
    trace->duration = 0;
    for (unsigned i = 0; i < trace->processes->len; i++) {
        struct process *process = trace->processes->pdata[i];
        set_times(process);
        trace->duration = MAX(trace->duration, process->end);
    }
    prolong_dead_ranks(trace);
}
