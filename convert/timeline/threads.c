#include "convert/timeline/threads.h"

#include "convert/timeline/order.h"

static const struct litl_chunk *identity_of(const struct litl_stream *stream) {
    return &stream->extents->chunk;
}

static int compare_streams(const void *a, const void *b) {
    return ORDER(identity_of(*(struct litl_stream *const *)a)->thread,
                 identity_of(*(struct litl_stream *const *)b)->thread);
}

static struct thread *add_thread(struct trace *trace, struct process *process, uint32_t tid,
                                 struct thread_source source) {
    struct whole_thread {
        struct thread thread;
        struct thread_source source;
    } *whole = STORE_NEW(trace, struct whole_thread);
    whole->source = source;
    whole->thread = (struct thread){
        .number = process->threads->len, .process = process, .tid = tid, .source = &whole->source};
    g_ptr_array_add(process->threads, &whole->thread);
    return &whole->thread;
}

static void add_stream(struct thread *thread, struct litl_stream *stream) {
    struct thread_source *source = thread->source;
    source->streams = g_slist_prepend(source->streams, stream);
    source->begin_ticks = MIN(source->begin_ticks, stream->begin_ticks);
    source->end_ticks = MAX(source->end_ticks, stream->end_ticks);
    thread->of_library |=
        (stream->extents[stream->count - 1].chunk.flags & LITL_CHUNK_LIBRARY) != 0;
}

static void group_streams(struct trace *trace, struct process *process) {
    struct litl_image *file = &process->image->file;
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    for (size_t i = 0; i < file->stream_count; i++)
        if (file->streams[i].has_record &&
            identity_of(&file->streams[i])->stream != LITL_DEFINITION_STREAM)
            g_ptr_array_add(streams, &file->streams[i]);
    g_ptr_array_sort(streams, compare_streams);
    struct thread *thread = NULL;
    for (unsigned i = 0; i < streams->len; i++) {
        const struct litl_chunk *identity = identity_of(streams->pdata[i]);
        if (!thread || thread->source->number != identity->thread)
            thread = add_thread(trace, process, identity->tid,
                                (struct thread_source){identity->thread, NULL, UINT64_MAX, 0});
        add_stream(thread, streams->pdata[i]);
    }
}

static void apply_names(struct process *process) {
    enum { TID, TICKS };
    // A tid passes to its next thread once this one has ended: it may be named before it begins.
    struct bindings threads = {0};
    g_autoptr(GHashTable) previous = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < process->threads->len; i++) {
        struct thread *thread = process->threads->pdata[i];
        const struct thread *before = g_hash_table_lookup(previous, GUINT_TO_POINTER(thread->tid));
        bindings_add(&threads, thread->tid, before ? before->source->end_ticks + 1 : 0, thread);
        g_hash_table_insert(previous, GUINT_TO_POINTER(thread->tid), thread);
    }
    bindings_sort(&threads);
    const GPtrArray *kept = process->image->kept;
    for (unsigned i = 0; i < kept->len; i++) {
        const struct kept_definition *name = kept->pdata[i];
        if (name->type != LITL_DEFINE_THREAD_NAME)
            continue;
        struct thread *thread = bindings_find(&threads, name->numbers[TID], name->numbers[TICKS]);
        if (thread && *name->text)
            thread->name = name->text;
    }
    bindings_clear(&threads);
}

static const char *default_name(struct trace *trace, const struct thread *thread) {
    if (thread->tid == thread->process->pid)
        return "main";
    return store_format(trace, "%sthread %u", thread->of_library ? "library " : "", thread->number);
}

void threads_form(struct trace *trace, struct process *process) {
    process->threads = g_ptr_array_new();
    group_streams(trace, process);
    if (process->threads->len == 0)
        add_thread(trace, process, process->pid,
                   (struct thread_source){.begin_ticks = process->image->first_ticks});
    apply_names(process);
    for (unsigned i = 0; i < process->threads->len; i++) {
        struct thread *thread = process->threads->pdata[i];
        if (!thread->name)
            thread->name = default_name(trace, thread);
    }
}

bool threads_lacks_beginning(const struct thread *thread) {
    for (const GSList *each = thread->source->streams; each; each = each->next) {
        const struct litl_chunk *identity = identity_of(each->data);
        if (identity->stream == identity->thread)
            return identity->sequence > 0;
    }
    return true;
}

static int compare_number(const void *number, const void *thread) {
    return ORDER(*(const uint64_t *)number, (*(struct thread *const *)thread)->source->number);
}

struct thread *threads_find(const struct process *process, uint64_t number) {
    struct thread **found = bsearch(&number, process->threads->pdata, process->threads->len,
                                    sizeof *found, compare_number);
    return found && (*found)->source->streams ? *found : NULL;
}
