// The clock of records, and the anchors that tie it to real time.
#pragma once

#include "core/arch/arch.h"
#include "core/export.h"
#include "litl/format.h"

#include <stdbool.h>

extern HAIRLINE_EXPORT bool hairline_uses_counter;
HAIRLINE_EXPORT uint64_t hairline_monotonic_ns(void);

static inline uint64_t hairline_now(void) {
    return __builtin_expect(hairline_uses_counter, 1) ? arch_counter() : hairline_monotonic_ns();
}

void clock_choose(enum litl_clock clock);
struct litl_anchor clock_anchor(void);
