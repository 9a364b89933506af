// `hairline print`.
#include "convert/command.h"
#include "convert/print.h"

static void write_lines(const GString *lines) {
    (void)fwrite(lines->str, 1, lines->len, stdout);
    command_check_output();
}

static bool run(struct trace *trace, G_GNUC_UNUSED const char *path,
                const struct selection *selection, G_GNUC_UNUSED GError **error) {
    print_events(trace, selection, write_lines);
    return true;
}

const struct command print_command = {
    .name = "print",
    .purpose = "Lists a trace's events in time order: the time in seconds, the thread, the event.",
    .run = run,
};
