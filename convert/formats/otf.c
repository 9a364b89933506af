// OTF, the forerunner of OTF2, through GTG.
#include "convert/error.h"
#include "convert/formats/gtg_chart.h"
#include "convert/formats/output.h"

#include <GTGOTF.h>
#include <errno.h>

#define STEM "traces"
#define DEFINITIONS STEM ".0.def"

// GTG counts steps of 10 us, which would hide most calls. It is given times that make each step a
// nanosecond, and the resolution that it states, in hexadecimal, is then corrected.
#define GTG_STEPS_PER_SECOND 1e5
#define GTG_RESOLUTION "\nDTR186a0\n"
#define TRUE_RESOLUTION "\nDTR3b9aca00\n"

// GTG searches a list of all threads for each event.
enum { MOST_THREADS = 10000 };

static unsigned count_threads(const struct trace *trace, const struct selection *selection) {
    unsigned count = 0;
    for (unsigned i = 0; i < trace->threads->len; i++) {
        const struct thread *thread = trace->threads->pdata[i];
        count += selection_has(selection, thread->process) && thread->begin <= selection->to;
    }
    return count;
}

static double stretched(uint64_t nanoseconds) {
    return ((double)nanoseconds + 0.5) / GTG_STEPS_PER_SECOND;
}

static bool correct_definitions(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, DEFINITIONS, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    g_auto(GStrv) parts = g_strsplit(text, GTG_RESOLUTION, 2);
    if (g_strv_length(parts) != 2)
        return FAIL(error, "%s", "GTG has written no timer resolution, or an unknown one");
    g_autofree char *corrected =
        g_strconcat(parts[0], TRUE_RESOLUTION "DCMT\"" OUTPUT_SIGNATURE " " PACKAGE_VERSION "\"\n",
                    parts[1], NULL);
    return g_file_set_contents(path, corrected, -1, error);
}

static bool write_otf(struct trace *trace, const struct selection *selection, const char *path,
                      GError **error) {
    static const struct chart_format format = {
        .declare = OTFDefineContainer, .begin = OTFStartContainer, .time_of = stretched};
    unsigned threads = count_threads(trace, selection);
    if (threads > MOST_THREADS)
        return FAIL(
            error,
            "%u threads are more than the %d that OTF can take (OTF2 and Paje have no limit)",
            threads, MOST_THREADS);
    g_autofree char *stem = g_build_filename(path, STEM, NULL);
    setTraceType(OTF);
    if (initTrace(stem, 0, GTG_FLAG_NONE) != TRACE_SUCCESS)
        return FAIL(error, "%s", g_strerror(errno));
    chart_draw(&format, trace, selection, path);
    if (endTrace() != TRACE_SUCCESS)
        return FAIL(error, "%s", g_strerror(errno));
    return correct_definitions(path, error);
}

static bool wrote_otf(const char *path) {
    g_autofree char *definitions = g_build_filename(path, DEFINITIONS, NULL);
    return output_holds_only(path, STEM "\\.(otf|0\\.def|0\\.marker|[0-9a-f]+\\.events)") &&
           output_is_signed(definitions, "DV");
}

const struct format otf_format = {
    .name = "otf",
    .suffix = "-otf",
    .anchor = STEM ".otf",
    .write = write_otf,
    .wrote = wrote_otf,
};
