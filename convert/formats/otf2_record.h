// An OTF2 event that is decided but not yet written: it may have to wait, in memory or on disk,
// until its location gets a writer.
#pragma once

#include <otf2/otf2.h>
#include <stdbool.h>

// With the `subject`, `number` and `mode` of each, and then its `bytes`, `extra` and `id`.
enum record_type {
    RECORD_ENTER,                                  // region, source code location
    RECORD_LEAVE,                                  // region
    RECORD_ACQUIRE,                                // lock, order, paradigm
    RECORD_RELEASE,                                // lock, order, paradigm
    RECORD_PROGRAM_BEGIN,                          // name
    RECORD_PROGRAM_END,                            //
    RECORD_THREAD_CREATE,                          // contingent, thread
    RECORD_THREAD_BEGIN,                           // contingent, thread
    RECORD_THREAD_END,                             // contingent, thread, whether it is joined
    RECORD_THREAD_WAIT,                            // contingent, thread
    RECORD_COLLECTIVE_BEGIN,                       //
    RECORD_WINDOW_SYNC_BEGIN,                      //
    RECORD_WINDOW_SYNC_END,                        // window, synchronisation level, operation
    RECORD_WINDOW_CREATE,                          // window
    RECORD_WINDOW_DESTROY,                         // window
    RECORD_WINDOW_LOCK,                            // window, peer, type
    RECORD_WINDOW_UNLOCK,                          // window, peer
    RECORD_WINDOW_PEER_SYNC,                       // window, peer
    RECORD_WINDOW_GROUP_SYNC,                      // window, group, synchronisation level
    RECORD_FILE_OPEN,                              // handle, nothing, access mode
    RECORD_FILE_CLOSE,                             // handle
    RECORD_FIRST_WITH_DETAIL,                      //
    RECORD_NOTED_LEAVE = RECORD_FIRST_WITH_DETAIL, // region, nothing, enum call_end; nothing, calls
    RECORD_SEND,                                   // communicator, peer; bytes, tag, request or 0
    RECORD_RECEIVE,                                // likewise
    RECORD_SEND_DONE,                              // only the request
    RECORD_RECEIVE_POST,                           // likewise
    RECORD_CANCELLED,                              // likewise
    RECORD_COLLECTIVE_POST,                        // likewise
    RECORD_COLLECTIVE_END,    // communicator, root, operation; sent, received, request or 0
    RECORD_NEIGHBOURHOOD_END, // likewise
    RECORD_PUT,               // window, peer; bytes, nothing, access
    RECORD_GET,               // likewise
    RECORD_ATOMIC,            // window, peer, type; sent, received, access
    RECORD_ACCESS_DONE,       // window; only the access
    RECORD_FILE_BEGIN,        // handle, flags, operation; bytes, nothing, access
    RECORD_FILE_DONE,         // handle; bytes, nothing, access
};

struct record {
    uint64_t time;
    uint32_t subject;
    uint32_t number;
    uint32_t type;
    uint32_t mode;
};

struct record_detail {
    uint64_t bytes, extra, id;
};

static inline bool record_has_detail(const struct record *record) {
    return record->type >= RECORD_FIRST_WITH_DETAIL;
}

enum record_attribute {
    ATTRIBUTE_SITE,
    ATTRIBUTE_CALLS,
    ATTRIBUTE_END, // the string with the number of the enum call_end
    ATTRIBUTE_NEIGHBOURHOOD,
    ATTRIBUTE_COUNT,
};

void record_write_rare(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                       const struct record *record, const struct record_detail *detail);

// `attributes` is empty before and after. Inline, so that a known frequent type costs no switch.
// No result needs a look, since the library's error callback ends the conversion.
static inline void record_write(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                                const struct record *record, const struct record_detail *detail) {
    switch (record->type) {
    case RECORD_ENTER:
        OTF2_AttributeList_AddSourceCodeLocationRef(attributes, ATTRIBUTE_SITE, record->number);
        OTF2_EvtWriter_Enter(writer, attributes, record->time, record->subject);
        break;
    case RECORD_LEAVE:
        OTF2_EvtWriter_Leave(writer, NULL, record->time, record->subject);
        break;
    case RECORD_ACQUIRE:
        OTF2_EvtWriter_ThreadAcquireLock(writer, NULL, record->time, record->mode, record->subject,
                                         record->number);
        break;
    case RECORD_RELEASE:
        OTF2_EvtWriter_ThreadReleaseLock(writer, NULL, record->time, record->mode, record->subject,
                                         record->number);
        break;
    default:
        record_write_rare(writer, attributes, record, detail);
    }
}
