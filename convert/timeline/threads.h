// Forms the threads of a process from its streams, and names them.
#pragma once

#include "convert/timeline/store.h"

// A process without a record gets a main thread with no stream.
void threads_form(struct trace *trace, struct process *process);

bool threads_lacks_beginning(const struct thread *thread);

// By the number that the file gives it; NULL for a thread that has no record.
struct thread *threads_find(const struct process *process, uint64_t number);
