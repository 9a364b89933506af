#include "convert/formats/worker.h"

#include "convert/error.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

// The worker's report is one of these bytes, then its cause or its warnings, each ended by a zero.
enum outcome { OUTCOME_FAILED = 1, OUTCOME_COMPLETE, OUTCOME_INCOMPLETE };

static int report_descriptor = -1;

static sigset_t interruptions(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        // Once blocked, an ignored signal would count: nohup must keep working.
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

sigset_t worker_defer_interruptions(void) {
    sigset_t deferred = interruptions();
    sigset_t previous;
    sigprocmask(SIG_BLOCK, &deferred, &previous);
    return previous;
}

static _Noreturn void report_and_exit(enum outcome outcome, const char *const *texts,
                                      size_t count) {
    dprintf(report_descriptor, "%c", outcome);
    for (size_t i = 0; i < count; i++)
        dprintf(report_descriptor, "%s%c", texts[i], 0);
    _exit(0);
}

void worker_give_up(const char *cause) {
    report_and_exit(OUTCOME_FAILED, &cause, 1);
}

static _Noreturn void work(const struct format *format, struct trace *trace,
                           const struct selection *selection, const char *path) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGXFSZ, SIG_IGN);   // so that a file-size limit is an error like a full disk
    (void)setlocale(LC_NUMERIC, "C"); // GTG prints times with printf
    unsigned known = trace->warnings->len;
    GError *error = NULL;
    if (!format->write(trace, selection, path, &error))
        worker_give_up(error->message);
    unsigned added = trace->warnings->len - known;
    report_and_exit(trace->complete ? OUTCOME_COMPLETE : OUTCOME_INCOMPLETE,
                    added ? (const char *const *)trace->warnings->pdata + known : NULL, added);
}

// Returns false when an interruption comes first, and leaves that signal pending.
static bool read_report(int descriptor, GString *report) {
    sigset_t deferred = interruptions();
    struct pollfd sources[] = {{.fd = descriptor, .events = POLLIN},
                               {.fd = signalfd(-1, &deferred, SFD_CLOEXEC), .events = POLLIN}};
    ssize_t size = 1;
    while (size > 0 && !sources[1].revents) {
        if (poll(sources, G_N_ELEMENTS(sources), -1) <= 0 || !sources[0].revents)
            continue;
        char piece[BUFSIZ];
        size = read(descriptor, piece, sizeof piece);
        g_string_append_len(report, piece, MAX(size, 0));
    }
    if (sources[1].fd >= 0)
        close(sources[1].fd);
    return !sources[1].revents;
}

static bool accept_report(const GString *report, struct trace *trace, GError **error) {
    if (report->str[0] == OUTCOME_FAILED)
        return FAIL(error, "%s", report->str + 1);
    trace->complete = report->str[0] == OUTCOME_COMPLETE;
    for (size_t at = 1; at < report->len; at += strlen(report->str + at) + 1)
        g_ptr_array_add(trace->warnings, g_strdup(report->str + at));
    return true;
}

static bool await_worker(pid_t worker, int descriptor, struct trace *trace, GError **error) {
    g_autoptr(GString) report = g_string_new(NULL);
    bool interrupted = !read_report(descriptor, report);
    if (interrupted)
        kill(worker, SIGKILL);
    int status = 0;
    while (waitpid(worker, &status, 0) < 0 && errno == EINTR)
        continue;
    if (interrupted)
        return FAIL(error, "interrupted");
    if (WIFSIGNALED(status))
        return FAIL(error, "the writer died: %s", g_strsignal(WTERMSIG(status)));
    if (report->len == 0)
        return FAIL(error, "the writer exited with status %d", WEXITSTATUS(status));
    return accept_report(report, trace, error);
}

bool worker_write(const struct format *format, struct trace *trace,
                  const struct selection *selection, const char *path, GError **error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "no pipe to the writer: %s", g_strerror(errno));
    pid_t worker = fork();
    if (worker == 0) {
        report_descriptor = ends[1];
        work(format, trace, selection, path);
    }
    int cause = errno;
    close(ends[1]);
    bool written = worker < 0 ? FAIL(error, "no process for the writer: %s", g_strerror(cause))
                              : await_worker(worker, ends[0], trace, error);
    close(ends[0]);
    return written;
}
