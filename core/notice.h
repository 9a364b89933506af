// The few lines that the recorder writes to stderr: each kind once for a job on a host.
#pragma once

enum notice_kind { NOTICE_STOPPED, NOTICE_UNTRACED_LIBRARY };

// Remembers which file stderr is, so that nothing is written once the program has reused it.
void notice_prepare(void);

// Needs the guard.
void notice(enum notice_kind kind, const char *format, ...) __attribute__((format(printf, 2, 3)));
