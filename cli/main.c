// Picks the command.
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static int read_trace(char **arguments) {
    char *converter = arguments[-1] = text("%s/hairline-convert", private_directory());
    execv(converter, arguments - 1);
    if (errno == ENOENT)
        QUIT(EXIT_FAILURE, "this build only records; copy the trace to a machine with a full one");
    QUIT(EXIT_FAILURE, "cannot run %s: %s", converter, strerror(errno));
}

static const struct command {
    const char *name, *usage, *summary;
    int (*run)(char **arguments); // the first is the command's name
} commands[] = {
    {"run", "[OPTION...] PROGRAM...", "trace a program into PROGRAM.hairline/", run_command},
    {"stats", "[TRACE]", "say where the time went", read_trace},
    {"convert", "[TRACE] -f FORMAT", "write otf2, paje or otf for a viewer", read_trace},
    {"print", "[TRACE]", "list the events in time order", read_trace},
    {"modules", "", "show what this build can trace", modules_command},
    {0},
};

static void print_help(FILE *stream) {
    fputs("Usage: hairline COMMAND [ARGUMENT...]\n"
          "Traces unmodified MPI and pthread programs.\n\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "  %-7s %-23s %s\n", command->name, command->usage, command->summary);
    fputs("\nTRACE is the newest trace in the current directory unless given.\n"
          "`hairline COMMAND --help` lists a command's options; --version shows the version.\n",
          stream);
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *name = arguments[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return finish_output();
    }
    if (strcmp(name, "--version") == 0) {
        puts("hairline " PACKAGE_VERSION);
        return finish_output();
    }
    for (const struct command *command = commands; command->name; command++) {
        if (strcasecmp(name, command->name) == 0) {
            arguments[1] = (char *)command->name;
            return command->run(arguments + 1);
        }
    }
    QUIT(EXIT_USAGE, "'%s' is no command; see `hairline --help`", name);
}
