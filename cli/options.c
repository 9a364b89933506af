#include "cli/options.h"

#include "cli/cli.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define SEPARATORS BLANKS ",;"

// Less would not hold a process's first windows.
enum { LEAST_MAX_SIZE = 128 << 10 };

static void set_output(struct run_options *options, const char *value, const char *source) {
    if (!*value)
        QUIT(EXIT_USAGE, "%s needs the name of a directory", source);
    options->output = value;
}

uint32_t options_default_modules(void) {
    uint32_t modules = 0;
    for (const struct catalog_module *module = catalog_modules; module->name; module++)
        modules |= module->by_default ? catalog_bit(module->name) : 0;
    return modules;
}

static uint32_t module_named(const char *name, const char *source) {
    for (const struct catalog_module *module = catalog_modules; module->name; module++) {
        if (strcasecmp(module->name, name) != 0)
            continue;
        if (!module_is_available(module))
            QUIT(EXIT_FAILURE, "this build cannot trace %s; `hairline modules` says why", name);
        return catalog_bit(module->name) | (module->part_of ? catalog_bit(module->part_of) : 0);
    }
    QUIT(EXIT_USAGE, "%s: there is no module '%s'; `hairline modules` lists them", source, name);
}

// A plus between two names only parts them.
static bool adds_to_default(const char *value) {
    for (const char *plus = value; (plus = strchr(plus, '+')); plus++)
        if (plus == value || strchr(SEPARATORS, plus[-1]))
            return true;
    return false;
}

static void set_modules(struct run_options *options, const char *value, const char *source) {
    uint32_t modules = adds_to_default(value) ? options_default_modules() : 0;
    char *words = text("%s", value), *rest = words;
    for (char *word; (word = strsep(&rest, SEPARATORS "+"));)
        modules |= *word ? module_named(word, source) : 0;
    free(words);
    if (!modules)
        QUIT(EXIT_USAGE, "%s names no module; `hairline modules` lists them", source);
    options->modules |= modules;
}

static void set_max_size(struct run_options *options, const char *value, const char *source) {
    static const char units[] = "bkmgt";
    char *unit;
    double bytes = strtod(value, &unit);
    bool has_number = unit != value;
    unit += strspn(unit, BLANKS);
    const char *power = *unit ? strchr(units, tolower((unsigned char)*unit)) : NULL;
    if (power && power > units) {
        bytes *= (double)(UINT64_C(1) << 10 * (power - units));
        unit += 1 + (tolower((unsigned char)unit[1]) == 'i');
    }
    unit += tolower((unsigned char)*unit) == 'b';
    if (!has_number || unit[strspn(unit, BLANKS)] || !(bytes < 0x1p62))
        QUIT(EXIT_USAGE, "%s: '%s' is no size; write it as 500M or 1.5G", source, value);
    if (bytes < LEAST_MAX_SIZE)
        QUIT(EXIT_USAGE, "%s: '%s' is less than the least size, 128K", source, value);
    options->max_size = (uint64_t)bytes;
}

static void set_quiet(struct run_options *options, const char *value, const char *source) {
    static const char *const words[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    char word[8] = "1", more;
    if (!value || sscanf(value, "%7s %c", word, &more) == 1) {
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            if (strcasecmp(word, words[i]) == 0) {
                options->quiet = i % 2;
                return;
            }
        }
    }
    QUIT(EXIT_USAGE, "%s: '%s' is neither yes nor no", source, value);
}

static const struct run_option {
    char letter; // or 0
    const char *name, *argument, *variable, *help;
    void (*set)(struct run_options *options, const char *value, const char *source);
} table[] = {
    {'o', "output", "DIR", "HAIRLINE_OUTPUT", "where the trace goes; PROGRAM.hairline by default",
     set_output},
    {'t', "trace", "MODULES", "HAIRLINE_TRACE",
     "trace only these, as in \"mpi pthread\"; +NAME adds to the default", set_modules},
    {0, "max-size", "SIZE", "HAIRLINE_MAX_SIZE",
     "only count calls beyond this, as in 500M; 45% of the free space by default", set_max_size},
    {'q', "quiet", NULL, "HAIRLINE_QUIET", "do not say where the trace is", set_quiet},
};
enum { OPTION_COUNT = sizeof table / sizeof *table, FIRST_LONG = 256 };

static void print_help(void) {
    puts("Usage: hairline run [OPTION...] PROGRAM [ARGUMENT...]\n"
         "Traces a program and all that it starts. mpirun may stand before or after `hairline "
         "run`.\n"
         "Each option may also be given as the variable beside it.\n");
    for (const struct run_option *option = table; option < table + OPTION_COUNT; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", option->name,
                 option->argument ? option->argument : "");
        if (option->letter)
            printf("  -%c, ", option->letter);
        else
            printf("      ");
        printf("%-18s %s\n        %s\n", usage, option->variable, option->help);
    }
}

static unsigned index_of(int found) {
    unsigned index = 0;
    while (index < OPTION_COUNT && found != table[index].letter && found != FIRST_LONG + (int)index)
        index++;
    return index;
}

// Returns one bit for each option that was given.
static unsigned parse_arguments(char **arguments, struct run_options *options) {
    struct option long_options[OPTION_COUNT + 2] = {
        [OPTION_COUNT] = {"help", no_argument, NULL, 'h'}};
    char letters[2 * OPTION_COUNT + 4] = "+:h", *next = letters + strlen(letters);
    for (unsigned i = 0; i < OPTION_COUNT; i++) {
        long_options[i] =
            (struct option){table[i].name, !!table[i].argument, NULL, FIRST_LONG + (int)i};
        if (table[i].letter)
            next += sprintf(next, "%c%s", table[i].letter, table[i].argument ? ":" : "");
    }
    int count = 0;
    while (arguments[count])
        count++;
    unsigned given = 0;
    for (int found, at = 1;
         (found = getopt_long(count, arguments, letters, long_options, NULL)) != -1; at = optind) {
        if (found == 'h') {
            print_help();
            exit(finish_output());
        }
        unsigned index = index_of(found);
        if (index == OPTION_COUNT)
            QUIT(EXIT_USAGE, "'%s' %s; see `hairline run --help`", arguments[at],
                 found == ':' ? "needs a value" : "is no option");
        char source[32];
        snprintf(source, sizeof source, "--%s", table[index].name);
        table[index].set(options, optarg, source);
        given |= 1U << index;
    }
    return given;
}

char **options_parse(char **arguments, struct run_options *options) {
    unsigned given = parse_arguments(arguments, options);
    for (unsigned i = 0; i < OPTION_COUNT; i++) {
        const char *value = getenv(table[i].variable);
        if (!(given & 1U << i) && value && value[strspn(value, BLANKS)])
            table[i].set(options, value, table[i].variable);
    }
    if (!arguments[optind])
        QUIT(EXIT_USAGE, "name the program to run, as in `hairline run ./app`");
    return arguments + optind;
}
