// The groups of ranks that communicators consist of. Equal groups have one address.
#pragma once

#include "convert/timeline/store.h"

struct groups {
    struct trace *trace;
    GHashTable *by_members;
    GHashTable *by_recipe; // spares each of a group's members the work of spelling it out
    uint64_t allowance;    // of members that may still be spelled out
};

// What ranges count in: one group and then another, which may be NULL.
struct group_basis {
    const struct group *first, *second;
};

// The (first, count, stride) ranges of a definition that are still to be read.
struct group_ranges {
    const uint64_t *next, *end;
};

void groups_init(struct groups *groups, struct trace *trace);
void groups_clear(struct groups *groups);

// These return NULL for a malformed or far too large group. `first` may be NO_RANK.
struct group *groups_run(struct groups *groups, int first, uint64_t size);
struct group *groups_take(struct groups *groups, struct group_basis basis,
                          struct group_ranges *ranges, uint64_t size);
