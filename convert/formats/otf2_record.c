#include "convert/formats/otf2_record.h"

#include "convert/timeline/events.h"

// Calls an event writer's function with the arguments that all of them begin with.
#define WRITE(name, ...) OTF2_EvtWriter_##name(writer, attributes, record->time, ##__VA_ARGS__)

// A window has one lock for each peer.
enum { WINDOW_LOCK_ID = 0 };

static OTF2_ErrorCode write_plain(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                                  const struct record *record) {
    uint32_t subject = record->subject, number = record->number;
    switch (record->type) {
    case RECORD_PROGRAM_BEGIN:
        return WRITE(ProgramBegin, subject, 0, NULL);
    case RECORD_PROGRAM_END:
        return WRITE(ProgramEnd, OTF2_UNDEFINED_INT64);
    case RECORD_THREAD_CREATE:
        return WRITE(ThreadCreate, subject, number);
    case RECORD_THREAD_BEGIN:
        return WRITE(ThreadBegin, subject, number);
    case RECORD_THREAD_END:
        return WRITE(ThreadEnd, subject, record->mode ? number : OTF2_UNDEFINED_UINT64);
    case RECORD_THREAD_WAIT:
        return WRITE(ThreadWait, subject, number);
    case RECORD_COLLECTIVE_BEGIN:
        return WRITE(MpiCollectiveBegin);
    case RECORD_WINDOW_SYNC_BEGIN:
        return WRITE(RmaCollectiveBegin);
    case RECORD_WINDOW_SYNC_END:
        return WRITE(RmaCollectiveEnd, record->mode, number, subject, OTF2_COLLECTIVE_ROOT_NONE, 0,
                     0);
    case RECORD_WINDOW_CREATE:
        return WRITE(RmaWinCreate, subject);
    case RECORD_WINDOW_DESTROY:
        return WRITE(RmaWinDestroy, subject);
    case RECORD_WINDOW_LOCK:
        return WRITE(RmaRequestLock, subject, number, WINDOW_LOCK_ID, record->mode);
    case RECORD_WINDOW_UNLOCK:
        return WRITE(RmaReleaseLock, subject, number, WINDOW_LOCK_ID);
    case RECORD_WINDOW_PEER_SYNC:
        return WRITE(RmaSync, subject, number, OTF2_RMA_SYNC_TYPE_MEMORY);
    case RECORD_WINDOW_GROUP_SYNC:
        return WRITE(RmaGroupSync, record->mode, subject, number);
    case RECORD_FILE_OPEN:
        return WRITE(IoCreateHandle, subject, record->mode, OTF2_IO_CREATION_FLAG_NONE,
                     OTF2_IO_STATUS_FLAG_NONE);
    case RECORD_FILE_CLOSE:
        return WRITE(IoDestroyHandle, subject);
    default:
        g_assert_not_reached();
    }
}

static OTF2_ErrorCode write_detailed(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                                     const struct record *record,
                                     const struct record_detail *detail) {
    uint32_t subject = record->subject, number = record->number;
    uint64_t bytes = detail->bytes, extra = detail->extra, id = detail->id;
    switch (record->type) {
    case RECORD_NOTED_LEAVE:
        if (extra > 1)
            OTF2_AttributeList_AddUint64(attributes, ATTRIBUTE_CALLS, extra);
        if (record->mode != CALL_RETURNED)
            OTF2_AttributeList_AddStringRef(attributes, ATTRIBUTE_END, record->mode);
        return WRITE(Leave, subject);
    case RECORD_SEND:
        return id ? WRITE(MpiIsend, number, subject, extra, bytes, id)
                  : WRITE(MpiSend, number, subject, extra, bytes);
    case RECORD_RECEIVE:
        return id ? WRITE(MpiIrecv, number, subject, extra, bytes, id)
                  : WRITE(MpiRecv, number, subject, extra, bytes);
    case RECORD_SEND_DONE:
        return WRITE(MpiIsendComplete, id);
    case RECORD_RECEIVE_POST:
        return WRITE(MpiIrecvRequest, id);
    case RECORD_CANCELLED:
        return WRITE(MpiRequestCancelled, id);
    case RECORD_COLLECTIVE_POST:
        return WRITE(NonBlockingCollectiveRequest, id);
    case RECORD_NEIGHBOURHOOD_END:
        OTF2_AttributeList_AddUint8(attributes, ATTRIBUTE_NEIGHBOURHOOD, 1);
        __attribute__((fallthrough));
    case RECORD_COLLECTIVE_END:
        return id ? WRITE(NonBlockingCollectiveComplete, record->mode, subject, number, bytes,
                          extra, id)
                  : WRITE(MpiCollectiveEnd, record->mode, subject, number, bytes, extra);
    case RECORD_PUT:
        return WRITE(RmaPut, subject, number, bytes, id);
    case RECORD_GET:
        return WRITE(RmaGet, subject, number, bytes, id);
    case RECORD_ATOMIC:
        return WRITE(RmaAtomic, subject, number, record->mode, bytes, extra, id);
    case RECORD_ACCESS_DONE:
        return WRITE(RmaOpCompleteNonBlocking, subject, id);
    case RECORD_FILE_BEGIN:
        WRITE(IoOperationBegin, subject, record->mode, number, bytes, id);
        return number & OTF2_IO_OPERATION_FLAG_NON_BLOCKING ? WRITE(IoOperationIssued, subject, id)
                                                            : OTF2_SUCCESS;
    case RECORD_FILE_DONE:
        return WRITE(IoOperationComplete, subject, bytes, id);
    default:
        g_assert_not_reached();
    }
}

void record_write_rare(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                       const struct record *record, const struct record_detail *detail) {
    if (record_has_detail(record))
        write_detailed(writer, attributes, record, detail);
    else
        write_plain(writer, attributes, record);
}
