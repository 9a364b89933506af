// What an OTF2 archive's events refer to, by the numbers that they use for it.
//
// Regions, source code locations, communicators, windows and files have the indices of the trace's
// functions, sites, communicators, windows and files. This holds the rest, which playing finds out.
#pragma once

#include "convert/timeline/trace.h"

#include <otf2/otf2.h>

// Stands for the peers of a one-sided epoch, which the trace does not name. It is empty.
enum { GROUP_MPI_LOCATIONS, GROUP_UNKNOWN_PEERS };

// The first strings are the words for enum call_end; the processes' programs follow.
enum { STRING_PROGRAMS = 4 };

struct region {
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
};

struct file_handle {
    const struct file *file;
    OTF2_IoAccessMode mode;
    OTF2_Paradigm paradigm;
    bool opened_earlier; // than the selection begins
};

struct catalogue {
    const struct trace *trace;
    struct region *regions;
    // The thread of each location. Location N is rank N's first thread, or NULL where that rank is
    // missing. The outsiders follow, also NULL, and then the other threads.
    GPtrArray *threads;
    unsigned outsiders;     // stand-ins for members of communicators that are in no traced world
    GPtrArray *contingents; // of struct process; numbered on from the communicators
    GArray *file_handles;
    uint64_t begin, end;
};

void catalogue_init(struct catalogue *catalogue, const struct trace *trace);
void catalogue_clear(struct catalogue *catalogue);

// Call once for a thread.
OTF2_LocationRef catalogue_add_thread(struct catalogue *catalogue, struct thread *thread);

// What OTF2 knows of a paradigm that has a definition.
struct paradigm {
    const char *name;
    OTF2_Paradigm id;
    OTF2_ParadigmClass class;
};
extern const struct paradigm catalogue_paradigms[]; // ends with a NULL name
