// Numbers of one to nine bytes. The trailing one bits of the first byte count the bytes that
// follow, so neither direction needs a loop. Both may touch LITL_VARINT_MAX bytes.
#pragma once

#include <stdint.h>
#include <string.h>

enum { LITL_VARINT_MAX = 9, LITL_BYTE_VARINT_END = 1 << 7, LITL_SHORT_VARINT_END = 1 << 14 };

// For values below LITL_SHORT_VARINT_END.
static inline uint8_t *litl_put_short(uint8_t *out, uint32_t value) {
    uint32_t wide = value >= LITL_BYTE_VARINT_END;
    uint16_t bytes = (uint16_t)((value * 2 << wide) + wide);
    memcpy(out, &bytes, sizeof bytes);
    return out + 1 + wide;
}

static inline uint8_t *litl_put(uint8_t *out, uint64_t value) {
    if (value < LITL_SHORT_VARINT_END)
        return litl_put_short(out, (uint32_t)value);
    if (value >> 56) {
        *out = 0xff;
        memcpy(out + 1, &value, sizeof value);
        return out + LITL_VARINT_MAX;
    }
    unsigned size = (unsigned)(70 - __builtin_clzll(value)) * 37 >> 8; // divides by 7 up to 69
    uint64_t bytes = value << size | ((1U << (size - 1)) - 1);
    memcpy(out, &bytes, sizeof bytes);
    return out + size;
}

static inline const uint8_t *litl_get(const uint8_t *in, uint64_t *value) {
    uint64_t bytes;
    memcpy(&bytes, in, sizeof bytes);
    if (__builtin_expect((bytes & 3) != 3, 1)) {
        unsigned wide = bytes & 1;
        *value = (bytes & (wide ? 0xffff : 0xff)) >> (1 + wide);
        return in + 1 + wide;
    }
    if ((uint8_t)bytes == 0xff) {
        memcpy(value, in + 1, sizeof *value);
        return in + LITL_VARINT_MAX;
    }
    unsigned size = (unsigned)__builtin_ctzll(~bytes) + 1;
    *value = bytes << (64 - 8 * size) >> (64 - 7 * size);
    return in + size;
}

// Makes small negative numbers small.
static inline uint64_t litl_zigzag(uint64_t value) {
    return value << 1 ^ (0 - (value >> 63));
}

static inline uint64_t litl_unzigzag(uint64_t value) {
    return value >> 1 ^ (0 - (value & 1));
}
