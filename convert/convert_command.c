// `hairline convert`: chooses the format and the output's name.
#include "convert/command.h"
#include "convert/error.h"
#include "convert/formats/format.h"
#include "convert/text.h"

#define FORMAT_NAMES "otf2, paje or otf"

static const char *format_name, *output;
static const struct format *format;

static bool prepare(GError **error) {
    if (!format_name)
        return FAIL(error, "no format is given; add -f and one of " FORMAT_NAMES);
    g_autofree char *name = g_strstrip(g_strdup(format_name));
    format = format_named(name);
    return format || FAIL(error, "unknown format '%s'; choose " FORMAT_NAMES, format_name);
}

// app.hairline gives app.SUFFIX and app.hairline.2 gives app.2.SUFFIX, in the current directory.
static char *default_output(const char *trace_path) {
    g_autofree char *absolute = g_canonicalize_filename(trace_path, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autoptr(GRegex) ending = g_regex_new("\\.hairline(?=(\\.\\d+)?$)", G_REGEX_RAW, 0, NULL);
    g_autofree char *stem = g_regex_replace_literal(ending, name, -1, 0, "", 0, NULL);
    return g_strconcat(stem, format->suffix, NULL);
}

static bool run(struct trace *trace, const char *path, const struct selection *selection,
                GError **error) {
    g_autofree char *target = output ? g_strdup(output) : default_output(path);
    if (!format_convert(format, trace, selection, target, error))
        return false;
    g_autofree char *to_open = g_build_filename(target, format->anchor, NULL);
    g_autofree char *printable = text_printable(to_open);
    printf("hairline: wrote %s\n", printable);
    return true;
}

const struct command convert_command = {
    .name = "convert",
    .purpose = "Writes a trace in the format of a viewer such as Vampir or ViTE.",
    .options = {{"format", 'f', "FORMAT", FORMAT_NAMES, &format_name},
                {"output", 'o', "OUT", "where to write; by default named after the trace",
                 &output}},
    .prepare = prepare,
    .run = run,
};
