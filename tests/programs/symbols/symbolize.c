// Drives symbols/ for the tests. Reads hexadecimal addresses, one a line, and prints for each
//     NAME+OFFSET <tab> PATH:LINE
// with "??" for what is unknown. Exits with 1 where the object cannot be opened.
#include "symbols/debug_file.h"
#include "symbols/symbols.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static char *build_id_text, *debug_root;
static gint64 size, modified_ns;
static int copies = 1;

static const GOptionEntry options[] = {
    {"build-id", 0, 0, G_OPTION_ARG_STRING, &build_id_text, "the traced object's id", "HEX"},
    {"size", 0, 0, G_OPTION_ARG_INT64, &size, "its size", "BYTES"},
    {"modified", 0, 0, G_OPTION_ARG_INT64, &modified_ns, "its modification time", "NS"},
    {"debug-root", 0, 0, G_OPTION_ARG_FILENAME, &debug_root, "in place of /usr/lib/debug", "DIR"},
    {"copies", 0, 0, G_OPTION_ARG_INT, &copies, "hold it open this many times at once", "N"},
    {0},
};

static GArray *read_addresses(void) {
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (char text[64]; fgets(text, sizeof text, stdin);) {
        uint64_t address = strtoull(text, NULL, 16);
        g_array_append_val(addresses, address);
    }
    return addresses;
}

static struct symbol_file *open_object(const char *path) {
    uint8_t id[256];
    size_t id_size = 0;
    for (const char *hex = build_id_text; hex && hex[0] && hex[1] && id_size < sizeof id; hex += 2)
        id[id_size++] = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
    return symbol_file_open(path, id, id_size, (struct symbol_stamp){size, modified_ns});
}

static void print_answers(struct symbol_file *file, const GArray *addresses) {
    for (guint i = 0; i < addresses->len; i++) {
        uint64_t address = g_array_index(addresses, uint64_t, i), offset;
        const char *name = symbol_file_name(file, address, &offset);
        if (name)
            printf("%s+%" PRIu64 "\t", name, offset);
        else
            printf("??\t");
        struct symbol_line line;
        if (symbol_file_line(file, address, &line))
            printf("%s:%u\n", line.path, line.line);
        else
            printf("??\n");
    }
}

int main(int argc, char **argv) {
    GOptionContext *context = g_option_context_new("OBJECT < ADDRESSES");
    g_option_context_add_main_entries(context, options, NULL);
    bool parsed = g_option_context_parse(context, &argc, &argv, NULL);
    g_option_context_free(context);
    if (!parsed || argc != 2) {
        fprintf(stderr, "wrong usage: see symbolize --help\n");
        return 2;
    }
    if (debug_root)
        debug_file_root = debug_root;

    GArray *addresses = read_addresses();
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)symbol_file_close);
    int status = 0;
    for (int i = 0; i < copies; i++) {
        struct symbol_file *file = open_object(argv[1]);
        if (!file) {
            printf("no such object\n");
            status = 1;
            break;
        }
        g_ptr_array_add(files, file);
        print_answers(file, addresses);
    }
    g_ptr_array_unref(files);
    g_array_unref(addresses);
    return status;
}
