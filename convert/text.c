#include "convert/text.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// Format characters include those that reverse the direction of the rest of the line.
static bool is_printable(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT &&
           type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_printable(const char *text) {
    GString *printable = g_string_new(NULL);
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(character) && is_printable(character)) {
            g_string_append_unichar(printable, character);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(printable, "\\x%02x", (unsigned char)*text++);
        }
    }
    return g_string_free(printable, FALSE);
}

unsigned text_width(const char *text) {
    unsigned width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

void text_shorten(GString *text, unsigned width) {
    static const char gap[] = "...";
    long length = g_utf8_strlen(text->str, -1);
    if (length <= (long)width)
        return;
    long kept = (long)(width - strlen(gap));
    const char *from = g_utf8_offset_to_pointer(text->str, kept / 2);
    const char *to = g_utf8_offset_to_pointer(from, length - kept);
    gssize position = from - text->str;
    g_string_insert(g_string_erase(text, position, to - from), position, gap);
}

struct phrase text_of_count(uint64_t count) {
    struct phrase digits, grouped = {0};
    int length = g_snprintf(digits.text, sizeof digits.text, "%" PRIu64, count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = digits.text[from];
    }
    return grouped;
}

struct unit {
    const char *name;
    double size;
};

// Three significant digits, in the largest unit that leaves at least 1.
static struct phrase in_units(uint64_t amount, const struct unit *units, size_t count) {
    size_t chosen = count - 1;
    while (chosen > 0 && (double)amount < 0.9995 * units[chosen].size)
        chosen--;
    double value = (double)amount / units[chosen].size;
    int decimals = chosen == 0 ? 0 : (value < 9.995) + (value < 99.95);
    struct phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%.*f %s", decimals, value, units[chosen].name);
    return phrase;
}

struct phrase text_of_time(uint64_t nanoseconds) {
    static const struct unit units[] = {{"ns", 1},  {"us", 1e3},   {"ms", 1e6},
                                        {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}};
    return in_units(nanoseconds, units, G_N_ELEMENTS(units));
}

struct phrase text_of_bytes(uint64_t bytes) {
    static const struct unit units[] = {{"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20},
                                        {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"PiB", 0x1p50}};
    return in_units(bytes, units, G_N_ELEMENTS(units));
}

void text_append_counted(GString *text, uint64_t count, const char *one, const char *several) {
    g_string_append_printf(text, "%s %s", text_of_count(count).text, count == 1 ? one : several);
}

// Several times faster than printf, which would dominate the writing of long outputs.
void text_append_number(GString *text, uint64_t number) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append_len(text, digits + first, (gssize)(sizeof digits - first));
}

void text_append_ranks(GString *text, const int *ranks, unsigned count, unsigned most_ranges) {
    for (unsigned first = 0, ranges = 0; first < count; ranges++) {
        if (ranges == most_ranges) {
            g_string_append(text, ",...");
            return;
        }
        unsigned last = first;
        while (ranks[first] >= 0 && last + 1 < count && ranks[last + 1] == ranks[last] + 1)
            last++;
        if (ranges > 0)
            g_string_append_c(text, ',');
        if (ranks[first] < 0)
            g_string_append_c(text, '?');
        else
            g_string_append_printf(text, last > first ? "%d-%d" : "%d", ranks[first], ranks[last]);
        first = last + 1;
    }
}

void text_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    (void)fprintf(stderr, "hairline: %s\n", printable);
}
