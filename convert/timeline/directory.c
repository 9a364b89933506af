#include "convert/timeline/directory.h"

#include "convert/error.h"
#include "convert/timeline/image.h"
#include "convert/timeline/order.h"
#include "litl/reader_io.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

enum { MOST_NAMED_FILES = 8 };

// The files that one host has left in one directory.
struct host_files {
    const char *host;
    bool has_ledger;
    struct litl_ledger ledger;
    unsigned whole;       // trace files with a header
    GHashTable *suspects; // paths of trace files that may never have got their header
};

struct directory {
    struct trace *trace;
    const char *path;
    GHashTable *names;
    GTree *hosts; // of struct host_files, by name
};

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
    return strverscmp(a, b);
}

static void free_host_files(void *host_files) {
    g_hash_table_unref(((struct host_files *)host_files)->suspects);
    g_free(host_files);
}

static struct host_files *files_of(struct directory *directory, const char *host) {
    struct host_files *files = g_tree_lookup(directory->hosts, host);
    if (files)
        return files;
    char *name = g_strdup(host);
    files = g_new0(struct host_files, 1);
    files->host = name;
    files->suspects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_tree_insert(directory->hosts, name, files);
    return files;
}

static void read_ledger(struct directory *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory->path, name, NULL);
    struct stat status;
    int descriptor = litl_open_plain(path, &status);
    if (descriptor < 0)
        return;
    struct host_files *files = files_of(directory, name + strlen(LITL_LEDGER_PREFIX));
    struct litl_ledger *ledger = &files->ledger;
    files->has_ledger = litl_read_at(descriptor, 0, ledger, sizeof *ledger) == sizeof *ledger &&
                        ledger->magic == LITL_LEDGER_MAGIC;
    close(descriptor);
}

static bool read_trace_file(struct directory *directory, const char *name, GError **error) {
    struct trace *trace = directory->trace;
    g_autofree char *path = g_build_filename(directory->path, name, NULL);
    g_autofree char *host = image_host_in_name(name);
    struct host_files *files = files_of(directory, host);
    struct image *image = image_new();
    enum litl_opening opening = litl_image_open(&image->file, path);
    if (opening == LITL_OPENED) {
        files->whole++;
        g_ptr_array_add(trace->store->images, image);
        return true;
    }
    if (opening == LITL_UNREADABLE)
        store_warn(trace, "%s cannot be read: %s", path, g_strerror(errno));
    else if (opening == LITL_NO_PLAIN_FILE)
        store_warn(trace, "%s is not a regular file, and is left out", path);
    else if (opening == LITL_NO_HEADER)
        g_hash_table_add(files->suspects, g_strdup(path));
    unsigned version = image->file.header.version;
    image_free(image);
    return opening != LITL_NEWER ||
           FAIL(error,
                "%s has format version %u, and this build reads up to version %u; read it with a "
                "newer Hairline",
                path, version, LITL_VERSION);
}

static void check_live_file(struct directory *directory, const char *name) {
    int stem = (int)(strlen(name) - strlen(LITL_LIVE_SUFFIX));
    g_autofree char *partner = g_strdup_printf("%.*s%s", stem, name, LITL_TRACE_SUFFIX);
    g_autofree char *host = image_host_in_name(name);
    if (!g_hash_table_contains(directory->names, partner))
        g_hash_table_add(files_of(directory, host)->suspects,
                         g_build_filename(directory->path, partner, NULL));
}

static void suspect_absent_numbers(struct directory *directory, struct host_files *files) {
    unsigned wanted = MIN(files->ledger.files - files->whole, MOST_NAMED_FILES);
    for (unsigned number = 0; number < files->ledger.next_number && wanted > 0; number++) {
        g_autofree char *name = g_strdup_printf("%s-%u%s", files->host, number, LITL_TRACE_SUFFIX);
        if (g_hash_table_contains(directory->names, name))
            continue;
        g_hash_table_add(files->suspects, g_build_filename(directory->path, name, NULL));
        wanted--;
    }
}

static gboolean check_host(void *name G_GNUC_UNUSED, void *host_files, void *state) {
    struct directory *directory = state;
    struct trace *trace = directory->trace;
    struct host_files *files = host_files;
    if (files->has_ledger && files->ledger.lost_calls > 0) {
        trace->lost_events += files->ledger.lost_calls;
        store_warn(trace,
                   "%s: %" G_GUINT64_FORMAT " calls on %s were not recorded, because their "
                   "processes could make no file",
                   directory->path, files->ledger.lost_calls, files->host);
    }
    if (files->has_ledger && files->ledger.lost_programs > 0)
        store_warn(trace,
                   "%s: %u of the programs started on %s ran untraced, because they could not "
                   "write there, as after a change of user",
                   directory->path, files->ledger.lost_programs, files->host);
    if (files->has_ledger && files->ledger.files <= files->whole)
        return FALSE;
    if (files->has_ledger)
        suspect_absent_numbers(directory, files);
    GList *paths = g_list_sort_with_data(g_hash_table_get_keys(files->suspects), compare_names, 0);
    for (GList *path = paths; path; path = path->next)
        store_warn(trace, "%s %s", (char *)path->data,
                   access(path->data, F_OK) == 0 ? "is cut short inside its header" : "is missing");
    g_list_free(paths);
    if (files->has_ledger && files->ledger.files - files->whole > MOST_NAMED_FILES)
        store_warn(trace, "%s holds only %u of the %u files from %s", directory->path, files->whole,
                   files->ledger.files, files->host);
    return FALSE;
}

static bool list_names(struct directory *directory, GError **error) {
    DIR *stream = opendir(directory->path);
    if (!stream && errno == ENOTDIR)
        return FAIL(error, "%s is not a trace; name the directory that `hairline run` wrote",
                    directory->path);
    if (!stream)
        return FAIL(error, "cannot open %s: %s; name a directory that `hairline run` wrote",
                    directory->path, g_strerror(errno));
    for (const struct dirent *entry; (entry = readdir(stream));)
        g_hash_table_add(directory->names, g_strdup(entry->d_name));
    closedir(stream);
    return true;
}

static bool read_files(struct directory *directory, GError **error) {
    // A running job adds files all the time. Ledgers that are read first count none too many.
    GHashTableIter iterator;
    void *name;
    for (g_hash_table_iter_init(&iterator, directory->names);
         g_hash_table_iter_next(&iterator, &name, NULL);)
        if (g_str_has_prefix(name, LITL_LEDGER_PREFIX))
            read_ledger(directory, name);
    g_hash_table_remove_all(directory->names);
    if (!list_names(directory, error))
        return false;

    g_autoptr(GList) names =
        g_list_sort_with_data(g_hash_table_get_keys(directory->names), compare_names, NULL);
    for (GList *each = names; each; each = each->next) {
        if (g_str_has_suffix(each->data, LITL_LIVE_SUFFIX))
            check_live_file(directory, each->data);
        if (g_str_has_suffix(each->data, LITL_TRACE_SUFFIX) &&
            !read_trace_file(directory, each->data, error))
            return false;
    }
    g_tree_foreach(directory->hosts, check_host, directory);
    return true;
}

static bool read_directory(struct trace *trace, const char *path, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GTree) hosts = g_tree_new_full(compare_names, NULL, g_free, free_host_files);
    struct directory directory = {trace, path, names, hosts};
    if (!list_names(&directory, error) || !read_files(&directory, error))
        return false;
    if (g_tree_nnodes(hosts) > 0)
        return true;
    if (g_hash_table_contains(names, LITL_JOB_FILE)) {
        store_warn(trace, "%s holds no %s file", path, LITL_TRACE_SUFFIX);
        return true;
    }
    return FAIL(error,
                "%s is not a trace: it holds no %s file; name the directory that `hairline run` "
                "wrote",
                path, LITL_TRACE_SUFFIX);
}

static bool check_one_job(const GPtrArray *images, GError **error) {
    const struct litl_image *first = NULL;
    for (unsigned i = 0; i < images->len; i++) {
        const struct litl_image *file = &((struct image *)images->pdata[i])->file;
        if (file->problems & LITL_BAD_HEADER)
            continue;
        if (!first)
            first = file;
        if (file->header.job != first->header.job)
            return FAIL(error, "%s and %s belong to different jobs; read one job at a time",
                        first->path, file->path);
    }
    return true;
}

static int compare_identities(const struct litl_header *a, const struct litl_header *b) {
    return strverscmp(a->host, b->host)
               ?: ORDER(a->start.monotonic_ns, b->start.monotonic_ns)
                      ?: ORDER(a->number, b->number) ?: ORDER(a->checksum, b->checksum);
}

// Among copies, the longest comes first.
static int compare_images(const void *left, const void *right) {
    const struct litl_image *a = &(*(struct image *const *)left)->file;
    const struct litl_image *b = &(*(struct image *const *)right)->file;
    return compare_identities(&a->header, &b->header)
               ?: ORDER(b->size, a->size) ?: ORDER(strlen(a->path), strlen(b->path));
}

static void drop_copies(struct trace *trace) {
    GPtrArray *images = trace->store->images;
    g_ptr_array_sort(images, compare_images);
    for (unsigned i = 1; i < images->len;) {
        const struct litl_image *kept = &((struct image *)images->pdata[i - 1])->file;
        const struct litl_image *file = &((struct image *)images->pdata[i])->file;
        if (compare_identities(&kept->header, &file->header) != 0) {
            i++;
            continue;
        }
        store_warn(trace, "%s is a copy of %s, and is left out", file->path, kept->path);
        g_ptr_array_remove_index(images, i);
    }
}

bool directories_read(struct trace *trace, const char *const *paths, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (const char *const *path = paths; *path; path++) {
        char *real_path = realpath(*path, NULL);
        if ((!real_path || g_hash_table_add(seen, real_path)) &&
            !read_directory(trace, *path, error))
            return false;
    }
    if (trace->store->images->len == 0)
        return FAIL(error, "%s holds nothing to read (%s); run the program again", paths[0],
                    trace->warnings->len ? (char *)trace->warnings->pdata[0]
                                         : "no process has recorded anything");
    drop_copies(trace);
    return check_one_job(trace->store->images, error);
}
