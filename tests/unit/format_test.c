// Whatever the writer is given comes back from the reader, wherever the process ends.
#include "litl/reader_cursor.h"
#include "tests/unit/forge.h"
#include "tests/unit/unit.h"

#include <unistd.h>

enum { SEEDS = 300, MOST_STREAMS = 3, POLL_SITES = LITL_FOLD_SLOTS + 2 };

// What a stream holds. Polls may be folded, so only their sums must come back.
struct contents {
    GArray *records;
    uint64_t polls_begun[POLL_SITES], polls_ended[POLL_SITES], poll_ticks[POLL_SITES];
};

struct author {
    struct forge_stream *stream;
    struct contents contents;
    uint64_t ticks;
};

static uint64_t random_number(GRand *random) {
    uint64_t number = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    number >>= g_rand_int_range(random, 0, 64);
    return g_rand_int_range(random, 0, 8) ? number : -number;
}

static uint64_t later(struct author *author, GRand *random) {
    return author->ticks += g_rand_int(random) >> g_rand_int_range(random, 0, 32);
}

// A new record, one of the earlier ones, or one of those with a word changed.
static struct litl_record random_record(GRand *random, const GArray *earlier) {
    struct litl_record record = {0};
    int choice = earlier->len ? g_rand_int_range(random, 0, 8) : 0;
    if (choice == 0) {
        record.words[LITL_HEAD] =
            litl_head(g_rand_int_range(random, LITL_ENTER, LITL_RESUME), g_rand_int(random) & 0xff,
                      g_rand_int_range(random, 0, LITL_WORDS - LITL_FIELDS + 1),
                      g_rand_int_range(random, FORGE_POLL + 1, LITL_MAX_FUNCTIONS));
        for (unsigned i = LITL_SITE; i < litl_words_of(record.words[LITL_HEAD]); i++)
            record.words[i] = random_number(random);
        return record;
    }
    int back = g_rand_int_range(random, 1, (int)MIN(earlier->len, 400) + 1);
    record = g_array_index(earlier, struct litl_record, earlier->len - back);
    if (choice < 3)
        record.words[g_rand_int_range(random, 1, (int)litl_words_of(record.words[LITL_HEAD]))] +=
            random_number(random);
    return record;
}

static void write_record(struct author *author, GRand *random) {
    struct litl_record record = random_record(random, author->contents.records);
    record.ticks = later(author, random);
    g_array_append_val(author->contents.records, record);
    if (!litl_append_repeat(&author->stream->writer, record.words,
                            MIN(litl_words_of(record.words[LITL_HEAD]), LITL_WORDS), record.ticks))
        forge_append(author->stream, record.words, record.ticks);
}

static unsigned begin_poll(struct author *author, GRand *random) {
    unsigned site = g_rand_int_range(random, 0, POLL_SITES);
    while (!litl_fold_enter(&author->stream->writer, FORGE_POLL, site, later(author, random)))
        forge_flush(author->stream);
    author->contents.polls_begun[site]++;
    return site;
}

static void write_polls(struct author *author, GRand *random) {
    for (int left = g_rand_int_range(random, 1, 30); left > 0; left--) {
        unsigned site = begin_poll(author, random);
        uint64_t entered = author->ticks;
        CU_ASSERT(litl_fold_leave(&author->stream->writer, later(author, random)));
        author->contents.polls_ended[site]++;
        author->contents.poll_ticks[site] += author->ticks - entered;
    }
}

static void end_somehow(struct forge_image *image, struct author *author, GRand *random) {
    enum { EXIT, BETWEEN_CALLS, IN_POLL, IN_WRITE, BEFORE_COMMIT, AFTER_COMMIT, WAYS };
    int way = g_rand_int_range(random, 0, WAYS);
    unsigned before = image->chunks->len;
    if (way == IN_POLL)
        begin_poll(author, random);
    if (way >= IN_WRITE)
        forge_write_chunk(author->stream, 0);
    if (way == IN_WRITE)
        g_byte_array_set_size(image->chunks,
                              g_rand_int_range(random, (int)before, (int)image->chunks->len));
    if (way == AFTER_COMMIT)
        image->live.committed = sizeof image->header + image->chunks->len;
    (way == EXIT ? forge_exit : forge_kill)(image);
}

static void count_poll(struct contents *contents, const struct litl_record *record,
                       uint64_t previous_ticks) {
    const uint64_t *words = record->words;
    uint64_t site = words[LITL_SITE];
    CU_ASSERT_FATAL(site < POLL_SITES);
    if (litl_phase_of(words[LITL_HEAD]) == LITL_ENTER) {
        contents->polls_begun[site]++;
        return;
    }
    uint64_t calls = litl_meaning_of(words[LITL_HEAD]) == LITL_FOLDED ? words[LITL_FIELDS] : 1;
    contents->polls_begun[site] += calls - 1;
    contents->polls_ended[site] += calls;
    contents->poll_ticks[site] += record->ticks - previous_ticks;
}

static struct contents read_stream(struct litl_image *image, const struct litl_stream *stream,
                                   size_t piece_size) {
    struct contents contents = {
        g_array_new(FALSE, FALSE, sizeof(struct litl_record)), {0}, {0}, {0}};
    g_autofree struct litl_cursor *cursor = g_new(struct litl_cursor, 1);
    litl_cursor_open(cursor, image, stream, piece_size);
    uint64_t previous_ticks = 0;
    while (litl_cursor_hop(cursor) || litl_cursor_step(cursor) == LITL_STEP_RECORD) {
        struct litl_record record = {.ticks = cursor->decoder.ticks};
        memcpy(record.words, litl_cursor_words(cursor), sizeof record.words);
        if (litl_function_of(record.words[LITL_HEAD]) == FORGE_POLL)
            count_poll(&contents, &record, previous_ticks);
        else
            g_array_append_val(contents.records, record);
        previous_ticks = record.ticks;
    }
    CU_ASSERT(!stream->has_record || stream->end_ticks == previous_ticks);
    litl_cursor_close(cursor);
    return contents;
}

static bool begins_with(const GArray *records, const GArray *first) {
    return first->len == 0 ||
           (first->len <= records->len &&
            memcmp(records->data, first->data, first->len * sizeof(struct litl_record)) == 0);
}

static void ignore_progress(void *state G_GNUC_UNUSED, uint64_t bytes G_GNUC_UNUSED) {
}

static void open_image(struct litl_image *image, const char *path) {
    CU_ASSERT_FATAL(litl_image_open(image, path) == LITL_OPENED);
    litl_image_index(image, ignore_progress, NULL);
}

static struct forge_image *write_randomly(GRand *random, struct author *authors, int count) {
    forge_directory();
    struct forge_image *image = forge_image("host");
    for (int i = 0; i < count; i++) {
        image->window_size = LITL_WINDOW_ALIGNMENT * g_rand_int_range(random, 1, 6);
        authors[i] = (struct author){forge_stream(image, 0),
                                     .contents.records =
                                         g_array_new(FALSE, FALSE, sizeof(struct litl_record))};
    }
    for (int steps = g_rand_int_range(random, 0, 6000); steps > 0; steps--) {
        struct author *author = &authors[g_rand_int_range(random, 0, count)];
        (g_rand_int_range(random, 0, 40) ? write_record : write_polls)(author, random);
    }
    return image;
}

static void expect_contents(struct contents read, struct contents written) {
    CU_ASSERT(read.records->len == written.records->len &&
              begins_with(written.records, read.records));
    CU_ASSERT(memcmp(read.polls_begun, written.polls_begun, sizeof read.polls_begun) == 0);
    CU_ASSERT(memcmp(read.polls_ended, written.polls_ended, sizeof read.polls_ended) == 0);
    CU_ASSERT(memcmp(read.poll_ticks, written.poll_ticks, sizeof read.poll_ticks) == 0);
    g_array_free(read.records, TRUE);
    g_array_free(written.records, TRUE);
}

static void records_come_back_wherever_the_process_ends(void) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct author authors[MOST_STREAMS];
        int count = 1 + (int)(seed % MOST_STREAMS);
        struct forge_image *forged = write_randomly(random, authors, count);
        g_autofree char *path = g_strconcat(forged->stem, LITL_TRACE_SUFFIX, NULL);
        end_somehow(forged, &authors[0], random);

        struct litl_image image;
        open_image(&image, path);
        CU_ASSERT_FATAL(image.problems == 0 && image.stream_count == (size_t)count + 1);
        for (int i = 0; i < count; i++) {
            const struct litl_stream *stream = &image.streams[i + 1];
            CU_ASSERT(!stream->is_cut && !stream->has_hole);
            expect_contents(read_stream(&image, stream, g_rand_int_range(random, 1, 9000)),
                            authors[i].contents);
        }
        litl_image_close(&image);
    }
}

static void a_file_cut_anywhere_yields_its_first_records(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct author author;
    struct forge_image *forged = write_randomly(random, &author, 1);
    g_autoptr(GArray) written = author.contents.records;
    g_autofree char *path = g_strconcat(forged->stem, LITL_TRACE_SUFFIX, NULL);
    forge_flush(author.stream);
    off_t size = (off_t)forged->live.committed;
    forge_exit(forged);
    unsigned most = written->len;
    for (bool is_first = true; size > 1000;
         size -= g_rand_int_range(random, 1, 300), is_first = false) {
        CU_ASSERT_FATAL(truncate(path, size) == 0);
        struct litl_image image;
        open_image(&image, path);
        CU_ASSERT_FATAL(image.problems == LITL_TRUNCATED && image.stream_count == 1);
        g_autoptr(GArray) read = read_stream(&image, image.streams, 4096).records;
        CU_ASSERT(image.streams->is_cut && begins_with(written, read));
        // No record is shorter than two bytes.
        CU_ASSERT(read->len <= most && read->len + (is_first ? 0 : 150) >= most);
        most = read->len;
        litl_image_close(&image);
    }
}

static void numbers_of_every_length_come_back(void) {
    for (unsigned bits = 0; bits < 64; bits++) {
        for (int step = -1; step <= 1; step++) {
            uint64_t number = (UINT64_C(1) << bits) + step, read;
            uint8_t bytes[LITL_VARINT_MAX] = {0};
            const uint8_t *end = litl_put(bytes, number);
            CU_ASSERT(litl_get(bytes, &read) == end && read == number);
            CU_ASSERT(litl_unzigzag(litl_zigzag(-number)) == -number);
        }
    }
}

CU_TestInfo format_tests[] = {
    TEST(numbers_of_every_length_come_back),
    TEST(records_come_back_wherever_the_process_ends),
    TEST(a_file_cut_anywhere_yields_its_first_records),
    CU_TEST_INFO_NULL,
};
