#include "convert/timeline/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_AFTER_US = 500000, THEN_EVERY_US = 100000 };

void progress_start(struct progress *progress, const char *activity, uint64_t total) {
    *progress = (struct progress){
        .activity = isatty(STDERR_FILENO) ? activity : NULL,
        .total = MAX(total, 1),
        .next_us = g_get_monotonic_time() + FIRST_AFTER_US,
    };
}

void progress_advance(void *state, uint64_t amount) {
    struct progress *progress = state;
    progress->done += amount;
    if (!progress->activity || g_get_monotonic_time() < progress->next_us)
        return;
    double share = (double)MIN(progress->done, progress->total) / (double)progress->total;
    (void)fprintf(stderr, "hairline: %s: %.0f%%\033[K\r", progress->activity, 100 * share);
    progress->next_us = g_get_monotonic_time() + THEN_EVERY_US;
    progress->is_shown = true;
}

void progress_end(struct progress *progress) {
    if (progress->is_shown)
        (void)fputs("\033[K", stderr);
}
