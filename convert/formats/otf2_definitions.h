// Writes an OTF2 archive's definitions, each before its first use and with dense numbers.
#pragma once

#include "convert/formats/otf2_catalogue.h"

// `event_counts` has a uint64_t for each location.
void definitions_write(OTF2_Archive *archive, struct trace *trace,
                       const struct catalogue *catalogue, const GArray *event_counts);
