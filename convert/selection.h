// Reads --from, --to and --ranks, first as text and then against the trace that they apply to.
#pragma once

#include "convert/timeline/events.h"

struct selection_request {
    uint64_t from, to;
    GArray *ranges; // of ranks; NULL for all processes
};

// Each text may be NULL. Call `selection_request_clear` whatever the result.
bool selection_parse(struct selection_request *request, const char *from, const char *to,
                     const char *ranks, GError **error);
void selection_request_clear(struct selection_request *request);

// Fails where the trace has no such time or rank. Call `selection_clear` whatever the result.
bool selection_resolve(struct selection *selection, const struct selection_request *request,
                       const struct trace *trace, GError **error);
void selection_clear(struct selection *selection);
