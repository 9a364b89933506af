// Makes trace files by hand, with the recorder's writer and after the recorder's rules.
#pragma once

#include "litl/writer.h"

#include <glib.h>

#define NUMBERS(...) \
    (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

// Every image defines these, as "call", "other" and "poll".
enum { FORGE_CALL = 1, FORGE_OTHER, FORGE_POLL };
enum { FORGE_SITE = 0x4000, FORGE_WORLD = 0x44 };

struct forge_stream {
    struct litl_writer writer;
    struct forge_image *image;
    struct litl_chunk identity;
    unsigned depth;
    struct litl_record open_calls[LITL_MAX_NESTING];
};

// Its ticks are nanoseconds from 0, unless a test changes the header's anchors.
struct forge_image {
    char *stem;
    struct litl_header header;
    struct litl_live live;
    uint32_t window_size; // of streams yet to be added
    uint32_t lost_chunk;  // the one chunk of records, counted from 1, that is not written
    GByteArray *chunks;
    GByteArray *definitions;
    GPtrArray *streams;
};

// A new directory for the images that follow. It is removed by the next call and at exit.
const char *forge_directory(void);

struct forge_image *forge_image(const char *host);
void forge_define(struct forge_image *image, enum litl_definition_type type, const char *text,
                  const uint64_t *numbers, size_t count);

// With a rank and FORGE_WORLD, both defined at time 1.
struct forge_image *forge_rank(const char *host, uint64_t world, unsigned rank, unsigned size);

// The main threads of a whole world on one host, and their end.
void forge_world(struct forge_stream **ranks, uint64_t world, unsigned size);
void forge_end_all(struct forge_stream **ranks, unsigned size, void (*end)(struct forge_image *));

// The first stream is the main thread's. `thread` is 0, or the thread that gets a further stream.
struct forge_stream *forge_stream(struct forge_image *image, uint32_t thread);
void forge_append(struct forge_stream *stream, const uint64_t *words, uint64_t ticks);
void forge_flush(struct forge_stream *stream);

// A record of FORGE_CALL at FORGE_SITE. The numbers are its meaning and its fields.
void forge_record(struct forge_stream *stream, uint64_t ticks, enum litl_phase phase,
                  const uint64_t *numbers, size_t count);
#define ENTER(stream, ticks, ...) forge_record(stream, ticks, LITL_ENTER, NUMBERS(__VA_ARGS__))
#define LEAVE(stream, ticks, ...) forge_record(stream, ticks, LITL_LEAVE, NUMBERS(__VA_ARGS__))
#define POINT(stream, ticks, ...) forge_record(stream, ticks, LITL_POINT, NUMBERS(__VA_ARGS__))
#define INSTANT(stream, ticks, ...) forge_record(stream, ticks, LITL_INSTANT, NUMBERS(__VA_ARGS__))

// Blocking calls on FORGE_WORLD or another handle. They take one tick, and a send is stamped at
// its entry and a receive at its exit.
void forge_send(struct forge_stream *stream, uint64_t ticks, uint64_t communicator, int peer);
void forge_receive(struct forge_stream *stream, uint64_t ticks, uint64_t communicator, int peer);

// Copies the window to the trace file, as a flush does first.
void forge_write_chunk(struct forge_stream *stream, uint32_t flags);

// Each writes the image's files and frees it.
void forge_exit(struct forge_image *image);
void forge_kill(struct forge_image *image);
