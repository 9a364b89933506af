#include "convert/awaited.h"

#include "convert/text.h"
#include "convert/timeline/places.h"

enum { MOST_RANGES = 6 };

static char *describe_ranks(const struct awaited *awaited) {
    GString *text = g_string_new(awaited->rank_count == 1 ? "rank "
                                 : awaited->any_rank      ? "any of ranks "
                                                          : "ranks ");
    text_append_ranks(text, awaited->ranks, awaited->rank_count, MOST_RANGES);
    if (awaited->communicator)
        g_string_append_printf(text, " on %s", awaited->communicator->name);
    return g_string_free(text, FALSE);
}

static char *describe_lock(struct trace *trace, const struct awaited *awaited) {
    g_autofree char *name = place_variable_name(trace, awaited->lock->place);
    return awaited->thread ? g_strdup_printf("lock %s, held by %s", name, awaited->thread->name)
                           : g_strdup_printf("lock %s", name);
}

char *awaited_describe(struct trace *trace, const struct awaited *awaited) {
    if (!awaited)
        return NULL;
    if (awaited->object.address)
        return place_variable_name(trace, awaited->object);
    if (awaited->lock)
        return describe_lock(trace, awaited);
    if (awaited->thread)
        return g_strdup_printf("the end of %s", awaited->thread->name);
    if (awaited->rank_count)
        return describe_ranks(awaited);
    return awaited->communicator ? g_strdup(awaited->communicator->name) : NULL;
}
