#include "convert/timeline/handles.h"

#include "convert/timeline/definitions.h"

struct known_window {
    struct hash_entry entry; // by communicator and occurrence
    struct window window;
};

struct binder {
    struct trace *trace;
    struct image *image;
    struct hash_table windows;
    GHashTable *window_counts; // by membership
    GHashTable *files;         // by path
    unsigned openings;
};

static struct membership *membership_at(struct binder *binder,
                                        const struct kept_definition *definition, unsigned number) {
    return communicators_find(binder->image, definition->numbers[number],
                              definition->numbers[DEFINED_AT]);
}

static struct persistent *new_persistent(struct binder *binder,
                                         const struct kept_definition *definition) {
    enum { MEANING = DEFINED_FIELDS, FIELDS };
    struct persistent *persistent = STORE_NEW(binder->trace, struct persistent);
    size_t count = MIN(definition->count - FIELDS, G_N_ELEMENTS(persistent->fields));
    memcpy(persistent->fields, &definition->numbers[FIELDS], count * sizeof *persistent->fields);
    persistent->meaning = (uint8_t)definition->numbers[MEANING];
    persistent->membership = count > 0 ? membership_at(binder, definition, FIELDS) : NULL;
    return persistent;
}

static struct window_use *new_window_use(struct binder *binder,
                                         const struct kept_definition *definition) {
    struct trace *trace = binder->trace;
    struct membership *membership = membership_at(binder, definition, DEFINED_FIELDS);
    if (!membership)
        return NULL;
    unsigned occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(binder->window_counts, membership));
    g_hash_table_insert(binder->window_counts, membership, GUINT_TO_POINTER(occurrence + 1));
    struct communicator *communicator = membership->communicator;
    struct known_window *known = hash_find(&binder->windows, occurrence, communicator->index);
    if (!known) {
        known = STORE_NEW(trace, struct known_window);
        known->window = (struct window){trace->windows->len, communicator};
        hash_add(&binder->windows, &known->entry, occurrence, communicator->index);
        g_ptr_array_add(trace->windows, &known->window);
    }
    struct window_use *use = STORE_NEW(trace, struct window_use);
    *use = (struct window_use){&known->window, membership};
    return use;
}

static struct opening *new_opening(struct binder *binder,
                                   const struct kept_definition *definition) {
    struct trace *trace = binder->trace;
    struct file *file = g_hash_table_lookup(binder->files, definition->text);
    if (!file) {
        file = STORE_NEW(trace, struct file);
        *file = (struct file){trace->files->len, definition->text};
        g_hash_table_insert(binder->files, (void *)file->path, file);
        g_ptr_array_add(trace->files, file);
    }
    struct opening *opening = STORE_NEW(trace, struct opening);
    unsigned mode = definition->numbers[DEFINED_FIELDS] & (LITL_FILE_READABLE | LITL_FILE_WRITABLE);
    *opening = (struct opening){file, binder->openings++, mode};
    return opening;
}

static void name_communicator(struct binder *binder, const struct kept_definition *definition) {
    const struct membership *membership = membership_at(binder, definition, DEFINED_HANDLE);
    if (membership && *definition->text)
        membership->communicator->name = definition->text;
}

static void bind_handle(struct binder *binder, const struct kept_definition *definition) {
    struct image *image = binder->image;
    uint64_t handle = definition->numbers[DEFINED_HANDLE], ticks = definition->numbers[DEFINED_AT];
    if (definition->type == LITL_DEFINE_COMMUNICATOR_NAME)
        name_communicator(binder, definition);
    else if (definition->type == LITL_DEFINE_PERSISTENT)
        bindings_add(&image->persistents, handle, ticks, new_persistent(binder, definition));
    else if (definition->type == LITL_DEFINE_WINDOW)
        bindings_add(&image->windows, handle, ticks, new_window_use(binder, definition));
    else if (definition->type == LITL_DEFINE_FILE)
        bindings_add(&image->openings, handle, ticks, new_opening(binder, definition));
}

void handles_bind(struct trace *trace) {
    g_autoptr(GHashTable) window_counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    struct binder binder = {.trace = trace, .window_counts = window_counts, .files = files};
    hash_init(&binder.windows);
    for (unsigned i = 0; i < trace->processes->len; i++) {
        struct image *image = binder.image = ((struct process *)trace->processes->pdata[i])->image;
        for (unsigned j = 0; j < image->kept->len; j++)
            bind_handle(&binder, image->kept->pdata[j]);
        bindings_sort(&image->persistents);
        bindings_sort(&image->windows);
        bindings_sort(&image->openings);
    }
    hash_clear(&binder.windows);
}
