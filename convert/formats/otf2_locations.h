// Writes the records of any number of interleaved locations through a few event writers.
//
// An open writer costs 4 MB and a descriptor. So a location's records first wait in memory; when
// they are many it takes a free writer, and where there is none they wait on disk until it closes.
#pragma once

#include "convert/formats/otf2_record.h"

#include <glib.h>

struct locations;

// `draft` is the archive's directory.
struct locations *locations_open(OTF2_Archive *archive, const char *draft);
void locations_write(struct locations *locations, const union record_slot *slots, size_t count);
// Each location must have had its RECORD_CLOSE. Returns their numbers of events, as uint64_t.
GArray *locations_close(struct locations *locations);
