// Knows the messages under way and the receives posted when a job stopped. That tells a call that
// can only end if its peer acts from one that was about to end when the job was killed.
#pragma once

#include "convert/stats/open_calls.h"
#include "convert/stats/study.h"

// Its one item is a struct in_flight. It only works for a job that stopped.
extern const struct analysis in_flight_analysis;
struct in_flight;

bool in_flight_needs_peer(const struct in_flight *flight, const struct open_call *call, int peer);
