#include "scenarios.h"

#include <string.h>

const char *program_path;

static const struct {
    const char *name;
    void (*run)(void);
    bool starts_itself;
} scenarios[] = {
    {"persistent", persistent, false},
    {"outstanding", outstanding, false},
    {"polls", polls, false},
    {"huge", huge, false},
    {"windows", windows, false},
    {"files", files, false},
    {"connect", connect_halves, false},
    {"threads", threads, true},
    {"spawn", spawn, true},
    {"spawned", spawned, true},
#if MPI_VERSION >= 4
    {"partitioned", partitioned, false},
    {"exchanges", exchanges, false},
    {"blind_exchange", blind_exchange, false},
    {"session", session, true},
#endif
};

int main(int count, char **arguments) {
    int chosen = 0;
    program_path = arguments[0];
    while (chosen < LENGTH(scenarios) && strcmp(scenarios[chosen].name, arguments[count - 1]) != 0)
        chosen++;
    CHECK(chosen < LENGTH(scenarios));
    if (!scenarios[chosen].starts_itself)
        start();
    scenarios[chosen].run();
    if (!scenarios[chosen].starts_itself)
        finish();
}
