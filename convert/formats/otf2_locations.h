// Writes the records of any number of interleaved locations through a few event writers.
//
// An open writer costs 4 MB and a descriptor. So a location's records first wait in memory; when
// they are many it takes a free writer, and where there is none they wait on disk until it closes.
#pragma once

#include "convert/formats/otf2_record.h"

#include <glib.h>

// Its records' order: those on disk, those waiting, and then any that go straight to the writer.
struct location {
    OTF2_LocationRef id;
    OTF2_EvtWriter *writer;
    GByteArray *waiting;  // or NULL
    uint64_t first, last; // where its blocks start on disk; 0 for none
};

struct locations {
    OTF2_Archive *archive;
    OTF2_AttributeList *attributes;
    GArray *event_counts; // of uint64_t, by location
    unsigned writers;
    int scratch;
    uint64_t scratch_used;
    unsigned spilled; // locations with blocks on disk
};

// `draft` is the archive's directory.
void locations_open(struct locations *locations, OTF2_Archive *archive, const char *draft);
// Returns `event_counts`. Each location must have been closed.
GArray *locations_close(struct locations *locations);

void location_keep(struct locations *locations, struct location *location, struct record record,
                   const struct record_detail *detail);

// `detail` is NULL for a record without one.
static inline void location_add(struct locations *locations, struct location *location,
                                struct record record, const struct record_detail *detail) {
    if (G_LIKELY(location->writer))
        record_write(location->writer, locations->attributes, &record, detail);
    else
        location_keep(locations, location, record, detail);
}

// Frees the memory of a location that has no more records for a while.
void location_pause(struct locations *locations, struct location *location);
void location_close(struct locations *locations, struct location *location);
