// The GTG calls that converting a trace of lock_loop to Paje makes, and nothing else.
// usage: bare_paje PAIRS OUT
#include <GTG.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

#define SECONDS_A_CALL 15e-9

static void write_states(unsigned long pairs) {
    addContType(":t", "0", "Thread");
    addStateType(":c", ":t", "Call");
    addEntityValue(":c0", ":c", "pthread_mutex_lock", GTG_RED);
    addEntityValue(":c1", ":c", "pthread_mutex_unlock", GTG_BLUE);
    addContainer(0, ":t0", ":t", "0", "lock_loop", "0");
    double time = 0;
    for (unsigned long call = 0; call < 2 * pairs; call++) {
        time += SECONDS_A_CALL;
        pushState(time, ":c", ":t0", call % 2 ? ":c1" : ":c0");
        popState(time, ":c", ":t0");
    }
    destroyContainer(time, ":t0", ":t");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: bare_paje PAIRS OUT\n", stderr);
        return 2;
    }
    // GTG hands its file's name to a shell, so it gets a plain one.
    const char *name = basename(strdupa(argv[2]));
    setTraceType(PAJE);
    if (chdir(dirname(argv[2])) != 0 || initTrace("bare_paje", 0, GTG_FLAG_NONE) != TRACE_SUCCESS) {
        perror("bare_paje");
        return 1;
    }
    write_states(strtoul(argv[1], NULL, 10));
    endTrace();
    return rename("bare_paje.trace", name) != 0;
}
