// What the commands of `hairline` share. The command links libc alone, so that it starts at once
// and runs wherever the recorder does; traces are read by a program of their own.
#pragma once

enum { EXIT_USAGE = 2 };

int run_command(char **arguments);
int modules_command(char **arguments);

// One line on stderr. Control characters in it are replaced.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define QUIT(status, ...) (say(__VA_ARGS__), exit(status))

// As asprintf. The text lives until the command ends.
char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Where the recorder, its modules and the converter are.
const char *private_directory(void);

// The exit status of a command that has printed to stdout.
int finish_output(void);
