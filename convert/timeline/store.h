// What the parts of the timeline share about an open trace, and its users do not see.
#pragma once

#include "convert/timeline/bindings.h"
#include "convert/timeline/clock.h"
#include "convert/timeline/hash.h"
#include "convert/timeline/pool.h"
#include "convert/timeline/trace.h"
#include "litl/reader.h"

// The ranks of one MPI_COMM_WORLD.
struct world {
    unsigned first_rank, size;
};

// A definition that waits until all images have been read.
struct kept_definition {
    enum litl_definition_type type;
    const char *text;
    size_t count;
    uint64_t numbers[];
};

struct image {
    struct litl_image file;
    struct process *process; // NULL for an image that is left out
    struct clock *clock;
    uint64_t first_ticks, last_ticks;
    uint64_t read_at_ns;      // in real time, which time namespaces share
    uint64_t unstopped_ticks; // if recording stopped early, it was after this
    bool lacks_definitions;
    bool lacks_messages; // and nothing says from when on

    GArray *anchors;       // of struct litl_anchor
    GHashTable *functions; // by number
    GArray *mappings;      // see objects.c
    GPtrArray *kept;       // of struct kept_definition
    struct {
        uint64_t world, rank, size; // the size is 0 outside MPI
    } claim;
    const struct world *world;
    bool has_communicator;
    uint64_t world_ticks; // when its world was set up; 0 where that is unknown

    struct bindings memberships; // of struct membership
    struct bindings persistents; // of struct persistent
    struct bindings windows;     // of struct window_use
    struct bindings openings;    // of struct opening
};

struct thread_source {
    uint32_t number; // as in the file
    GSList *streams; // of struct litl_stream, each with a record
    uint64_t begin_ticks, end_ticks;
};

struct trace_store {
    GPtrArray *images;
    GPtrArray *clocks;
    GPtrArray *owned; // memory that is freed with the trace
    GStringChunk *texts;
    GHashTable *warned;
    uint64_t bytes; // of all trace files

    GHashTable *functions;             // by name
    struct function *unknown_function; // only in a trace that may lack definitions
    GHashTable *objects;               // see objects.c
    struct hash_table sites;           // likewise
    struct hash_table sources;         // see places.c
    GPtrArray *memberships;            // of all processes
    struct pool locks;                 // of the latest play
};

// Cleared memory that lives as long as the trace.
void *store_allocate(struct trace *trace, size_t size);
#define STORE_NEW(trace, type) ((type *)store_allocate(trace, sizeof(type)))

// A valid UTF-8 copy that lives as long as the trace. Equal texts have one address.
const char *store_text(struct trace *trace, const char *text);
G_GNUC_PRINTF(2, 3) const char *store_format(struct trace *trace, const char *format, ...);

// Adds a warning, unless it has been given, and clears `complete`.
G_GNUC_PRINTF(2, 3) void store_warn(struct trace *trace, const char *format, ...);

// Bounds what a definition may make the reader allocate: a count that the files' size can justify.
uint64_t store_allowance(const struct trace *trace);
