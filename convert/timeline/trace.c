#include "convert/timeline/trace.h"

#include "convert/timeline/alignment.h"
#include "convert/timeline/definitions.h"
#include "convert/timeline/directory.h"
#include "convert/timeline/handles.h"
#include "convert/timeline/hosts.h"
#include "convert/timeline/image.h"
#include "convert/timeline/objects.h"
#include "convert/timeline/order.h"
#include "convert/timeline/ranks.h"
#include "convert/timeline/threads.h"

static struct trace_store *new_store(void) {
    struct trace_store *store = g_new(struct trace_store, 1);
    *store = (struct trace_store){
        .images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free),
        .clocks = g_ptr_array_new_with_free_func((GDestroyNotify)clock_free),
        .owned = g_ptr_array_new_with_free_func(g_free),
        .texts = g_string_chunk_new(4096),
        .warned = g_hash_table_new(NULL, NULL),
        .functions = g_hash_table_new(NULL, NULL),
        .objects =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)object_free),
        .memberships = g_ptr_array_new(),
    };
    hash_init(&store->sites);
    hash_init(&store->sources);
    return store;
}

static void free_store(struct trace_store *store) {
    g_ptr_array_unref(store->images);
    g_ptr_array_unref(store->clocks);
    g_ptr_array_unref(store->owned);
    g_string_chunk_free(store->texts);
    g_hash_table_unref(store->warned);
    g_hash_table_unref(store->functions);
    g_hash_table_unref(store->objects);
    g_ptr_array_unref(store->memberships);
    hash_clear(&store->sites);
    hash_clear(&store->sources);
    pool_clear(&store->locks);
    g_free(store);
}

static void clear_process(void *process) {
    g_ptr_array_unref(((struct process *)process)->threads);
}

static void clear_thread(void *thread) {
    g_slist_free(((struct thread *)thread)->source->streams);
}

static struct trace *new_trace(void) {
    struct trace *trace = g_new(struct trace, 1);
    *trace = (struct trace){
        .hosts = g_ptr_array_new(),
        .processes = g_ptr_array_new_with_free_func(clear_process),
        .threads = g_ptr_array_new_with_free_func(clear_thread),
        .functions = g_ptr_array_new(),
        .sites = g_ptr_array_new(),
        .communicators = g_ptr_array_new(),
        .windows = g_ptr_array_new(),
        .files = g_ptr_array_new(),
        .ranks = g_ptr_array_new(),
        .complete = true,
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .store = new_store(),
    };
    return trace;
}

void trace_close(struct trace *trace) {
    if (!trace)
        return;
    GPtrArray *arrays[] = {trace->hosts, trace->processes,     trace->threads, trace->functions,
                           trace->sites, trace->communicators, trace->windows, trace->files,
                           trace->ranks, trace->warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    free_store(trace->store);
    g_free(trace);
}

static void read_images(struct trace *trace) {
    struct trace_store *store = trace->store;
    for (unsigned i = 0; i < store->images->len; i++)
        store->bytes += ((struct image *)store->images->pdata[i])->file.size;
    struct progress progress;
    progress_start(&progress, "checking the trace", store->bytes);
    for (unsigned i = 0; i < store->images->len; i++)
        image_read(trace, store->images->pdata[i], &progress);
    progress_end(&progress);
}

static bool has_call(const struct image *image) {
    return image->file.has_call || image->file.tally_count > 0;
}

static void add_process(struct trace *trace, struct image *image) {
    struct process *process = image->process = STORE_NEW(trace, struct process);
    *process = (struct process){
        .program = store_text(trace, image->file.header.program),
        .pid = image->file.header.pid,
        .rank = NO_RANK,
        .fate = image_fate(image),
        .image = image,
    };
    g_ptr_array_add(trace->processes, process);
    threads_form(trace, process);
    if (image->file.problems || image->lacks_definitions || process->fate == PROCESS_RUNNING)
        trace->store->unknown_function =
            definitions_intern_function(trace, "(unknown)", "unknown", LITL_ROLE_OTHER);
}

static void add_processes(struct trace *trace) {
    const GPtrArray *images = trace->store->images;
    bool any_has_call = false;
    for (unsigned i = 0; i < images->len; i++)
        any_has_call |= has_call(images->pdata[i]);
    for (unsigned i = 0; i < images->len; i++)
        if (!any_has_call || has_call(images->pdata[i]))
            add_process(trace, images->pdata[i]);
}

static int compare_processes(const void *left, const void *right) {
    const struct process *a = *(struct process *const *)left, *b = *(struct process *const *)right;
    return ORDER((unsigned)a->rank, (unsigned)b->rank) ?: ORDER(a->begin, b->begin);
}

static void list_processes(struct trace *trace) {
    for (unsigned i = 0; i < trace->processes->len; i++) {
        struct process *process = trace->processes->pdata[i];
        process->index = i;
        process->label = process->rank == NO_RANK
                             ? store_format(trace, "%s %u", process->program, process->pid)
                             : store_format(trace, "rank %d", process->rank);
        for (unsigned j = 0; j < process->threads->len; j++) {
            struct thread *thread = process->threads->pdata[j];
            thread->index = trace->threads->len;
            g_ptr_array_add(trace->threads, thread);
        }
        g_ptr_array_set_size(process->image->kept, 0);
    }
}

struct trace *trace_open(const char *const *paths, GError **error) {
    struct trace *trace = new_trace();
    if (!directories_read(trace, paths, error)) {
        trace_close(trace);
        return NULL;
    }
    read_images(trace);
    add_processes(trace);
    hosts_assign(trace);
    hosts_set_times(trace);
    g_ptr_array_sort(trace->processes, compare_processes);
    ranks_assign(trace);
    g_ptr_array_sort(trace->processes, compare_processes);
    communicators_identify(trace);
    handles_bind(trace);
    list_processes(trace);
    hosts_set_times(trace);
    alignment_align(trace);
    return trace;
}
