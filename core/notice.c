#include "core/notice.h"

#include "core/process.h"
#include "core/system.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct stat stderr_at_start;

void notice_prepare(void) {
    system_stat(STDERR_FILENO, "", &stderr_at_start);
}

// A full pipe may never be read, and every thread would wait behind the guard.
static bool can_write(void) {
    struct stat now;
    struct pollfd room = {STDERR_FILENO, POLLOUT, 0};
    struct timespec patience = {.tv_nsec = 200000000};
    return system_stat(STDERR_FILENO, "", &now) == 0 && now.st_dev == stderr_at_start.st_dev &&
           now.st_ino == stderr_at_start.st_ino && SYSTEM(ppoll, &room, 1, &patience) != 0;
}

void notice(enum notice_kind kind, const char *format, ...) {
    static uint16_t said_without_ledger;
    uint16_t *said = process.ledger ? &process.ledger->said : &said_without_ledger;
    uint16_t bit = (uint16_t)(1U << kind);
    if (*said & bit || !can_write() || __atomic_fetch_or(said, bit, __ATOMIC_RELAXED) & bit)
        return;
    static char line[PATH_MAX + 256];
    char *end = stpcpy(line, "hairline: ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, sizeof line - (size_t)(end - line) - 1, format, arguments);
    va_end(arguments);
    for (; *end; end++)
        if ((unsigned char)*end < ' ')
            *end = '?';
    *end++ = '\n';
    system_write(STDERR_FILENO, line, (size_t)(end - line), -1);
}
