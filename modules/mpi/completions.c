// The calls that end requests. The recorder keeps no table of them: it writes down each handle
// with what its status says, and the reader knows which ones were receives.
#include "modules/mpi/hook.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum { ON_STACK = 16 };

// A send's status may be left as it was. This shows that, so that no stale bytes are recorded.
enum { UNTOUCHED = INT_MIN + 1 };

// Not every library fills in the flag for every kind of request.
static bool has_cancelled;

// What the real call overwrites or may leave out.
struct before {
    int count, status_count;
    MPI_Request *handles;
    MPI_Status *statuses; // the user's or ours
    int *sources;         // what the user's held
    void *allocated;
};

struct room {
    MPI_Request handles[ON_STACK];
    MPI_Status statuses[ON_STACK];
    int sources[ON_STACK];
};

static void *allocate(size_t size) {
    int saved = errno;
    void *memory = malloc(size);
    errno = saved;
    return memory;
}

// Remembers nothing where the call is not recorded, or there is no memory for it.
HAIRLINE_INLINE struct before remember(const struct hairline_call *call, struct room *room,
                                       int count, const MPI_Request *requests, int status_count,
                                       MPI_Status *statuses) {
    struct before before = {count, status_count, room->handles, room->statuses, NULL, NULL};
    int *sources = room->sources;
    if (!call->stream || !requests || count <= 0 || (!statuses && statuses != MPI_STATUSES_IGNORE))
        return (struct before){.statuses = statuses};
    if (count > ON_STACK) {
        before.allocated = allocate((size_t)count * sizeof(MPI_Request) +
                                    (size_t)status_count * (sizeof(MPI_Status) + sizeof(int)));
        if (!before.allocated)
            return (struct before){.statuses = statuses};
        before.statuses = before.allocated;
        before.handles =
            memcpy(before.statuses + status_count, requests, (size_t)count * sizeof *requests);
        sources = (int *)(before.handles + count);
    } else {
        // As a call of memcpy, this loop would cost more than the rest of the hook.
        for (int i = 0; i < count; i++)
            before.handles[i] = *(const volatile MPI_Request *)&requests[i];
    }
    if (statuses != MPI_STATUSES_IGNORE) {
        before.statuses = statuses;
        before.sources = sources;
    }
    for (int i = 0; i < status_count; i++) {
        if (before.sources)
            sources[i] = statuses[i].MPI_SOURCE;
        else
            before.statuses[i] = (MPI_Status){0};
        before.statuses[i].MPI_SOURCE = UNTOUCHED;
    }
    return before;
}

HAIRLINE_INLINE int forget(const struct before *before, int result) {
    for (int i = 0; before->sources && i < before->status_count; i++)
        if (before->statuses[i].MPI_SOURCE == UNTOUCHED)
            before->statuses[i].MPI_SOURCE = before->sources[i];
    if (before->allocated)
        free(before->allocated);
    return result;
}

HAIRLINE_INLINE void enter_wait(struct hairline_call *call, enum litl_meaning meaning,
                                const struct before *before) {
    int first = 0;
    while (first < before->count && before->handles[first] == MPI_REQUEST_NULL)
        first++;
    ENTER(call, meaning, first < before->count ? HANDLE(before->handles[first]) : 0,
          (uint64_t)before->count);
}

// `previous` is the handle that the call has last completed, or 0. Returns the new one.
HAIRLINE_INLINE uint64_t record_end(const struct hairline_call *call, enum litl_phase phase,
                                    uint64_t ticks, uint64_t previous, MPI_Request request,
                                    const MPI_Status *status) {
    uint64_t handle = HANDLE(request), meaning = previous ? LITL_COMPLETE_NEXT : LITL_COMPLETE;
    if (__builtin_expect(has_cancelled, 0) && status_is_cancelled(status)) {
        hairline_go_on(call, phase, ticks, HAIRLINE_VALUES(LITL_CANCELLED, handle));
        return previous;
    }
    if (status->MPI_SOURCE == UNTOUCHED)
        hairline_go_on(call, phase, ticks, HAIRLINE_VALUES(meaning, handle - previous));
    else
        hairline_go_on(call, phase, ticks,
                       HAIRLINE_VALUES(meaning, handle - previous, peer_of(status->MPI_SOURCE),
                                       tag_of(status->MPI_TAG), status_bytes(status)));
    return handle;
}

// The first `ended` statuses belong to the requests at `indices`, or else to the first requests.
// The last of them shares its record with the end of the call.
HAIRLINE_INLINE int leave_ended(const struct hairline_call *call, const struct before *before,
                                int result, int ended, const int *indices, bool is_poll) {
    if (!call->stream)
        return result;
    uint64_t ticks = 0, previous = 0;
    const MPI_Status *pending_status = NULL;
    MPI_Request pending = MPI_REQUEST_NULL;
    for (int i = 0; i < ended && i < before->status_count; i++) {
        int index = indices ? indices[i] : i;
        if (index < 0 || index >= before->count || before->handles[index] == MPI_REQUEST_NULL ||
            (result == MPI_ERR_IN_STATUS && before->statuses[i].MPI_ERROR == MPI_ERR_PENDING))
            continue;
        if (pending_status) {
            uint64_t handle =
                record_end(call, LITL_POINT, ticks, previous, pending, pending_status);
            // A few handles repeat as they are. Those of a long array only do in their steps.
            previous = before->count > ON_STACK ? handle : 0;
        } else {
            ticks = hairline_now();
        }
        pending = before->handles[index];
        pending_status = &before->statuses[i];
    }
    if (pending_status)
        record_end(call, LITL_LEAVE, ticks, previous, pending, pending_status);
    else
        leave_poll(call, result, &(int){!is_poll});
    return forget(before, result);
}

// A request that failed has ended too, where the library got as far as its status.
HAIRLINE_INLINE bool one_has_ended(const struct before *before, int result, const int *flag) {
    if (result == MPI_SUCCESS)
        return !flag || *flag;
    return before->count && before->statuses->MPI_SOURCE != UNTOUCHED;
}

// The libraries return this class as it is, without details in the code.
HAIRLINE_INLINE bool has_statuses(int result) {
    return result == MPI_SUCCESS || result == MPI_ERR_IN_STATUS;
}

HOOK(MPI_Wait, MPI_Request *request, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Wait);
    struct room room;
    struct before before = remember(&call, &room, 1, request, 1, status);
    enter_wait(&call, LITL_AWAIT, &before);
    int result = REAL(MPI_Wait)(request, before.statuses);
    return leave_ended(&call, &before, result, one_has_ended(&before, result, NULL), NULL, false);
}

HOOK(MPI_Test, MPI_Request *request, int *flag, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Test);
    struct room room;
    struct before before = remember(&call, &room, 1, request, 1, status);
    POLL(&call);
    int result = REAL(MPI_Test)(request, flag, before.statuses);
    return leave_ended(&call, &before, result, one_has_ended(&before, result, flag), NULL, true);
}

// Ends a receive, which the program may now free without a wait. Of another request's status,
// not even the flag need be filled in.
HOOK(MPI_Request_get_status, MPI_Request request, int *flag, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Request_get_status);
    struct room room;
    struct before before = remember(&call, &room, 1, &request, 1, status);
    POLL(&call);
    int result = REAL(MPI_Request_get_status)(request, flag, before.statuses);
    bool has_ended = one_has_ended(&before, result, flag);
    bool has_status = has_ended && before.count && before.statuses->MPI_SOURCE != UNTOUCHED;
    return leave_ended(&call, &before, result, has_status, NULL, !has_ended);
}

HOOK(MPI_Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Waitany);
    struct room room;
    struct before before = remember(&call, &room, count, requests, 1, status);
    enter_wait(&call, LITL_AWAIT_ANY, &before);
    int result = REAL(MPI_Waitany)(count, requests, index, before.statuses);
    return leave_ended(&call, &before, result, one_has_ended(&before, result, NULL), index, false);
}

HOOK(MPI_Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
    struct hairline_call call = CALL(MPI_Testany);
    struct room room;
    struct before before = remember(&call, &room, count, requests, 1, status);
    POLL(&call);
    int result = REAL(MPI_Testany)(count, requests, index, flag, before.statuses);
    return leave_ended(&call, &before, result, one_has_ended(&before, result, flag), index, true);
}

HAIRLINE_INLINE int wait_for_all(struct hairline_call call, struct room *room, int count,
                                 MPI_Request requests[], MPI_Status *statuses,
                                 typeof(PMPI_Waitall) *real) {
    struct before before = remember(&call, room, count, requests, count, statuses);
    enter_wait(&call, LITL_AWAIT, &before);
    int result = real(count, requests, before.statuses);
    if (__builtin_expect(result == MPI_SUCCESS, 1))
        return leave_ended(&call, &before, MPI_SUCCESS, before.count, NULL, false);
    return leave_ended(&call, &before, result, has_statuses(result) ? count : 0, NULL, false);
}

// The usual case has a copy of its own, from which the compiler drops most of the checks.
HOOK(MPI_Waitall, int count, MPI_Request requests[], MPI_Status *statuses) {
    struct hairline_call call = CALL(MPI_Waitall);
    struct room room;
    if (call.stream && requests && count > 0 && count <= ON_STACK &&
        statuses == MPI_STATUSES_IGNORE)
        return wait_for_all(call, &room, count, requests, MPI_STATUSES_IGNORE, REAL(MPI_Waitall));
    return wait_for_all(call, &room, count, requests, statuses, REAL(MPI_Waitall));
}

HOOK(MPI_Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses) {
    struct hairline_call call = CALL(MPI_Testall);
    struct room room;
    struct before before = remember(&call, &room, count, requests, count, statuses);
    POLL(&call);
    int result = REAL(MPI_Testall)(count, requests, flag, before.statuses);
    bool ended = result == MPI_SUCCESS ? *flag : has_statuses(result);
    return leave_ended(&call, &before, result, ended ? count : 0, NULL, true);
}

#define SOME(name, enter, is_poll)                                                               \
    HOOK(name, int count, MPI_Request requests[], int *ended, int indices[],                     \
         MPI_Status *statuses) {                                                                 \
        struct hairline_call call = CALL(name);                                                  \
        struct room room;                                                                        \
        struct before before = remember(&call, &room, count, requests, count, statuses);         \
        enter;                                                                                   \
        int result = REAL(name)(count, requests, ended, indices, before.statuses);               \
        return leave_ended(&call, &before, result,                                               \
                           before.count && has_statuses(result) ? *ended : 0, indices, is_poll); \
    }
SOME(MPI_Waitsome, enter_wait(&call, LITL_AWAIT_ANY, &before), false)
SOME(MPI_Testsome, POLL(&call), true)

HOOK(MPI_Cancel, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Cancel);
    has_cancelled = true;
    ENTER(&call, LITL_PLAIN);
    return leave(&call, REAL(MPI_Cancel)(request));
}

HOOK(MPI_Request_free, MPI_Request *request) {
    struct hairline_call call = CALL(MPI_Request_free);
    uint64_t handle = request ? HANDLE(*request) : 0;
    ENTER(&call, LITL_PLAIN);
    // A receive that was cancelled and is now freed takes no message, and only this shows it.
    int ended = 0;
    MPI_Status status = {0};
    if (call.stream && has_cancelled && request && MAY_ASK_ABOUT(*request, MPI_REQUEST_NULL))
        ASK(MPI_Request_get_status)(*request, &ended, &status);
    return LEAVE_WITH(&call, REAL(MPI_Request_free)(request),
                      ended && status_is_cancelled(&status) ? LITL_CANCELLED : LITL_REQUEST_FREE,
                      handle);
}
