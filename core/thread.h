// The life of threads: how each gets its stream, and when that is free for another.
#pragma once

#include "core/stream.h"

void thread_prepare(void);

// Gives the calling thread a stream with a window. NULL where memory has run out.
struct hairline_stream *thread_adopt(void);

// The stream of a thread about to be created, to be passed to thread_run as its start routine.
// It is taken by the creator, which can then record the new thread's number.
struct hairline_stream *thread_expect(void *(*routine)(void *), void *argument, bool of_library);
void *thread_run(void *stream);
void thread_never_ran(struct hairline_stream *stream);

// Needs the guard. Writes the last chunks where the caller is the only thread left, and returns
// whether it did. `may_go_on` leaves a thread alone that is inside a call.
bool thread_retire_all(bool may_go_on);

void thread_before_fork(void);
void thread_after_fork_in_parent(void);
void thread_after_fork_in_child(void);
