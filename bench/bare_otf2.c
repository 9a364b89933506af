// The libotf2 calls that converting a trace of lock_loop makes, with the converter's own archive
// settings, and nothing else. OUT is a directory that holds no archive yet.
// usage: bare_otf2 PAIRS OUT
#include "convert/formats/otf2_archive.h"

#include <stdio.h>
#include <stdlib.h>

// Each number serves for a string, and the first two for a region and its call site as well.
enum { LOCK, UNLOCK, NAME, SITE_ATTRIBUTE_NAME, STRING_COUNT };
enum { SITE_ATTRIBUTE = 0, NANOSECONDS_A_CALL = 15 };

static uint64_t write_events(OTF2_Archive *archive, uint32_t pairs) {
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, 0);
    OTF2_AttributeList *attributes = OTF2_AttributeList_New();
    OTF2_TimeStamp time = 0;
    for (uint32_t order = 0; order < pairs; order++) {
        time += NANOSECONDS_A_CALL;
        OTF2_AttributeList_AddSourceCodeLocationRef(attributes, SITE_ATTRIBUTE, LOCK);
        OTF2_EvtWriter_Enter(writer, attributes, time, LOCK);
        OTF2_EvtWriter_ThreadAcquireLock(writer, NULL, time, OTF2_PARADIGM_PTHREAD, 0, order);
        OTF2_EvtWriter_Leave(writer, NULL, time, LOCK);
        time += NANOSECONDS_A_CALL;
        OTF2_AttributeList_AddSourceCodeLocationRef(attributes, SITE_ATTRIBUTE, UNLOCK);
        OTF2_EvtWriter_Enter(writer, attributes, time, UNLOCK);
        OTF2_EvtWriter_ThreadReleaseLock(writer, NULL, time, OTF2_PARADIGM_PTHREAD, 0, order);
        OTF2_EvtWriter_Leave(writer, NULL, time, UNLOCK);
    }
    uint64_t events = 0;
    OTF2_EvtWriter_GetNumberOfEvents(writer, &events);
    OTF2_AttributeList_Delete(attributes);
    OTF2_Archive_CloseEvtWriter(archive, writer);
    OTF2_Archive_CloseEvtFiles(archive);
    return events;
}

static void write_definitions(OTF2_Archive *archive, uint64_t events) {
    static const char *const strings[STRING_COUNT] = {"pthread_mutex_lock", "pthread_mutex_unlock",
                                                      "lock_loop", "SOURCE_CODE_LOCATION"};
    archive_write_local_definitions(archive, 1);
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, events * NANOSECONDS_A_CALL,
                                              OTF2_UNDEFINED_TIMESTAMP);
    for (unsigned i = 0; i < STRING_COUNT; i++)
        OTF2_GlobalDefWriter_WriteString(writer, i, strings[i]);
    OTF2_GlobalDefWriter_WriteAttribute(writer, SITE_ATTRIBUTE, SITE_ATTRIBUTE_NAME,
                                        SITE_ATTRIBUTE_NAME, OTF2_TYPE_SOURCE_CODE_LOCATION);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, NAME, NAME,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, 0, NAME, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    OTF2_GlobalDefWriter_WriteLocation(writer, 0, NAME, OTF2_LOCATION_TYPE_CPU_THREAD, events, 0);
    for (unsigned call = LOCK; call <= UNLOCK; call++) {
        OTF2_GlobalDefWriter_WriteRegion(writer, call, call, call, call, OTF2_REGION_ROLE_WRAPPER,
                                         OTF2_PARADIGM_PTHREAD, OTF2_REGION_FLAG_NONE, NAME, 0, 0);
        OTF2_GlobalDefWriter_WriteSourceCodeLocation(writer, call, NAME, call);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: bare_otf2 PAIRS OUT\n", stderr);
        return 2;
    }
    OTF2_Archive *archive = archive_open(argv[2], 1);
    write_definitions(archive, write_events(archive, strtoul(argv[1], NULL, 10)));
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
