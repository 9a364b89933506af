// Lets a program say what its trace must hold. Each process writes lines to `expected.RANK`, and
// compare.py sets them against the statistics and the OTF2 records.
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

// With -DLARGE_COUNTS, COUNTED calls the forms that end in _c.
#ifdef LARGE_COUNTS
#define COUNTED(name, ...) CALL(name##_c, __VA_ARGS__)
typedef MPI_Count count_t;
typedef MPI_Aint displacement_t;
#else
#define COUNTED CALL
typedef int count_t;
typedef int displacement_t;
#endif

#if MPI_VERSION >= 4
#define PERSISTENT_CALL(caller, name, ...) caller(MPI_##name##_init, __VA_ARGS__)
#else
#include <mpi-ext.h>
#define PERSISTENT_CALL(caller, name, ...) caller(MPIX_##name##_init, __VA_ARGS__)
#endif

// For every call but the queries.
#define CALL(name, ...) (expect_call(#name), name(__VA_ARGS__))
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

// In the trace's numbering, which goes on through spawned worlds.
extern int world_rank, world_size;

void expect_call(const char *name);
__attribute__((format(printf, 1, 2))) void expect(const char *format, ...);
void expect_message(int to, int tag, long bytes);
void expect_collective(const char *operation, long sent, long received);
_Noreturn void fail(const char *condition, const char *file, int line);

// MPI_Init and MPI_Finalize, with the file of expectations.
void start(void);
void finish(void);

// For a program that starts and ends MPI in another way.
void expect_open(int rank, int size);
void expect_close(void);
