#include "convert/formats/otf2_locations.h"

#include "convert/dense.h"
#include "convert/formats/scratch.h"

#include <unistd.h>

enum { MOST_WRITERS = 12, BLOCK_SLOTS = 680 };

// Its records' order: those on disk, those waiting, and then any that go straight to the writer.
struct location {
    OTF2_EvtWriter *writer;
    GArray *waiting;      // of union record_slot, or NULL
    uint64_t first, last; // where its blocks start on disk; 0 for none
};

struct block {
    uint64_t next;
    uint64_t count;
    union record_slot slots[BLOCK_SLOTS];
};

struct locations {
    OTF2_Archive *archive;
    OTF2_AttributeList *attributes;
    GArray *all;          // of struct location
    GArray *event_counts; // likewise by location
    unsigned writers;
    int scratch;
    uint64_t scratch_used;
    unsigned spilled; // locations with blocks on disk
    struct block block;
};

struct locations *locations_open(OTF2_Archive *archive, const char *draft) {
    OTF2_Archive_OpenEvtFiles(archive);
    struct locations *locations = g_new0(struct locations, 1);
    locations->archive = archive;
    locations->attributes = OTF2_AttributeList_New();
    locations->all = dense_new(sizeof(struct location));
    locations->event_counts = dense_new(sizeof(uint64_t));
    locations->scratch = scratch_open(draft);
    return locations;
}

static void spill(struct locations *locations, struct location *location) {
    if (!location->waiting)
        return;
    if (!location->first && locations->spilled++ == 0)
        locations->scratch_used = 1;
    struct block *block = &locations->block;
    block->next = 0;
    block->count = location->waiting->len;
    size_t size = block->count * sizeof *block->slots;
    memcpy(block->slots, location->waiting->data, size);
    g_clear_pointer(&location->waiting, g_array_unref);

    uint64_t start = locations->scratch_used;
    size += offsetof(struct block, slots);
    scratch_write(locations->scratch, start, block, size);
    locations->scratch_used += size;
    if (location->first)
        scratch_write(locations->scratch, location->last, &start, sizeof start);
    else
        location->first = start;
    location->last = start;
}

static void write_all(const struct locations *locations, OTF2_EvtWriter *writer,
                      const union record_slot *slots, size_t count) {
    for (size_t i = 0; i < count; i += record_slots(slots + i))
        record_write(writer, locations->attributes, slots + i);
}

static void take_writer(struct locations *locations, struct location *location, uint32_t id) {
    location->writer = OTF2_Archive_GetEvtWriter(locations->archive, id);
    locations->writers++;
    locations->spilled -= location->first != 0;
    struct block *block = &locations->block;
    for (; location->first; location->first = block->next) {
        scratch_read(locations->scratch, location->first, block, sizeof *block);
        write_all(locations, location->writer, block->slots, block->count);
    }
    g_autoptr(GArray) waiting = g_steal_pointer(&location->waiting);
    if (waiting)
        write_all(locations, location->writer, (void *)waiting->data, waiting->len);
}

static void close_location(struct locations *locations, struct location *location, uint32_t id) {
    if (!location->writer)
        take_writer(locations, location, id);
    OTF2_EvtWriter_GetNumberOfEvents(location->writer,
                                     DENSE_AT(locations->event_counts, uint64_t, id));
    OTF2_Archive_CloseEvtWriter(locations->archive, g_steal_pointer(&location->writer));
    locations->writers--;
}

static void keep(struct locations *locations, struct location *location,
                 const union record_slot *slot) {
    if (!location->waiting)
        location->waiting = g_array_new(FALSE, FALSE, sizeof *slot);
    g_array_append_vals(location->waiting, slot, record_slots(slot));
    if (location->waiting->len + 2 <= BLOCK_SLOTS)
        return;
    if (locations->writers < MOST_WRITERS)
        take_writer(locations, location, slot->record.location);
    else
        spill(locations, location);
}

void locations_write(struct locations *locations, const union record_slot *slots, size_t count) {
    for (const union record_slot *slot = slots; slot < slots + count; slot += record_slots(slot)) {
        uint32_t id = slot->record.location;
        struct location *location = DENSE_AT(locations->all, struct location, id);
        if (slot->record.type == RECORD_CLOSE)
            close_location(locations, location, id);
        else if (slot->record.type == RECORD_PAUSE)
            spill(locations, location);
        else if (location->writer)
            record_write(location->writer, locations->attributes, slot);
        else
            keep(locations, location, slot);
    }
}

GArray *locations_close(struct locations *locations) {
    OTF2_Archive_CloseEvtFiles(locations->archive);
    OTF2_AttributeList_Delete(locations->attributes);
    close(locations->scratch);
    g_array_unref(locations->all);
    GArray *event_counts = locations->event_counts;
    g_free(locations);
    return event_counts;
}
