// Paje, for ViTE and PajeNG, through GTG.
#include "convert/error.h"
#include "convert/formats/gtg_chart.h"
#include "convert/formats/output.h"
#include "convert/formats/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// GTG copies its file's name into a short buffer and hands it to a shell. So it gets this one,
// and runs in the draft's directory whenever it uses it.
#define STEM "gtg"

// GTG exports this without declaring it. It ignores failed writes, so only the stream knows of
// them.
FILE *pajeGetProcFile(void);

static void require(bool done) {
    if (!done)
        worker_give_up(g_strerror(errno));
}

static double seconds_of(uint64_t nanoseconds) {
    return (double)nanoseconds / 1e9;
}

static void check_stream(void) {
    require(!ferror_unlocked(pajeGetProcFile()));
}

static void begin_file(const char *directory) {
    int home = open(".", O_PATH | O_CLOEXEC);
    require(home >= 0 && chdir(directory) == 0);
    setTraceType(PAJE);
    require(initTrace(STEM, 0, GTG_FLAG_NONE) == TRACE_SUCCESS && fchdir(home) == 0);
    close(home);
    // ViTE warns of a comment, so the signature is the name of an unused type.
    addEventType(":signature", "0", OUTPUT_SIGNATURE " " PACKAGE_VERSION);
}

// Ending copies what has been written into the final file, and stops silently at a full disk.
static bool end_file(const char *directory, const char *name, GError **error) {
    require(fflush(pajeGetProcFile()) == 0 && chdir(directory) == 0);
    check_stream();
    off_t size = ftello(pajeGetProcFile());
    endTrace();
    struct stat status;
    if (stat(STEM ".trace", &status) != 0 || status.st_size < size)
        return FAIL(error, "%s", "no room for the copy that GTG makes of the file");
    require(rename(STEM ".trace", name) == 0);
    return true;
}

static bool write_paje(struct trace *trace, const struct selection *selection, const char *path,
                       GError **error) {
    static const struct chart_format format = {
        .begin = addContainer, .time_of = seconds_of, .check = check_stream};
    g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
    begin_file(directory);
    chart_draw(&format, trace, selection, path);
    return end_file(directory, name, error);
}

static bool wrote_paje(const char *path) {
    return output_is_signed(path, "%EventDef");
}

const struct format paje_format = {
    .name = "paje",
    .suffix = ".trace",
    .write = write_paje,
    .wrote = wrote_paje,
};
