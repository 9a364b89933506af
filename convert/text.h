// Text for people: names made safe for a terminal, numbers in human units, and messages.
// All that it adds is ASCII, so it reads the same in any locale.
#pragma once

#include <glib.h>
#include <stdint.h>

// Escapes control characters and bytes that are not UTF-8. The caller frees the result.
char *text_printable(const char *text);
// In terminal columns, of a printable text.
unsigned text_width(const char *text);
// Cuts the middle out of a printable text that has more than `width` characters.
void text_shorten(GString *text, unsigned width);

// A short text that needs no freeing: `text_of_time(1500).text` is "1.50 us".
struct phrase {
    char text[32];
};
struct phrase text_of_count(uint64_t count);
struct phrase text_of_time(uint64_t nanoseconds);
struct phrase text_of_bytes(uint64_t bytes);

// "1 rank", "2 ranks".
void text_append_counted(GString *text, uint64_t count, const char *one, const char *several);
void text_append_number(GString *text, uint64_t number);
// "0-3,7", as --ranks takes it. Stops with ",..." after `most_ranges`.
void text_append_ranks(GString *text, const int *ranks, unsigned count, unsigned most_ranges);

// Writes "hairline: " and one line to stderr.
void text_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
