#include "cli/cli.h"

#include "core/system.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *format_text(const char *format, va_list arguments) {
    char *result;
    if (vasprintf(&result, format, arguments) < 0)
        abort();
    return result;
}

char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *result = format_text(format, arguments);
    va_end(arguments);
    return result;
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = format_text(format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f)
            *letter = '?';
    // In one piece among other ranks' lines, and without a signal where nobody reads it.
    char *whole = text("hairline: %s\n", line);
    uint64_t mask = system_block_signals();
    system_write(STDERR_FILENO, whole, strlen(whole), -1);
    system_restore_signals(mask);
    free(whole);
    free(line);
}

const char *private_directory(void) {
    static char *directory;
    if (!directory) {
        char *self = realpath("/proc/self/exe", NULL);
        if (!self)
            QUIT(EXIT_FAILURE, "cannot find its own files: /proc/self/exe: %s", strerror(errno));
        directory = text("%s/lib/hairline", dirname(dirname(self)));
        free(self);
    }
    return directory;
}

int finish_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    say("cannot write the output: %s", strerror(errno));
    return EXIT_FAILURE;
}
