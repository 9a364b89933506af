#include "convert/dense.h"
#include "convert/formats/otf2_translation.h"

enum { FULL_SYNC = OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY };

// The accesses of one process to one peer's window share an id until a synchronisation completes
// them, so what is kept does not grow with their number. Maps peers to ids.
static GHashTable *open_accesses(struct translation *translation, const struct event *event) {
    uint64_t key = key_in_process(translation, event, event->remote.window->index);
    GHashTable *accesses = g_hash_table_lookup(translation->open_accesses, &key);
    if (!accesses) {
        accesses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(translation->open_accesses, new_number(key), accesses);
    }
    return accesses;
}

static uint64_t access_id(struct translation *translation, const struct event *event) {
    GHashTable *accesses = open_accesses(translation, event);
    void *peer = GINT_TO_POINTER(event->remote.peer);
    uint64_t *id = g_hash_table_lookup(accesses, peer);
    if (!id) {
        id = new_number(++translation->access_count);
        g_hash_table_insert(accesses, peer, id);
    }
    return *id;
}

void translate_remote_access(struct translation *translation, struct track *track,
                             const struct event *event) {
    static const struct {
        enum record_type type;
        OTF2_RmaAtomicType atomic;
    } kinds[LITL_ACCESS_COUNT] = {
        [LITL_PUT] = {RECORD_PUT, 0},
        [LITL_GET] = {RECORD_GET, 0},
        [LITL_ACCUMULATE] = {RECORD_ATOMIC, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE},
        [LITL_GET_ACCUMULATE] = {RECORD_ATOMIC, OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE},
        [LITL_COMPARE_AND_SWAP] = {RECORD_ATOMIC, OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP},
    };
    const struct remote_event *remote = &event->remote;
    if (remote->peer < 0)
        return;
    emit_detailed(
        translation, track, kinds[remote->access].type, remote->window->index, remote->peer,
        kinds[remote->access].atomic,
        (struct record_detail){remote->access == LITL_GET ? remote->received : remote->sent,
                               remote->received, access_id(translation, event)});
}

static void emit_completion(struct translation *translation, struct track *track,
                            const struct event *event, const uint64_t *id) {
    emit_detailed(translation, track, RECORD_ACCESS_DONE, event->remote.window->index, 0, 0,
                  (struct record_detail){0, 0, *id});
}

static void complete_accesses(struct translation *translation, struct track *track,
                              const struct event *event) {
    GHashTable *accesses = open_accesses(translation, event);
    void *peer = GINT_TO_POINTER(event->remote.peer), *id;
    if (event->remote.peer < 0) {
        GHashTableIter each;
        for (g_hash_table_iter_init(&each, accesses); g_hash_table_iter_next(&each, NULL, &id);)
            emit_completion(translation, track, event, id);
        g_hash_table_remove_all(accesses);
    } else if ((id = g_hash_table_lookup(accesses, peer))) {
        emit_completion(translation, track, event, id);
        g_hash_table_remove(accesses, peer);
    }
}

// A synchronisation is known only at the end of its call, but one of its records belongs earlier.
static void emit_at(struct translation *translation, struct track *track, struct record record) {
    location_add(translation->locations, &track->location, record, NULL);
}

static void synchronise_all(struct translation *translation, struct track *track,
                            const struct event *event, uint64_t entered) {
    unsigned window = event->remote.window->index;
    OTF2_CollectiveOp operation = OTF2_COLLECTIVE_OP_BARRIER;
    emit_at(translation, track, (struct record){.time = entered, .type = RECORD_WINDOW_SYNC_BEGIN});
    complete_accesses(translation, track, event);
    if (event->remote.sync == LITL_WINDOW_CREATE) {
        operation = OTF2_COLLECTIVE_OP_CREATE_HANDLE;
        emit(translation, track, RECORD_WINDOW_CREATE, window, 0, 0);
    } else if (event->remote.sync == LITL_WINDOW_FREE) {
        operation = OTF2_COLLECTIVE_OP_DESTROY_HANDLE;
        emit(translation, track, RECORD_WINDOW_DESTROY, window, 0, 0);
    }
    emit(translation, track, RECORD_WINDOW_SYNC_END, window,
         event->remote.sync == LITL_FENCE ? FULL_SYNC : OTF2_RMA_SYNC_LEVEL_PROCESS, operation);
}

static void synchronise_memory(struct translation *translation, struct track *track,
                               const struct remote_event *remote) {
    if (remote->peer >= 0)
        emit(translation, track, RECORD_WINDOW_PEER_SYNC, remote->window->index, remote->peer, 0);
    else
        emit(translation, track, RECORD_WINDOW_GROUP_SYNC, remote->window->index,
             GROUP_UNKNOWN_PEERS, OTF2_RMA_SYNC_LEVEL_MEMORY);
}

void translate_remote_sync(struct translation *translation, struct track *track,
                           const struct event *event, uint64_t previous) {
    const struct remote_event *remote = &event->remote;
    unsigned window = remote->window->index;
    uint32_t peer = remote->peer < 0 ? OTF2_UNDEFINED_UINT32 : (uint32_t)remote->peer;
    uint64_t entered = event->call ? previous : event->time;
    OTF2_LockType lock = remote->sync == LITL_LOCK_SHARING ? OTF2_LOCK_SHARED : OTF2_LOCK_EXCLUSIVE;
    switch (remote->sync) {
    case LITL_WINDOW_CREATE:
    case LITL_WINDOW_FREE:
    case LITL_FENCE:
        synchronise_all(translation, track, event, entered);
        break;
    case LITL_LOCK_EXCLUSIVELY:
    case LITL_LOCK_SHARING:
        emit_at(translation, track,
                (struct record){entered, window, peer, RECORD_WINDOW_LOCK, lock});
        break;
    case LITL_UNLOCK:
        complete_accesses(translation, track, event);
        emit(translation, track, RECORD_WINDOW_UNLOCK, window, peer, 0);
        break;
    case LITL_FLUSH:
        complete_accesses(translation, track, event);
        synchronise_memory(translation, track, remote);
        break;
    case LITL_EPOCH_OPEN:
        emit(translation, track, RECORD_WINDOW_GROUP_SYNC, window, GROUP_UNKNOWN_PEERS,
             OTF2_RMA_SYNC_LEVEL_NONE);
        break;
    case LITL_EPOCH_CLOSE:
        complete_accesses(translation, track, event);
        emit(translation, track, RECORD_WINDOW_GROUP_SYNC, window, GROUP_UNKNOWN_PEERS, FULL_SYNC);
        break;
    default:
        synchronise_memory(translation, track, remote);
    }
}

static OTF2_IoAccessMode access_mode(unsigned mode) {
    if (mode == LITL_FILE_READABLE)
        return OTF2_IO_ACCESS_MODE_READ_ONLY;
    return mode == LITL_FILE_WRITABLE ? OTF2_IO_ACCESS_MODE_WRITE_ONLY
                                      : OTF2_IO_ACCESS_MODE_READ_WRITE;
}

static OTF2_IoHandleRef handle_of(struct translation *translation, const struct event *event) {
    uint32_t *number = DENSE_AT(translation->handle_numbers, uint32_t, event->file.opening);
    if (!*number) {
        const struct region *region = region_of(translation, event);
        struct file_handle handle = {
            .file = event->file.file,
            .mode = access_mode(event->file.mode),
            .paradigm = region ? region->paradigm : OTF2_PARADIGM_NONE,
            .opened_earlier = event->file.operation != LITL_FILE_OPEN,
        };
        *number = g_array_append_val(translation->catalogue->file_handles, handle)->len;
    }
    return *number - 1;
}

static void begin_transfer(struct translation *translation, struct track *track,
                           const struct event *event, OTF2_IoHandleRef handle) {
    const struct file_event *file = &event->file;
    refine_role(translation, event, OTF2_REGION_ROLE_FILE_IO_METADATA, OTF2_REGION_ROLE_FILE_IO);
    OTF2_IoOperationFlag flags =
        (file->flags & LITL_FILE_COLLECTIVE ? OTF2_IO_OPERATION_FLAG_COLLECTIVE : 0) |
        (file->flags & LITL_FILE_NONBLOCKING ? OTF2_IO_OPERATION_FLAG_NON_BLOCKING : 0);
    OTF2_IoOperationMode mode = file->operation == LITL_FILE_READ ? OTF2_IO_OPERATION_MODE_READ
                                                                  : OTF2_IO_OPERATION_MODE_WRITE;
    emit_detailed(translation, track, RECORD_FILE_BEGIN, handle, flags, mode,
                  (struct record_detail){file->bytes, 0, file->id});
}

void translate_file(struct translation *translation, struct track *track,
                    const struct event *event) {
    const struct file_event *file = &event->file;
    OTF2_IoHandleRef handle = handle_of(translation, event);
    if (event->kind == EVENT_FILE_BEGIN) {
        if (file->operation == LITL_FILE_READ || file->operation == LITL_FILE_WRITE)
            begin_transfer(translation, track, event, handle);
    } else if (file->operation == LITL_FILE_OPEN) {
        emit(translation, track, RECORD_FILE_OPEN, handle, 0, access_mode(file->mode));
    } else if (file->operation == LITL_FILE_CLOSE) {
        emit(translation, track, RECORD_FILE_CLOSE, handle, 0, 0);
    } else {
        emit_detailed(translation, track, RECORD_FILE_DONE, handle, 0, 0,
                      (struct record_detail){file->bytes, 0, file->id});
    }
}
