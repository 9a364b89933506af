// Turns the trace's events into OTF2 records. otf2_translation.c plays them and does calls, threads
// and locks; otf2_messages.c does messages and collectives; otf2_accesses.c windows and files.
#pragma once

#include "convert/formats/otf2_catalogue.h"
#include "convert/formats/otf2_locations.h"
#include "convert/formats/pairing.h"

// Writes and closes every location, and completes the catalogue. With a `pairing`, which may be
// NULL, unmatched messages between selected ranks are left out.
void translation_run(struct trace *trace, const struct selection *selection,
                     struct pairing *pairing, struct catalogue *catalogue,
                     struct locations *locations);

enum track_stage { TRACK_UNSEEN, TRACK_LIVE, TRACK_ENDED, TRACK_CLOSED };

// The state of one thread.
struct track {
    uint64_t time; // of its latest event
    struct location location;
    enum track_stage stage;
    bool created, joined;
    bool holds_send;
    struct record held_send;
    struct record_detail held_detail;
};

struct translation {
    struct locations *locations;
    struct track *tracks; // by thread
    struct crew *crews;   // by process
    struct catalogue *catalogue;
    const struct selection *selection;
    struct pairing *pairing;
    GHashTable *left_out;      // requests of sends that have no record
    GHashTable *open_accesses; // see otf2_accesses.c
    uint64_t access_count;
    GArray *handle_numbers; // by opening: one more than its file handle
};

static inline struct track *track_of(const struct translation *translation,
                                     const struct thread *thread) {
    return &translation->tracks[thread->index];
}

// The record gets the track's time.
static inline void emit(struct translation *translation, struct track *track, enum record_type type,
                        uint32_t subject, uint32_t number, uint32_t mode) {
    location_add(translation->locations, &track->location,
                 (struct record){track->time, subject, number, type, mode}, NULL);
}

static inline void emit_detailed(struct translation *translation, struct track *track,
                                 enum record_type type, uint32_t subject, uint32_t number,
                                 uint32_t mode, struct record_detail detail) {
    location_add(translation->locations, &track->location,
                 (struct record){track->time, subject, number, type, mode}, &detail);
}

// Of the call that an event lies in; NULL outside any.
static inline struct region *region_of(const struct translation *translation,
                                       const struct event *event) {
    return event->call ? &translation->catalogue->regions[event->call->site->function->index]
                       : NULL;
}

// Says more exactly what the call around `event` is for, if its role is still `general`.
static inline void refine_role(const struct translation *translation, const struct event *event,
                               OTF2_RegionRole general, OTF2_RegionRole exact) {
    struct region *region = region_of(translation, event);
    if (region && region->role == general)
        region->role = exact;
}

// A key for what is numbered within a process.
static inline uint64_t key_in_process(const struct translation *translation,
                                      const struct event *event, uint64_t number) {
    return number * translation->catalogue->trace->processes->len + event->thread->process->index;
}

// A copy for a hash table to own.
static inline uint64_t *new_number(uint64_t number) {
    uint64_t *copy = g_new(uint64_t, 1);
    *copy = number;
    return copy;
}

void translate_message(struct translation *translation, struct track *track,
                       const struct event *event);
// Call before any other event of a track that holds a send.
void translate_held_send(struct translation *translation, struct track *track,
                         const struct event *event);
void translate_collective(struct translation *translation, struct track *track,
                          const struct event *event);
void translate_remote_access(struct translation *translation, struct track *track,
                             const struct event *event);
// `previous` is the time of the track's previous event.
void translate_remote_sync(struct translation *translation, struct track *track,
                           const struct event *event, uint64_t previous);
void translate_file(struct translation *translation, struct track *track,
                    const struct event *event);
