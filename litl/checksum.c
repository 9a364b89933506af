#include "litl/checksum.h"

#include <string.h>

// Independent lanes keep the multiplier busy.
enum { LANES = 4, BLOCK = LANES * sizeof(uint64_t) };

static inline uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state << 29 | state >> 35;
}

static inline void mix_block(uint64_t lanes[LANES], const uint8_t *block) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < LANES; lane++) {
        uint64_t word;
        memcpy(&word, block + lane * sizeof word, sizeof word);
        lanes[lane] = mix(lanes[lane], word);
    }
}

uint64_t litl_checksum(const void *bytes, size_t size) {
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    const uint8_t *next = bytes;
    for (size_t blocks = size / BLOCK; blocks > 0; blocks--, next += BLOCK)
        mix_block(lanes, next);
    uint8_t tail[BLOCK] = {0};
    memcpy(tail, next, size % BLOCK);
    mix_block(lanes, tail);
    return mix(mix(mix(mix(size, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
}
