#include "convert/newest_trace.h"

#include "convert/error.h"
#include "litl/format.h"

#include <string.h>
#include <sys/stat.h>

enum { NOT_A_TRACE = -1 };

// Goes by the trace's own files, since writing a conversion into the directory changes its time.
static int64_t written_at(const char *directory) {
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    int64_t latest = NOT_A_TRACE;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (strcmp(name, LITL_JOB_FILE) != 0 && !g_str_has_suffix(name, LITL_TRACE_SUFFIX))
            continue;
        g_autofree char *path = g_build_filename(directory, name, NULL);
        struct stat status;
        if (stat(path, &status) == 0) {
            int64_t modified =
                (int64_t)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
            latest = MAX(latest, MAX(modified, 0));
        }
    }
    return latest;
}

char *newest_trace(GError **error) {
    g_autoptr(GDir) listing = g_dir_open(".", 0, NULL);
    char *newest = NULL;
    int64_t newest_time = NOT_A_TRACE;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int64_t time = written_at(name);
        // On a tie, which coarse file times allow, app.hairline is newer than app.hairline.1.
        if (time > newest_time || (newest && time == newest_time && strcmp(name, newest) < 0)) {
            g_free(newest);
            newest = g_strdup(name);
            newest_time = time;
        }
    }
    if (newest)
        return newest;
    if (written_at(".") != NOT_A_TRACE)
        return g_strdup(".");
    (void)FAIL(error, "there is no trace in the current directory; name one, or record one with "
                      "'hairline run PROGRAM'");
    return NULL;
}
