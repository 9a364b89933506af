#include "convert/command.h"

#include "convert/error.h"
#include "convert/newest_trace.h"
#include "convert/selection.h"
#include "convert/text.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, FIRST_CODE_WITHOUT_LETTER = 256, HELP_COLUMN = 22 };

static const char *from, *to, *ranks, *help, *version;

static const struct command_option shared_options[] = {
    {"from", 0, "TIME", "start at this time since the start of the trace, as in 1.5s", &from},
    {"to", 0, "TIME", "stop at this time; units are ns, us, ms, s, min and h", &to},
    {"ranks", 0, "LIST", "read only these MPI ranks, as in 0,2,8-15", &ranks},
    {"help", 'h', NULL, "show this help", &help},
    {"version", 0, NULL, "show the version", &version},
};

enum { MOST_OPTIONS = MOST_OWN_OPTIONS + G_N_ELEMENTS(shared_options) };

struct option_list {
    const struct command_option *options[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 2];
    int count;
};

static void list_option(struct option_list *list, const struct command_option *option) {
    int code = option->letter ? option->letter : FIRST_CODE_WITHOUT_LETTER + list->count;
    list->long_options[list->count] = (struct option){
        option->name, option->argument ? required_argument : no_argument, NULL, code};
    list->options[list->count++] = option;
    char letter[] = {option->letter, option->argument ? ':' : '\0', '\0'};
    g_strlcat(list->letters, letter, sizeof list->letters);
}

static void list_options(struct option_list *list, const struct command *command) {
    *list = (struct option_list){.letters = ":"};
    for (const struct command_option *option = command->options; option->name; option++)
        list_option(list, option);
    for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++)
        list_option(list, &shared_options[i]);
}

static const struct command_option *option_with_code(const struct option_list *list, int code) {
    for (int i = 0; i < list->count; i++)
        if (list->long_options[i].val == code)
            return list->options[i];
    return NULL;
}

// Leaves the traces' names from `argv[optind]` on.
static bool read_options(const struct option_list *list, int argc, char **argv, GError **error) {
    for (int code;
         (code = getopt_long(argc, argv, list->letters, list->long_options, NULL)) >= 0;) {
        const struct command_option *option = option_with_code(list, code);
        if (code == ':')
            return FAIL(error, "%s needs a value", argv[optind - 1]);
        if (!option && optopt && !option_with_code(list, optopt))
            return FAIL(error, "unknown option -%c", optopt);
        if (!option)
            return FAIL(error, "unknown option %s", argv[optind - 1]);
        *option->value = option->argument ? optarg : "";
    }
    return true;
}

static void print_help(const struct command *command, const struct option_list *list) {
    printf("Usage: hairline %s [OPTION...] [TRACE...]\n%s\n\n"
           "TRACE is a trace's directory, by default the newest in the current directory.\n"
           "Several directories of one job are read as one trace.\n\n",
           command->name, command->purpose);
    for (int i = 0; i < list->count; i++) {
        const struct command_option *option = list->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->argument ? option->argument : "");
        printf("%*s %s\n", HELP_COLUMN - width, "", option->help);
    }
    if (command->print_more_help)
        command->print_more_help();
}

static bool run_on(const struct command *command, const char *const *paths,
                   const struct selection_request *request, GError **error) {
    struct trace *trace = trace_open(paths, error);
    if (!trace)
        return false;
    struct selection selection;
    bool done = selection_resolve(&selection, request, trace, error) &&
                command->run(trace, paths[0], &selection, error);
    (void)fflush(stdout);
    command_check_output();
    for (unsigned i = 0; i < trace->warnings->len; i++)
        text_complain("warning: %s", (const char *)trace->warnings->pdata[i]);
    selection_clear(&selection);
    trace_close(trace);
    return done;
}

static bool run(const struct command *command, char **paths,
                const struct selection_request *request, GError **error) {
    if (*paths)
        return run_on(command, (const char *const *)paths, request, error);
    g_autofree char *newest = newest_trace(error);
    return newest && run_on(command, (const char *[]){newest, NULL}, request, error);
}

int command_main(const struct command *command, int argc, char **argv) {
    struct option_list list;
    list_options(&list, command);
    g_autoptr(GError) error = NULL;
    struct selection_request request = {0};
    int status = EXIT_SUCCESS;
    if (!read_options(&list, argc, argv, &error)) {
        text_complain("%s; see 'hairline %s --help'", error->message, command->name);
        return EXIT_USAGE;
    }
    if (help)
        print_help(command, &list);
    else if (version)
        puts("hairline " PACKAGE_VERSION);
    else if (!selection_parse(&request, from, to, ranks, &error) ||
             (command->prepare && !command->prepare(&error)))
        status = EXIT_USAGE;
    else if (!run(command, argv + optind, &request, &error))
        status = EXIT_FAILURE;
    if (error)
        text_complain("%s", error->message);
    selection_request_clear(&request);
    (void)fflush(stdout);
    command_check_output();
    return status;
}

void command_check_output(void) {
    if (!ferror(stdout))
        return;
    text_complain("cannot write the output: %s; send it somewhere else", g_strerror(errno));
    exit(EXIT_FAILURE);
}
