#include "convert/error.h"
#include "convert/formats/format.h"
#include "convert/formats/output.h"
#include "convert/formats/worker.h"

#ifndef HAVE_OTF2
const struct format otf2_format = {.name = "otf2", .suffix = "", .missing_library = "libotf2"};
#endif
#ifndef HAVE_GTG
const struct format paje_format = {.name = "paje", .suffix = "", .missing_library = "GTG"};
const struct format otf_format = {.name = "otf", .suffix = "", .missing_library = "GTG"};
#endif

const struct format *format_named(const char *name) {
    static const struct format *const formats[] = {&otf2_format, &paje_format, &otf_format};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    return NULL;
}

bool format_convert(const struct format *format, struct trace *trace,
                    const struct selection *selection, const char *output, GError **error) {
    if (format->missing_library)
        return FAIL(error, "this build cannot write %s: install %s and build Hairline again",
                    format->name, format->missing_library);
    sigset_t usual_mask = worker_defer_interruptions();
    struct output place;
    g_autoptr(GError) cause = NULL;
    const char *advice = "name another output with -o";
    if (output_open(&place, format, output, &cause)) {
        if (worker_write(format, trace, selection, place.draft, &cause))
            output_publish(&place, &cause);
        else
            advice = "write elsewhere with -o, or less with --from, --to or --ranks";
    }
    output_close(&place);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    return !cause || FAIL(error, "cannot write %s: %s; %s", output, cause->message, advice);
}
