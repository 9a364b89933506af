// Opens forged traces, and spells out their events for tests to compare.
#pragma once

#include "convert/timeline/events.h"
#include "tests/unit/forge.h"
#include "tests/unit/unit.h"

#define EVERYTHING (&(struct selection){.to = UINT64_MAX})
#define PAIRINGS (EVENT_BIT(MATCH) | EVENT_BIT(UNMATCHED))

// Ends the test where the trace does not open.
struct trace *transcript_open(const char *directory);

// Audits a merged play, and returns its events of these kinds as "TIME:THREAD KIND DETAILS; ...".
// A pairing is "SEND TIME>RECEIVE TIME" with "?" for a missing end. Valid until the next call.
const char *transcript_of(struct trace *trace, const struct selection *selection, uint32_t kinds);

// Opens, plays everything, and closes.
const char *transcript_read(const char *directory, uint32_t kinds);
