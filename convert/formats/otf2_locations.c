#include "convert/formats/otf2_locations.h"

#include "convert/dense.h"
#include "convert/formats/scratch.h"

#include <unistd.h>

enum { MOST_WRITERS = 12, BLOCK_SIZE = 16384 };

// Records lie back to back, each followed by its detail where it has one.
struct block {
    uint64_t next; // of the same location, on disk
    uint64_t size;
    uint8_t records[BLOCK_SIZE];
};

void locations_open(struct locations *locations, OTF2_Archive *archive, const char *draft) {
    OTF2_Archive_OpenEvtFiles(archive);
    *locations = (struct locations){
        .archive = archive,
        .attributes = OTF2_AttributeList_New(),
        .event_counts = dense_new(sizeof(uint64_t)),
        .scratch = scratch_open(draft),
    };
}

GArray *locations_close(struct locations *locations) {
    OTF2_Archive_CloseEvtFiles(locations->archive);
    OTF2_AttributeList_Delete(locations->attributes);
    close(locations->scratch);
    return locations->event_counts;
}

void location_pause(struct locations *locations, struct location *location) {
    g_autoptr(GByteArray) waiting = g_steal_pointer(&location->waiting);
    if (!waiting)
        return;
    if (!location->first && locations->spilled++ == 0)
        locations->scratch_used = 1;
    struct block block;
    block.next = 0;
    block.size = waiting->len;
    memcpy(block.records, waiting->data, waiting->len);
    uint64_t start = locations->scratch_used, size = offsetof(struct block, records) + block.size;
    scratch_write(locations->scratch, start, &block, size);
    locations->scratch_used += size;
    if (location->first)
        scratch_write(locations->scratch, location->last, &start, sizeof start);
    else
        location->first = start;
    location->last = start;
}

static void write_all(const struct locations *locations, OTF2_EvtWriter *writer,
                      const uint8_t *records, size_t size) {
    for (const uint8_t *at = records; at < records + size;) {
        const struct record *record = (const void *)at;
        const struct record_detail *detail = (const void *)(record + 1);
        record_write(writer, locations->attributes, record, detail);
        at = (const void *)(detail + record_has_detail(record));
    }
}

static void take_writer(struct locations *locations, struct location *location) {
    location->writer = OTF2_Archive_GetEvtWriter(locations->archive, location->id);
    locations->writers++;
    locations->spilled -= location->first != 0;
    for (struct block block; location->first; location->first = block.next) {
        scratch_read(locations->scratch, location->first, &block, sizeof block);
        write_all(locations, location->writer, block.records, block.size);
    }
    g_autoptr(GByteArray) waiting = g_steal_pointer(&location->waiting);
    if (waiting)
        write_all(locations, location->writer, waiting->data, waiting->len);
}

void location_keep(struct locations *locations, struct location *location, struct record record,
                   const struct record_detail *detail) {
    if (!location->waiting)
        location->waiting = g_byte_array_new();
    g_byte_array_append(location->waiting, (const uint8_t *)&record, sizeof record);
    if (detail)
        g_byte_array_append(location->waiting, (const uint8_t *)detail, sizeof *detail);
    if (location->waiting->len + sizeof record + sizeof *detail <= BLOCK_SIZE)
        return;
    if (locations->writers < MOST_WRITERS)
        take_writer(locations, location);
    else
        location_pause(locations, location);
}

void location_close(struct locations *locations, struct location *location) {
    if (!location->writer)
        take_writer(locations, location);
    OTF2_EvtWriter_GetNumberOfEvents(location->writer,
                                     DENSE_AT(locations->event_counts, uint64_t, location->id));
    OTF2_Archive_CloseEvtWriter(locations->archive, g_steal_pointer(&location->writer));
    locations->writers--;
}
