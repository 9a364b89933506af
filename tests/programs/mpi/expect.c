#include "expect.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int world_rank, world_size;

static FILE *expected;
static struct tally {
    const char *name;
    long calls;
} tallies[1024];

void expect_call(const char *name) {
    struct tally *tally = tallies;
    while (tally->name != name && !__sync_bool_compare_and_swap(&tally->name, NULL, name) &&
           tally->name != name)
        tally++;
    __atomic_fetch_add(&tally->calls, 1, __ATOMIC_RELAXED);
}

void expect(const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(expected, "%s\n", line);
}

void expect_message(int to, int tag, long bytes) {
    expect("message %d %d %d %ld", world_rank, to, tag, bytes);
}

void expect_collective(const char *operation, long sent, long received) {
    expect("collective %d %s %ld %ld", world_rank, operation, sent, received);
}

void fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: rank %d: not true: %s\n", file, line, world_rank, condition);
    exit(1);
}

void expect_open(int rank, int size) {
    char path[32];
    world_rank = rank;
    world_size = size;
    snprintf(path, sizeof path, "expected.%d", rank);
    expected = fopen(path, "w");
    CHECK(expected);
}

void expect_close(void) {
    for (const struct tally *tally = tallies; tally->name; tally++)
        expect("call %s %ld", tally->name, tally->calls);
    fclose(expected);
}

void start(void) {
    int rank, size;
    CALL(MPI_Init, NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    expect_open(rank, size);
}

void finish(void) {
    CALL(MPI_Finalize);
    expect_close();
}
