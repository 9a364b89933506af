// Where a conversion's files lie: in a hidden staging directory until they are whole, and then at
// the output, which only ever replaces Hairline's own earlier work.
#pragma once

#include "convert/formats/format.h"

// Each format puts this near the start of one of its files.
#define OUTPUT_SIGNATURE "Written by Hairline"

struct output {
    const struct format *format;
    char *path;
    char *staging; // a directory on the same file system
    char *draft;   // in `staging`, for `format->write`
};

// Refuses a `path` that is taken. Call `output_close` whatever the result.
bool output_open(struct output *output, const struct format *format, const char *path,
                 GError **error);
bool output_publish(const struct output *output, GError **error);
void output_close(struct output *output);

// Removes a draft, with all that it holds.
void output_remove(const char *path);

// For `format->wrote`. The file must also begin with `opening`.
bool output_is_signed(const char *file, const char *opening);
// Whether all that lies below `directory` is a plain file whose relative path matches the regular
// expression, or a directory whose path matches with a slash added.
bool output_holds_only(const char *directory, const char *pattern);
