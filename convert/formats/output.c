#include "convert/formats/output.h"

#include "convert/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_PREFIX ".hairline-convert-"

enum { SIGNED_BYTES = 4096, WALK_DESCRIPTORS = 4 };

// Leaves out staging directories, ours and those of killed conversions. NULL where unreadable.
static GPtrArray *names_in(const char *directory) {
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    if (!listing)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (!g_str_has_prefix(name, STAGING_PREFIX))
            g_ptr_array_add(names, g_strdup(name));
    return names;
}

bool output_is_signed(const char *file, const char *opening) {
    int descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char start[SIGNED_BYTES];
    ssize_t size = read(descriptor, start, sizeof start);
    close(descriptor);
    return size > (ssize_t)strlen(opening) && memcmp(start, opening, strlen(opening)) == 0 &&
           memmem(start, (size_t)size, OUTPUT_SIGNATURE, strlen(OUTPUT_SIGNATURE));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the pattern allows
static bool all_match(const char *directory, const char *prefix, const GRegex *regex) {
    g_autoptr(GPtrArray) names = names_in(directory);
    for (unsigned i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
        struct stat status;
        if (lstat(path, &status) != 0)
            return false;
        bool nested = S_ISDIR(status.st_mode);
        g_autofree char *relative = g_strconcat(prefix, names->pdata[i], nested ? "/" : "", NULL);
        if (!g_regex_match(regex, relative, 0, NULL) ||
            !(nested ? all_match(path, relative, regex) : S_ISREG(status.st_mode)))
            return false;
    }
    return names != NULL;
}

bool output_holds_only(const char *directory, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    return all_match(directory, "", regex);
}

static bool check_replaceable(const struct output *output, GError **error) {
    const struct format *format = output->format;
    struct stat status;
    if (lstat(output->path, &status) != 0)
        return errno == ENOENT || FAIL(error, "%s", g_strerror(errno));
    bool replaceable = !format->anchor && S_ISREG(status.st_mode) && format->wrote(output->path);
    if (format->anchor && S_ISDIR(status.st_mode)) {
        g_autoptr(GPtrArray) names = names_in(output->path);
        replaceable = names && (names->len == 0 || format->wrote(output->path));
    }
    return replaceable ||
           FAIL(error, "it exists and is not just an earlier %s output of Hairline", format->name);
}

// Follows symbolic links where the path exists, and drops trailing slashes where it does not.
static char *resolve(const char *path) {
    char resolved[PATH_MAX];
    char *copy = g_strdup(realpath(path, resolved) ? resolved : path);
    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/'; length--)
        copy[length - 1] = '\0';
    return copy;
}

bool output_open(struct output *output, const struct format *format, const char *path,
                 GError **error) {
    *output = (struct output){.format = format, .path = resolve(path)};
    if (!*path)
        return FAIL(error, "the name is empty");
    if (!check_replaceable(output, error))
        return false;
    // An existing directory stays in place: it may be a mount point, or a shell's working one.
    g_autofree char *home = g_file_test(output->path, G_FILE_TEST_IS_DIR)
                                ? g_strdup(output->path)
                                : g_path_get_dirname(output->path);
    g_autofree char *staging = g_build_filename(home, STAGING_PREFIX "XXXXXX", NULL);
    if (!g_mkdtemp(staging))
        return FAIL(error, "%s", g_strerror(errno));
    output->staging = g_steal_pointer(&staging);
    output->draft = g_build_filename(output->staging, "draft", NULL);
    return !format->anchor || mkdir(output->draft, ACCESSPERMS) == 0 ||
           FAIL(error, "%s", g_strerror(errno));
}

static bool move_entry(const char *name, const char *from, const char *to) {
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    return rename(source, target) == 0;
}

static bool move_entries_except(const char *kept, const char *from, const char *to) {
    g_autoptr(GPtrArray) names = names_in(from);
    for (unsigned i = 0; names && i < names->len; i++)
        if (strcmp(names->pdata[i], kept) != 0 && !move_entry(names->pdata[i], from, to))
            return false;
    return names != NULL;
}

// The old anchor goes first and the new one comes last, so that no mixture looks finished.
static bool exchange_entries(const struct output *output) {
    const char *anchor = output->format->anchor;
    return (move_entry(anchor, output->path, output->staging) || errno == ENOENT) &&
           move_entries_except(anchor, output->path, output->staging) &&
           move_entries_except(anchor, output->draft, output->path) &&
           move_entry(anchor, output->draft, output->path);
}

bool output_publish(const struct output *output, GError **error) {
    int directory = open(output->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0)
        flock(directory, LOCK_EX); // against a second conversion, where the file system can
    // The user may have put something there while the conversion ran.
    bool published = check_replaceable(output, error);
    if (published &&
        !(directory >= 0 ? exchange_entries(output) : rename(output->draft, output->path) == 0))
        published = FAIL(error, "%s", g_strerror(errno));
    if (directory >= 0)
        close(directory);
    return published;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position) {
    (void)remove(path);
    return 0;
}

void output_remove(const char *path) {
    nftw(path, remove_entry, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}

void output_close(struct output *output) {
    if (output->staging)
        output_remove(output->staging);
    g_free(output->path);
    g_free(output->staging);
    g_free(output->draft);
}
