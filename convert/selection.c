#include "convert/selection.h"

#include "convert/error.h"
#include "convert/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define TO_THE_LAST_RANK UINT64_MAX

struct rank_range {
    uint64_t first, last;
};

// Returns 0 for an unknown unit. A bare number is in seconds, as `hairline print` shows times.
static uint64_t nanoseconds_in(const char *unit) {
    static const struct {
        const char *pattern;
        uint64_t nanoseconds;
    } units[] = {
        {"^n(s|sec)$", 1},
        {"^(u|µ|μ)(s|sec)$", 1000},
        {"^m(s|sec)$", 1000000},
        {"^(s|secs?|seconds?|)$", 1000000000},
        {"^min(ute)?s?$", 60000000000},
        {"^h(ours?)?$", 3600000000000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_regex_match_simple(units[i].pattern, unit, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return units[i].nanoseconds;
    return 0;
}

static bool parse_time(const char *option, const char *text, uint64_t *time, GError **error) {
    if (!text)
        return true;
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*((?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?)",
                                               text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    uint64_t unit = g_strv_length(parts) == 3 ? nanoseconds_in(g_strstrip(parts[2])) : 0;
    if (!unit)
        return FAIL(error,
                    "%s: '%s' is not a time; write one like 1.5s or 250ms, in ns, us, ms, s, "
                    "min or h",
                    option, text);
    long double nanoseconds = strtold(parts[1], NULL) * unit + 0.5L;
    *time = nanoseconds < 0x1p63L ? (uint64_t)nanoseconds : UINT64_MAX;
    return true;
}

static bool parse_rank(const char *text, uint64_t *rank) {
    return g_ascii_string_to_unsigned(text, 10, 0, INT32_MAX, rank, NULL);
}

static bool parse_range(const char *text, struct rank_range *range) {
    *range = (struct rank_range){0, TO_THE_LAST_RANK};
    if (g_ascii_strcasecmp(text, "all") == 0)
        return true;
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    const char *last = ends[1] ? ends[1] : ends[0];
    return parse_rank(ends[0], &range->first) && (!*last || parse_rank(last, &range->last)) &&
           range->first <= range->last;
}

static bool parse_ranges(const char *text, GArray *ranges) {
    g_autoptr(GRegex) dash = g_regex_new("\\s*(-|–|\\.\\.)\\s*", G_REGEX_RAW, 0, NULL);
    g_autofree char *tight = g_regex_replace_literal(dash, text, -1, 0, "-", 0, NULL);
    g_auto(GStrv) items = g_strsplit_set(tight, ",; \t\r\n", -1);
    for (char **item = items; *item; item++) {
        if (!**item)
            continue;
        struct rank_range range;
        if (!parse_range(*item, &range))
            return false;
        g_array_append_val(ranges, range);
    }
    return ranges->len > 0;
}

bool selection_parse(struct selection_request *request, const char *from, const char *to,
                     const char *ranks, GError **error) {
    *request = (struct selection_request){.to = UINT64_MAX};
    if (!parse_time("--from", from, &request->from, error) ||
        !parse_time("--to", to, &request->to, error))
        return false;
    if (to && request->from >= request->to)
        return FAIL(error, "--to %s is not after --from %s; both count from the start of the trace",
                    to, from ? from : "0");
    if (!ranks)
        return true;
    request->ranges = g_array_new(FALSE, FALSE, sizeof(struct rank_range));
    return parse_ranges(ranks, request->ranges) ||
           FAIL(error, "--ranks: '%s' is not a list of ranks; write one like 0,2,8-15", ranks);
}

void selection_request_clear(struct selection_request *request) {
    g_clear_pointer(&request->ranges, g_array_unref);
}

static bool mark_ranks(bool *marks, unsigned count, const GArray *ranges, GError **error) {
    for (unsigned i = 0; i < ranges->len; i++) {
        struct rank_range range = g_array_index(ranges, struct rank_range, i);
        uint64_t last = range.last == TO_THE_LAST_RANK ? MAX(range.first, count - 1) : range.last;
        if (last >= count)
            return FAIL(error, "--ranks: there is no rank %" PRIu64 "; choose among 0-%u", last,
                        count - 1);
        for (uint64_t rank = range.first; rank <= last; rank++)
            marks[rank] = true;
    }
    return true;
}

bool selection_resolve(struct selection *selection, const struct selection_request *request,
                       const struct trace *trace, GError **error) {
    *selection = (struct selection){.from = request->from, .to = request->to};
    if (request->from > trace->duration)
        return FAIL(error, "--from: the trace lasts only %s; choose an earlier time",
                    text_of_time(trace->duration).text);
    if (!request->ranges)
        return true;
    if (trace->ranks->len == 0)
        return FAIL(error, "--ranks: the trace has no MPI ranks; leave the option out");
    bool *marks = g_new0(bool, trace->ranks->len);
    selection->ranks = marks;
    return mark_ranks(marks, trace->ranks->len, request->ranges, error);
}

void selection_clear(struct selection *selection) {
    g_free((bool *)selection->ranks);
    selection->ranks = NULL;
}
