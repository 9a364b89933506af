// Indexes the files of one process image: which chunks are intact, and which streams they form.
// It trusts nothing in the bytes, and says what it had to leave out in `problems`.
#pragma once

#include "litl/format.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// An intact chunk. Its payload lies in the trace file, or was copied from a window.
struct litl_extent {
    struct litl_chunk chunk;
    uint64_t begin_ticks; // of the first record
    uint64_t offset;      // of the payload
    uint8_t *copy;
    bool is_current; // a whole window: its stream has recorded nothing later
};

struct litl_stream {
    const struct litl_extent *extents; // in sequence; never empty
    size_t count;
    bool has_record;
    bool has_hole; // a chunk before its last is missing
    bool is_cut;   // records may be missing after its last chunk
    uint64_t begin_ticks, end_ticks;
};

enum litl_problem {
    LITL_BAD_HEADER = 1,
    LITL_BAD_CHUNKS = 2,
    LITL_MISSING_CHUNKS = 4,
    LITL_TRUNCATED = 8,
    LITL_BAD_LIVE_FILE = 16,
};

struct litl_image {
    char *path;
    struct litl_header header; // its texts are terminated
    uint64_t size;
    dev_t device;
    ino_t inode;
    int descriptor; // -1 unless the descriptor cache holds it

    struct litl_extent *extents;
    size_t extent_count;
    struct litl_stream *streams; // by number
    size_t stream_count;
    uint64_t *tallies; // the slots in use of all its tallies
    size_t tally_count;

    unsigned problems; // enum litl_problem
    bool has_call;
    bool has_live_file;
    bool exited;
    uint32_t stop;           // enum litl_stop
    uint32_t streams_at_end; // 0 without an end chunk
};

enum litl_opening {
    LITL_OPENED,
    LITL_UNREADABLE, // see errno
    LITL_NO_PLAIN_FILE,
    LITL_NO_HEADER, // it is shorter than one
    LITL_NEWER,
};

// Reads the header only. Whatever the outcome, the caller closes the image.
enum litl_opening litl_image_open(struct litl_image *image, const char *path);

// Verifies every chunk, and copies the windows. Calls `advance` with each count of bytes read.
void litl_image_index(struct litl_image *image, void (*advance)(void *state, uint64_t bytes),
                      void *state);

void litl_image_close(struct litl_image *image);

// Returns false where the file no longer has these bytes.
bool litl_extent_read(struct litl_image *image, const struct litl_extent *extent, size_t from,
                      void *bytes, size_t size);
