// Opens the file that a job's processes on one host share. A process holds a shared lock on it for
// as long as it keeps the mapping, which is how others see that the job still runs.
#pragma once

#include "core/job.h"
#include "litl/format.h"

// Both return minus the error on failure. Creating needs the directory's claim.
int ledger_open(const struct job *job, struct litl_ledger **ledger);
int ledger_create(const struct job *job, struct litl_ledger **ledger);
void ledger_close(struct litl_ledger *ledger);

// Whether a process still writes under the ledger of this name, of any job and host.
bool ledger_in_use(const char *directory, const char *name);
