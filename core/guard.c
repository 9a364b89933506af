#include "core/guard.h"

#include "core/image.h"
#include "core/stream.h"
#include "core/system.h"

#include <errno.h>
#include <linux/futex.h>

enum { FREE, TAKEN, AWAITED };

struct guard guard_enter(void) {
    if (hairline_self.in_guard)
        return (struct guard){.nested = true};
    struct guard guard = {system_block_signals(), errno, false};
    hairline_self.in_guard = true;
    if (!__sync_bool_compare_and_swap(&image->lock, FREE, TAKEN))
        while (__atomic_exchange_n(&image->lock, AWAITED, __ATOMIC_ACQUIRE) != FREE)
            SYSTEM(futex, &image->lock, FUTEX_WAIT_PRIVATE, AWAITED);
    return guard;
}

void guard_leave(struct guard guard) {
    if (guard.nested)
        return;
    if (__atomic_exchange_n(&image->lock, FREE, __ATOMIC_RELEASE) == AWAITED)
        SYSTEM(futex, &image->lock, FUTEX_WAKE_PRIVATE, 1);
    hairline_self.in_guard = false;
    errno = guard.saved_errno;
    system_restore_signals(guard.signal_mask);
}
