#include "convert/timeline/store.h"

void *store_allocate(struct trace *trace, size_t size) {
    void *memory = g_malloc0(size);
    g_ptr_array_add(trace->store->owned, memory);
    return memory;
}

const char *store_text(struct trace *trace, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(trace->store->texts, valid);
}

const char *store_format(struct trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return store_text(trace, text);
}

void store_warn(struct trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *warning = store_text(trace, text);
    if (g_hash_table_add(trace->store->warned, (void *)warning))
        g_ptr_array_add(trace->warnings, g_strdup(warning));
    trace->complete = false;
}

uint64_t store_allowance(const struct trace *trace) {
    return (1 << 20) + 4 * trace->store->bytes;
}
