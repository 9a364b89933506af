// The bytes of a trace on disk, as doc/format.md specifies them. Every structure has the same
// layout on 32-bit and 64-bit machines, and is little-endian.
#pragma once

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");

#define LITL_TRACE_SUFFIX ".litl"
#define LITL_LIVE_SUFFIX ".live"
#define LITL_JOB_FILE ".job"
#define LITL_LEDGER_PREFIX ".host-"

#define LITL_TRACE_MAGIC "HAIRLINE"
enum {
    LITL_VERSION = 1,
    LITL_CHUNK_MAGIC = 0x6b6e6863,  // "chnk"
    LITL_WINDOW_MAGIC = 0x776e6977, // "winw"
    LITL_LIVE_MAGIC = 0x6576696c,   // "live"
    LITL_LEDGER_MAGIC = 0x74736f68, // "host"
};

enum {
    LITL_MAX_CHUNK = 16 << 20,
    LITL_MAX_RANKS = 1 << 24,
    LITL_MAX_FUNCTIONS = 1 << 20,
    LITL_MAX_NESTING = 64,
    LITL_WINDOW_ALIGNMENT = 4096,
};

// One instant on three clocks. Records carry ticks; anchors turn them into time.
struct litl_anchor {
    uint64_t ticks;
    uint64_t monotonic_ns;
    uint64_t real_ns;
};

enum litl_clock { LITL_CLOCK_MONOTONIC, LITL_CLOCK_COUNTER };

// Opens the trace file of one process image.
struct litl_header {
    char magic[8];
    uint32_t version;
    uint32_t size;     // of this header
    uint64_t checksum; // of what follows it in the header
    uint64_t job;
    uint64_t time_namespace;
    uint64_t process_start; // the kernel's start time of the pid, which exec does not change
    uint32_t pid;
    uint32_t number; // of this file among its host's
    uint32_t clock;  // enum litl_clock
    uint32_t reserved;
    struct litl_anchor start;  // when the image began
    struct litl_anchor opened; // far enough from `start` for a first estimate of the tick rate
    char boot_id[40];
    char host[72];
    char program[64];
};

enum litl_chunk_flags {
    LITL_CHUNK_LAST = 1,    // of its stream
    LITL_CHUNK_LIBRARY = 2, // the thread was started by a traced library
    LITL_CHUNK_END = 4,     // of the file; `sequence` is the number of streams
};

// Stream 0 holds definitions. Each other stream holds records of one thread.
enum { LITL_DEFINITION_STREAM = 0 };

struct litl_chunk {
    uint32_t magic;
    uint32_t size;     // of the payload that follows
    uint64_t checksum; // of the rest of this header and the payload
    uint32_t stream;
    uint32_t sequence;
    uint32_t thread; // the number of the thread's first stream
    uint32_t tid;
    uint64_t first_ticks; // the first record's time counts from here
    uint64_t last_ticks;
    uint32_t flags;
    uint32_t reserved;
};

// Calls that could not be recorded: function << LITL_TALLY_SHIFT | calls. Slot 0 takes those that
// found no slot of their own.
enum { LITL_TALLY_SLOTS = 64, LITL_TALLY_SHIFT = 44 };
struct litl_tally {
    _Alignas(8) uint64_t slots[LITL_TALLY_SLOTS];
};

// A run of calls that found nothing to do, summed in place until another record follows.
enum { LITL_FOLD_SLOTS = 8 };
struct litl_fold_slot {
    uint64_t function, site;
    uint64_t calls, ticks, shortest, longest;
};
struct litl_fold {
    uint32_t position; // the fold stands only while the window's `used` equals this
    uint16_t count;    // slots in use
    uint16_t entered;  // 1 + the slot of a call in progress, or 0
    uint64_t first_ticks;
    uint64_t latest_ticks; // when the latest call was entered
    struct litl_fold_slot slots[LITL_FOLD_SLOTS];
};

// The chunk that a stream is filling, mapped from the live file so that it outlives the process.
struct litl_window {
    uint32_t magic;
    uint32_t size;   // with this header
    uint32_t active; // 0 while no stream owns it
    uint32_t used;   // bytes of payload that hold whole records
    struct litl_tally tally;
    struct litl_fold fold;
    struct litl_chunk chunk;
    uint8_t payload[];
};

// Why recording stopped early.
enum litl_stop { LITL_STOP_NONE, LITL_STOP_MAX_SIZE, LITL_STOP_ERROR };

// Opens the live file, which holds the windows of a process image until it has finished.
struct litl_live {
    uint32_t magic;
    uint32_t first_window; // its offset
    uint64_t job;
    uint64_t committed; // bytes of the trace file that hold whole chunks
    uint64_t size;      // bytes of this file that hold whole windows
    uint32_t streams;
    uint32_t stop;   // enum litl_stop
    uint32_t exited; // the image reached exit or exec
    uint32_t reserved;
    struct litl_tally tally; // for threads that got no window
};

// What the processes of one job on one host share. Each holds a shared flock on it while it runs.
enum { LITL_LEDGER_RANKS = 2048 };
struct litl_ledger {
    uint32_t magic;
    uint32_t starting_pid; // a process between exec and its first instruction, without the flock
    _Alignas(8) uint64_t job;
    _Alignas(8) uint64_t bytes;      // of disk taken
    _Alignas(8) uint64_t lost_calls; // of processes that could make no file
    uint32_t next_number;
    uint32_t files;         // trace files with a whole header
    uint32_t lost_programs; // started where they could not reach the directory
    uint16_t clock;         // enum litl_clock
    uint16_t said;          // one bit for each line already written to stderr
    uint32_t joined_ranks[LITL_LEDGER_RANKS / 32];
    uint64_t limit; // of `bytes`, were this the job's only host
};

_Static_assert(sizeof(struct litl_header) == 288, "layout");
_Static_assert(sizeof(struct litl_chunk) == 56, "layout");
_Static_assert(sizeof(struct litl_window) == 992, "layout");
_Static_assert(sizeof(struct litl_live) == 560, "layout");
_Static_assert(sizeof(struct litl_ledger) == 312, "layout");
