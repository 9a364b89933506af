// The process image's two files, and the disk space that they may take. All of this starts afresh
// in a forked child. The functions need the guard, and return minus the error on failure.
#pragma once

#include "core/held_file.h"
#include "core/objects.h"
#include "litl/writer.h"

enum { IMAGE_MAX_FUNCTIONS = 4096 };
enum { FUNCTION_UNDEFINED, FUNCTION_DEFINED, FUNCTION_UNDEFINABLE };

struct image {
    uint32_t lock;
    uint32_t pid;           // 0 until the image is opened
    struct litl_live *live; // NULL where that failed
    struct litl_anchor start;
    uint64_t next_anchor; // the ticks at which one is due
    uint32_t open_streams;
    bool is_rank;
    bool has_lost; // the counts are in the live file, which must then stay
    struct hairline_stream *free_streams, *ended_streams;
    struct litl_window *spare_windows;
    uint8_t functions[IMAGE_MAX_FUNCTIONS];
    bool defined_objects[OBJECTS_MAX];
    struct held_file trace, windows;
    struct litl_writer definitions;
};
extern struct image *image;

// Moves the image to memory that a fork wipes.
void image_prepare(void);
// Forgets the files, and keeps the guard as it is.
void image_reset(void);

// Makes the files on first use. Returns false where there are none.
bool image_open(void);
int image_append(const struct litl_chunk *chunk);
int image_take_window(size_t size, struct litl_window **window);
// One that only counts calls, so that threads need not share a count. NULL where there is no room.
struct litl_window *image_take_tally(void);
void image_give_back(struct litl_window *window);
// Ends all recording in this image, and tells the user why.
void image_stop(int error);
void image_report(int error);
// Ends the trace file and removes the live one. Every stream must have written its last chunk.
void image_close(void);

// Needs no guard. The window is the calling thread's, or NULL.
void image_count_lost(struct litl_window *window, uint32_t function);
