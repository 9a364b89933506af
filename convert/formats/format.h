// The formats that `hairline convert` writes. Each is one entry in formats.c.
#pragma once

#include "convert/timeline/events.h"

struct format {
    const char *name;   // after -f
    const char *suffix; // of the default output, after the program's name
    const char *anchor; // the file that viewers open inside the output; NULL for a single file
    // Writes to `path`, which is an empty directory where the format has an anchor. It runs in a
    // process of its own, and its error is only the cause: see worker.h.
    bool (*write)(struct trace *trace, const struct selection *selection, const char *path,
                  GError **error);
    // Whether `path` is something that `write` made, and so may be replaced.
    bool (*wrote)(const char *path);
    const char *missing_library; // for a format that this build cannot write
};

extern const struct format otf2_format, paje_format, otf_format;

// NULL for an unknown name, in any letter case.
const struct format *format_named(const char *name);

// Converts under a hidden name, and moves the result to `output` only when it is whole.
bool format_convert(const struct format *format, struct trace *trace,
                    const struct selection *selection, const char *output, GError **error);
