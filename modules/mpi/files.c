// MPI-IO: files, and the bytes that each read and write moves.
#include "modules/mpi/datatypes.h"

enum { ALONE = 0, TOGETHER = LITL_FILE_COLLECTIVE };

#define ENTER_FILE(operation, flags)                                                           \
    ENTER(&call, LITL_FILE_ACCESS, HANDLE(file), LITL_FILE_##operation, bytes_of(count, type), \
          flags)
#define FILE_PARAMETERS(data, at) \
    MPI_File file, at##_PARAMETER data *buffer, count_t count, MPI_Datatype type
#define FILE_ARGUMENTS(at) file, at##_ARGUMENT buffer, count, type
#define HERE_PARAMETER
#define HERE_ARGUMENT
#define AT_PARAMETER MPI_Offset offset,
#define AT_ARGUMENT offset,

// With a count of 0, a library may leave the status as it was.
#define BLOCKING(name, operation, data, at, flags)                                       \
    HOOK(name, FILE_PARAMETERS(data, at), MPI_Status *status) {                          \
        struct hairline_call call = CALL(name);                                          \
        status = STATUS_OR_OURS(status);                                                 \
        ENTER_FILE(operation, flags);                                                    \
        return LEAVE_WITH(&call, REAL(name)(FILE_ARGUMENTS(at), status), LITL_FILE_DONE, \
                          count && status ? status_bytes(status) : 0);                   \
    }
#define IMMEDIATE(name, operation, data, at, flags)                                    \
    HOOK(name, FILE_PARAMETERS(data, at), MPI_Request *request) {                      \
        struct hairline_call call = CALL(name);                                        \
        ENTER_FILE(operation, flags | LITL_FILE_NONBLOCKING);                          \
        return LEAVE_STARTED(&call, REAL(name)(FILE_ARGUMENTS(at), request), request); \
    }
#define SPLIT(name, operation, data, at, flags)                                     \
    HOOK(name##_begin, FILE_PARAMETERS(data, at)) {                                 \
        struct hairline_call call = CALL(name##_begin);                             \
        ENTER_FILE(operation, flags | LITL_FILE_NONBLOCKING);                       \
        return LEAVE_STARTED(&call, REAL(name##_begin)(FILE_ARGUMENTS(at)), &file); \
    }                                                                               \
    SPLIT_END(name##_end, data)

#ifdef LARGE_COUNTS
#define SPLIT_END(...)
#else
#define SPLIT_END(name, data)                                                                      \
    HOOK(name, MPI_File file, data *buffer, MPI_Status *status) {                                  \
        struct hairline_call call = CALL(name);                                                    \
        status = STATUS_OR_OURS(status);                                                           \
        ENTER(&call, LITL_AWAIT, HANDLE(file), 1);                                                 \
        return LEAVE_WITH(&call, REAL(name)(file, buffer, status), LITL_COMPLETE, HANDLE(file), 0, \
                          0, status ? status_bytes(status) : 0);                                   \
    }
#endif

// clang-format off
#define BOTH_WAYS(form, prefix, suffix, at, flags)               \
    form(MPI_File_##prefix##read##suffix, READ, void, at, flags) \
    form(MPI_File_##prefix##write##suffix, WRITE, const void, at, flags)
// clang-format on
BOTH_WAYS(BLOCKING, , , HERE, ALONE)
BOTH_WAYS(BLOCKING, , _shared, HERE, ALONE)
BOTH_WAYS(BLOCKING, , _all, HERE, TOGETHER)
BOTH_WAYS(BLOCKING, , _ordered, HERE, TOGETHER)
BOTH_WAYS(BLOCKING, , _at, AT, ALONE)
BOTH_WAYS(BLOCKING, , _at_all, AT, TOGETHER)
BOTH_WAYS(IMMEDIATE, i, , HERE, ALONE)
BOTH_WAYS(IMMEDIATE, i, _shared, HERE, ALONE)
BOTH_WAYS(IMMEDIATE, i, _all, HERE, TOGETHER)
BOTH_WAYS(IMMEDIATE, i, _at, AT, ALONE)
BOTH_WAYS(IMMEDIATE, i, _at_all, AT, TOGETHER)
BOTH_WAYS(SPLIT, , _all, HERE, TOGETHER)
BOTH_WAYS(SPLIT, , _ordered, HERE, TOGETHER)
BOTH_WAYS(SPLIT, , _at_all, AT, TOGETHER)

#ifndef LARGE_COUNTS
HOOK(MPI_File_open, MPI_Comm comm, const char *path, int mode, MPI_Info info, MPI_File *file) {
    struct hairline_call call = CALL(MPI_File_open);
    ENTER(&call, LITL_PLAIN);
    int result = REAL(MPI_File_open)(comm, path, mode, info, file);
    if (call.stream && result == MPI_SUCCESS)
        HAIRLINE_DEFINE(LITL_DEFINE_FILE, path, hairline_now(), HANDLE(*file),
                        (mode & MPI_MODE_WRONLY ? 0 : LITL_FILE_READABLE) |
                            (mode & MPI_MODE_RDONLY ? 0 : LITL_FILE_WRITABLE));
    return LEAVE_WITH(&call, result, LITL_FILE_ACCESS, HANDLE(*file), LITL_FILE_OPEN, 0, TOGETHER);
}

HOOK(MPI_File_close, MPI_File *file) {
    struct hairline_call call = CALL(MPI_File_close);
    ENTER(&call, LITL_FILE_ACCESS, file ? HANDLE(*file) : 0, LITL_FILE_CLOSE, 0, TOGETHER);
    return leave(&call, REAL(MPI_File_close)(file));
}
#endif
