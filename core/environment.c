#include "core/environment.h"

#include <stdio.h>
#include <string.h>

#define HIDDEN_VARIABLE "HAIRLINE_HIDDEN"

enum { JOB, PRELOAD, LIBRARY_PATH, SANITIZER, VARIABLES };

// All but the job are lists, in which our part goes first.
static const char *const names[VARIABLES] = {JOB_VARIABLE, "LD_PRELOAD", "LD_LIBRARY_PATH",
                                             "ASAN_OPTIONS"};
static const char *parts[VARIABLES] = {
    // AddressSanitizer refuses to start unless it is the first library.
    [SANITIZER] = "verify_asan_link_order=0",
};

static const char *value_of(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

const char *environment_value(char *const *environment, const char *name) {
    for (const char *value; environment && *environment; environment++)
        if ((value = value_of(*environment, name)))
            return value;
    return NULL;
}

void environment_prepare(const struct job *job, const char *directory) {
    static char job_text[JOB_TEXT_SIZE], path[PATH_MAX];
    job_format(job, job_text);
    parts[JOB] = job_text;
    parts[PRELOAD] = path;
    // LD_PRELOAD splits at spaces, and the search path does not.
    if (strchr(directory, ' ')) {
        snprintf(path, sizeof path, "%s", directory);
        parts[LIBRARY_PATH] = path;
        parts[PRELOAD] = ENVIRONMENT_LIBRARY;
    } else {
        snprintf(path, sizeof path, "%s/" ENVIRONMENT_LIBRARY, directory);
    }
}

static bool is_missing(char *const *environment, unsigned variable) {
    const char *value = environment_value(environment, names[variable]);
    if (!parts[variable] || !value)
        return parts[variable];
    // A job that an inner `hairline run` has set, and its library, take the place of ours.
    return variable != JOB &&
           !strstr(value, variable == PRELOAD ? ENVIRONMENT_LIBRARY : parts[variable]);
}

static size_t count_of(char *const *environment) {
    size_t count = 0;
    while (environment && environment[count])
        count++;
    return count;
}

size_t environment_room(char *const *environment) {
    size_t size = 0;
    for (unsigned i = 0; i < VARIABLES; i++) {
        const char *value = environment_value(environment, names[i]);
        if (is_missing(environment, i))
            size += strlen(names[i]) + strlen(parts[i]) + (value ? strlen(value) : 0) + 3;
    }
    size_t pointers = count_of(environment) + VARIABLES + 2;
    return size ? size + sizeof HIDDEN_VARIABLE "=" + VARIABLES + pointers * sizeof(char *) : 0;
}

static char **slot_of(char **environment, const char *name) {
    while (*environment && !value_of(*environment, name))
        environment++;
    return environment;
}

char **environment_complete(char *const *environment, bool hidden, char **room) {
    size_t count = count_of(environment), pointers = count + VARIABLES + 2;
    memset(room, 0, pointers * sizeof *room);
    for (size_t i = 0; i < count; i++)
        room[i] = environment[i];
    char *text = (char *)(room + pointers), added[VARIABLES + 1] = "";
    for (unsigned i = 0; i < VARIABLES; i++) {
        if (!is_missing(environment, i))
            continue;
        const char *value = environment_value(environment, names[i]);
        *slot_of(room, names[i]) = text;
        text = stpcpy(stpcpy(stpcpy(text, names[i]), "="), parts[i]);
        // An empty element of a search path would mean the current directory.
        if (value && *value)
            text = stpcpy(stpcpy(text, ":"), value);
        text++;
        added[strlen(added)] = (char)('0' + i);
    }
    if (hidden) {
        *slot_of(room, HIDDEN_VARIABLE) = text;
        stpcpy(stpcpy(text, HIDDEN_VARIABLE "="), added);
    }
    return room;
}

static void remove_slot(char **slot) {
    for (; *slot; slot++)
        slot[0] = slot[1];
}

void environment_hide(char **environment) {
    const char *added = environment_value(environment, HIDDEN_VARIABLE);
    if (!added)
        return;
    remove_slot(slot_of(environment, HIDDEN_VARIABLE));
    for (unsigned i = 0; i < VARIABLES; i++) {
        char **slot = slot_of(environment, names[i]);
        if (!strchr(added, (int)('0' + i)) || !*slot || !parts[i])
            continue;
        char *value = *slot + strlen(names[i]) + 1;
        size_t length = strlen(parts[i]);
        if (strcmp(value, parts[i]) == 0)
            remove_slot(slot);
        else if (strncmp(value, parts[i], length) == 0 && value[length] == ':')
            memmove(value, value + length + 1, strlen(value + length));
    }
}

static size_t add(char *text, size_t size, size_t length, const char *bytes, size_t count) {
    if (length + count < size)
        *(char *)mempcpy(text + length, bytes, count) = 0;
    return length + count;
}

size_t environment_quote(char *const *environment, bool hidden, char *text, size_t size) {
    size_t room_size = environment_room(environment), count = count_of(environment), length = 0;
    if (room_size == 0)
        return add(text, size, 0, "", 0);
    char *room[room_size / sizeof(char *) + 1];
    environment_complete(environment, hidden, room);
    for (size_t i = 0; room[i]; i++) {
        if (i < count && room[i] == environment[i])
            continue;
        length = add(text, size, length, "'", 1);
        for (const char *letter = room[i]; *letter; letter++)
            length = *letter == '\'' ? add(text, size, length, "'\\''", 4)
                                     : add(text, size, length, letter, 1);
        length = add(text, size, length, "' ", 2);
    }
    return length;
}
