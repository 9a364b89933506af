// Plays the records of one stream. It takes memory only between its first record and its last.
#pragma once

#include "convert/timeline/play.h"

struct strand {
    struct actor *actor;
    const struct litl_stream *stream;
    struct reading *reading; // NULL before and after
    bool is_exhausted;
    uint64_t time; // of its next record
    uint64_t lead; // how far it may get ahead of the others
};

// Plays all records up to and including `last_time`. Returns false once there is none left.
bool strand_play(struct play *play, struct strand *strand, uint64_t last_time);

// Only needed for one that has not been played to its end.
void strand_close(struct play *play, struct strand *strand);
