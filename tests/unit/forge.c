#include "tests/unit/forge.h"

#include "litl/checksum.h"
#include "litl/definition.h"

#include <glib/gstdio.h>

enum { FIRST_PID = 1000, MESSAGE_BYTES = 8 };
#define SECOND UINT64_C(1000000000)

static char *directory;
static unsigned image_count;

static void remove_directory(void) {
    g_autoptr(GDir) entries = directory ? g_dir_open(directory, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        (void)g_remove(path);
    }
    if (directory)
        g_rmdir(directory);
    g_clear_pointer(&directory, g_free);
}

const char *forge_directory(void) {
    if (!directory)
        (void)atexit(remove_directory);
    remove_directory();
    image_count = 0;
    return directory = g_dir_make_tmp("hairline-XXXXXX", NULL);
}

static void free_stream(void *stream) {
    g_free(((struct forge_stream *)stream)->writer.window);
    free(stream);
}

void forge_define(struct forge_image *image, enum litl_definition_type type, const char *text,
                  const uint64_t *numbers, size_t count) {
    struct litl_definition definition = {type, count, numbers, {text, NULL}};
    g_autofree uint8_t *bytes = g_malloc(litl_definition_bound(&definition));
    g_byte_array_append(image->definitions, bytes, litl_definition_put(bytes, &definition) - bytes);
}

struct forge_image *forge_image(const char *host) {
    unsigned number = image_count++;
    struct forge_image *image = g_new(struct forge_image, 1);
    *image = (struct forge_image){
        .stem = g_strdup_printf("%s/%s-%u", directory, host, number),
        .header = {.magic = LITL_TRACE_MAGIC,
                   .version = LITL_VERSION,
                   .size = sizeof image->header,
                   .pid = FIRST_PID + number,
                   .number = number,
                   .start = {0, 0, 1000 * SECOND},
                   .opened = {SECOND, SECOND, 1001 * SECOND},
                   .program = "forged"},
        .live = {.magic = LITL_LIVE_MAGIC,
                 .first_window = LITL_WINDOW_ALIGNMENT,
                 .committed = sizeof image->header},
        .window_size = 16 * LITL_WINDOW_ALIGNMENT,
        .chunks = g_byte_array_new(),
        .definitions = g_byte_array_new(),
        .streams = g_ptr_array_new_with_free_func(free_stream),
    };
    g_strlcpy(image->header.host, host, sizeof image->header.host);
    forge_define(image, LITL_DEFINE_FUNCTION, "call", NUMBERS(FORGE_CALL, LITL_ROLE_OTHER));
    forge_define(image, LITL_DEFINE_FUNCTION, "other", NUMBERS(FORGE_OTHER, LITL_ROLE_OTHER));
    forge_define(image, LITL_DEFINE_FUNCTION, "poll", NUMBERS(FORGE_POLL, LITL_ROLE_WAIT));
    return image;
}

struct forge_image *forge_rank(const char *host, uint64_t world, unsigned rank, unsigned size) {
    struct forge_image *image = forge_image(host);
    forge_define(image, LITL_DEFINE_RANK, NULL, NUMBERS(world, rank, size));
    forge_define(image, LITL_DEFINE_COMMUNICATOR, NULL,
                 NUMBERS(1, FORGE_WORLD, 1, LITL_ORIGIN_WORLD, 0, 0, size, 0));
    return image;
}

struct forge_stream *forge_stream(struct forge_image *image, uint32_t thread) {
    struct forge_stream *stream = aligned_alloc(_Alignof(struct forge_stream), sizeof *stream);
    memset(stream, 0, sizeof *stream);
    g_ptr_array_add(image->streams, stream);
    uint32_t number = image->streams->len;
    thread = thread ? thread : number;
    stream->image = image;
    stream->identity = (struct litl_chunk){
        .stream = number, .thread = thread, .tid = image->header.pid + FIRST_PID * (thread - 1)};
    struct litl_window *window = g_malloc0(image->window_size);
    window->magic = LITL_WINDOW_MAGIC;
    window->size = image->window_size;
    litl_writer_start(&stream->writer, window, &stream->identity);
    return stream;
}

void forge_world(struct forge_stream **ranks, uint64_t world, unsigned size) {
    for (unsigned rank = 0; rank < size; rank++) {
        ranks[rank] = forge_stream(forge_rank("host", world, rank, size), 0);
        INSTANT(ranks[rank], 1, LITL_PLAIN);
    }
}

void forge_end_all(struct forge_stream **ranks, unsigned size, void (*end)(struct forge_image *)) {
    for (unsigned rank = 0; rank < size; rank++)
        end(ranks[rank]->image);
}

static void append_chunk(GByteArray *file, const struct litl_chunk *chunk) {
    g_byte_array_append(file, (const void *)chunk, sizeof *chunk + chunk->size);
}

void forge_write_chunk(struct forge_stream *stream, uint32_t flags) {
    const struct litl_chunk *chunk = litl_writer_seal(&stream->writer, flags);
    if (--stream->image->lost_chunk != 0)
        append_chunk(stream->image->chunks, chunk);
}

void forge_flush(struct forge_stream *stream) {
    struct litl_writer *writer = &stream->writer;
    forge_write_chunk(stream, 0);
    stream->image->live.committed = sizeof stream->image->header + stream->image->chunks->len;
    stream->identity.sequence++;
    stream->identity.first_ticks = writer->last_ticks;
    litl_writer_start(writer, writer->window, &stream->identity);
    for (unsigned i = 0; i < stream->depth; i++) {
        const struct litl_record *call = &stream->open_calls[i];
        uint32_t function = (uint32_t)litl_function_of(call->words[LITL_HEAD]);
        uint64_t words[] = {litl_head(LITL_RESUME, LITL_PLAIN, 1, function), call->words[LITL_SITE],
                            call->ticks};
        litl_append(writer, words, 0);
    }
}

void forge_append(struct forge_stream *stream, const uint64_t *words, uint64_t ticks) {
    while (!litl_append(&stream->writer, words, ticks))
        forge_flush(stream);
}

void forge_record(struct forge_stream *stream, uint64_t ticks, enum litl_phase phase,
                  const uint64_t *numbers, size_t count) {
    struct litl_record record = {
        ticks, {litl_head(phase, numbers[0], (unsigned)count - 1, FORGE_CALL), FORGE_SITE}};
    memcpy(&record.words[LITL_FIELDS], numbers + 1, (count - 1) * sizeof *numbers);
    forge_append(stream, record.words, ticks);
    if (phase == LITL_ENTER && stream->depth < LITL_MAX_NESTING)
        stream->open_calls[stream->depth++] = record;
    else if (phase == LITL_LEAVE && stream->depth > 0)
        stream->depth--;
}

void forge_send(struct forge_stream *stream, uint64_t ticks, uint64_t communicator, int peer) {
    ENTER(stream, ticks, LITL_SEND, communicator, peer, 0, MESSAGE_BYTES);
    LEAVE(stream, ticks + 1, LITL_PLAIN);
}

void forge_receive(struct forge_stream *stream, uint64_t ticks, uint64_t communicator, int peer) {
    ENTER(stream, ticks - 1, LITL_RECEIVE, communicator, peer, 0);
    LEAVE(stream, ticks, LITL_RECEIVED, peer, 0, MESSAGE_BYTES);
}

static void append_sealed(GByteArray *file, struct litl_chunk identity, const GByteArray *payload) {
    identity.magic = LITL_CHUNK_MAGIC;
    identity.size = payload ? payload->len : 0;
    struct litl_chunk *chunk = g_malloc(sizeof *chunk + identity.size);
    *chunk = identity;
    if (payload)
        memcpy(chunk + 1, payload->data, payload->len);
    chunk->checksum = litl_chunk_checksum(chunk);
    append_chunk(file, chunk);
    g_free(chunk);
}

static void write_file(const struct forge_image *image, const char *suffix, GByteArray *bytes) {
    g_autofree char *path = g_strconcat(image->stem, suffix, NULL);
    FILE *file = fopen(path, "we");
    g_assert(file);
    size_t written = fwrite(bytes->data, 1, bytes->len, file);
    int closed = fclose(file);
    g_assert(written == bytes->len && closed == 0);
}

static void write_and_free(struct forge_image *image) {
    image->header.checksum = litl_header_checksum(&image->header);
    g_byte_array_prepend(image->chunks, (const void *)&image->header, sizeof image->header);
    write_file(image, LITL_TRACE_SUFFIX, image->chunks);
    g_byte_array_unref(image->chunks);
    g_byte_array_unref(image->definitions);
    g_ptr_array_unref(image->streams);
    g_free(image->stem);
    g_free(image);
}

void forge_exit(struct forge_image *image) {
    for (unsigned i = 0; i < image->streams->len; i++)
        forge_write_chunk(image->streams->pdata[i], LITL_CHUNK_LAST);
    append_sealed(image->chunks, (struct litl_chunk){.flags = LITL_CHUNK_LAST}, image->definitions);
    append_sealed(image->chunks,
                  (struct litl_chunk){.sequence = image->streams->len + 1, .flags = LITL_CHUNK_END},
                  NULL);
    write_and_free(image);
}

void forge_kill(struct forge_image *image) {
    g_autoptr(GByteArray) live = g_byte_array_set_size(g_byte_array_new(), LITL_WINDOW_ALIGNMENT);
    memset(live->data, 0, live->len);
    for (unsigned i = 0; i < image->streams->len; i++) {
        const struct forge_stream *stream = image->streams->pdata[i];
        g_byte_array_append(live, (const void *)stream->writer.window, stream->writer.window->size);
    }
    uint32_t used = image->definitions->len;
    struct litl_window window = {LITL_WINDOW_MAGIC, sizeof window + used, .active = 1,
                                 .used = used};
    g_byte_array_append(live, (const void *)&window, sizeof window);
    g_byte_array_append(live, image->definitions->data, used);
    image->live.size = live->len;
    memcpy(live->data, &image->live, sizeof image->live);
    write_file(image, LITL_LIVE_SUFFIX, live);
    write_and_free(image);
}
