#include "convert/formats/otf2_archive.h"

#include "convert/formats/output.h"

static OTF2_FlushType always_flush(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
                                   G_GNUC_UNUSED OTF2_LocationRef location,
                                   G_GNUC_UNUSED void *caller, G_GNUC_UNUSED bool final) {
    return OTF2_FLUSH;
}

// Refusing a second chunk makes a writer flush the first. By itself it would keep 128 MiB.
static void *allocate_one_chunk(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
                                G_GNUC_UNUSED OTF2_LocationRef location, void **chunk,
                                uint64_t size) {
    return *chunk ? NULL : (*chunk = g_malloc(size));
}

static void free_chunk(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
                       G_GNUC_UNUSED OTF2_LocationRef location, void **chunk,
                       G_GNUC_UNUSED bool final) {
    g_clear_pointer(chunk, g_free);
}

// The largest definition, a group of all locations, must fit in a chunk.
static uint64_t definition_chunk_size(uint64_t locations) {
    enum { MEMBER_SIZE = 5 };
    return MIN(OTF2_CHUNK_SIZE_MIN * (1 + locations * MEMBER_SIZE / OTF2_CHUNK_SIZE_MIN),
               OTF2_CHUNK_SIZE_MAX);
}

OTF2_Archive *archive_open(const char *directory, uint64_t most_locations) {
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    static const OTF2_MemoryCallbacks memory = {allocate_one_chunk, free_chunk};
    OTF2_Archive *archive = OTF2_Archive_Open(
        directory, ARCHIVE_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
        definition_chunk_size(most_locations), OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_SetCreator(archive, OUTPUT_SIGNATURE " " PACKAGE_VERSION);
    return archive;
}

void archive_write_local_definitions(OTF2_Archive *archive, unsigned locations) {
    OTF2_Archive_OpenDefFiles(archive);
    for (unsigned i = 0; i < locations; i++)
        OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, i));
    OTF2_Archive_CloseDefFiles(archive);
}
