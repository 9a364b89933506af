// What mpirun, srun and their kin tell a process, read without talking to them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Whether a program of this name only starts others.
bool launchers_include(const char *program);

struct launch {
    uint64_t key;  // the same in all ranks of one launch, and different in the next
    uint32_t rank; // of `size`
    uint32_t size;
    uint32_t local_rank;
    uint32_t host_parts, parts; // the fraction of the ranks that run on this host
};

// Returns false where no launcher started this process. Finding the key may take some time.
bool launchers_describe(char *const *environment, bool with_key, struct launch *launch);
