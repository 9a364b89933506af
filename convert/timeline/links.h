// Pairs the sides of intercommunicators whose groups do not know each other's ranks.
#pragma once

#include "convert/timeline/trace.h"

struct link_side {
    uint64_t key, remote_size;
    struct group *local;
    double completed_ns;
    bool is_decided;
    struct group *remote; // NULL where the other side was not traced
};

// Decides one pair of sides, or else one that has no other, and takes them out of `undecided`.
void links_decide(GPtrArray *undecided);
