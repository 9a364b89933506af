// What the commands that read a trace share: their options, help, messages and exit status.
#pragma once

#include "convert/timeline/events.h"

#include <stdio.h>

enum { MOST_OWN_OPTIONS = 4 };

struct command_option {
    const char *name;
    char letter;          // or 0
    const char *argument; // as the help calls it
    const char *help;
    const char **value; // receives the argument
};

struct command {
    const char *name;
    const char *purpose;
    struct command_option options[MOST_OWN_OPTIONS + 1]; // up to the first without a name
    void (*print_more_help)(void);
    // Reads the options' values before the trace is opened. Its failure is wrong usage.
    bool (*prepare)(GError **error);
    // `path` is the first of the trace's directories.
    bool (*run)(struct trace *trace, const char *path, const struct selection *selection,
                GError **error);
};

extern const struct command stats_command, print_command, convert_command;

// `argv[0]` is the command's name. Returns the exit status.
int command_main(const struct command *command, int argc, char **argv);

// Ends the program, with a message, if a write to stdout has failed.
void command_check_output(void);
