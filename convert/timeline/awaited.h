// Works out what a call that never returned was waiting for.
#pragma once

#include "convert/timeline/play.h"

// For the actor's innermost call. The result points into `ranks`, an empty array of int.
struct awaited awaited_by(struct play *play, struct actor *actor, GArray *ranks);
