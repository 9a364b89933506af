// The program behind `hairline stats`, `hairline print` and `hairline convert`.
#include "convert/command.h"
#include "convert/text.h"

#include <signal.h>
#include <string.h>

int main(int argc, char **argv) {
    // A closed pipe ends the program quietly, also under a parent that ignores the signal.
    (void)signal(SIGPIPE, SIG_DFL);
    // Passing the file size limit is a failed write like any other.
    (void)signal(SIGXFSZ, SIG_IGN);

    const struct command *const commands[] = {&stats_command, &print_command, &convert_command};
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return command_main(commands[i], argc - 1, argv + 1);
    text_complain("this program is a part of hairline; see 'hairline --help'");
    return 2;
}
