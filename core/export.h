// Everything is hidden from the program, except its wrappers and what loaded modules need.
#pragma once

#define HAIRLINE_EXPORT __attribute__((visibility("default")))
#define HAIRLINE_INLINE static inline __attribute__((always_inline))
