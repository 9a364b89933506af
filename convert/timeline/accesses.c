#include "convert/timeline/accesses.h"

enum { HANDLE, WHICH };

// Returns false for an unknown window or peer.
static bool describe_remote(struct play *play, const struct actor *actor, const uint64_t *fields,
                            struct remote_event *remote) {
    enum { PEER = 2 };
    const struct window_use *use =
        bindings_find(&actor->image->windows, fields[HANDLE], play->ticks);
    int64_t peer = (int64_t)fields[PEER];
    if (!use || peer >= use->membership->peers->size)
        return false;
    *remote = (struct remote_event){
        .window = use->window,
        .peer = peer < 0 ? LITL_ANY : (int)peer,
        .peer_rank = peer < 0 ? NO_RANK : use->membership->peers->ranks[peer],
    };
    return true;
}

void accesses_remote(struct play *play, struct actor *actor, const uint64_t *fields) {
    enum { SENT = 3, RECEIVED };
    struct remote_event *remote = &play->event.remote;
    if (fields[WHICH] >= LITL_ACCESS_COUNT || !describe_remote(play, actor, fields, remote) ||
        remote->peer == LITL_ANY)
        return;
    remote->access = (enum litl_access)fields[WHICH];
    remote->sent = fields[SENT];
    remote->received = fields[RECEIVED];
    play_emit(play, EVENT_REMOTE_ACCESS);
}

void accesses_begin_sync(struct play *play, struct actor *actor, const uint64_t *fields) {
    struct remote_event remote;
    if (fields[WHICH] >= LITL_SYNC_COUNT || !describe_remote(play, actor, fields, &remote))
        return;
    remote.sync = (enum litl_sync)fields[WHICH];
    operations_add(play, actor, OPERATION_REMOTE_SYNC, false)->remote = remote;
}

void accesses_begin_file(struct play *play, struct actor *actor, const uint64_t *fields) {
    enum { BYTES = 2, FLAGS };
    const struct opening *opening =
        bindings_find(&actor->image->openings, fields[HANDLE], play->ticks);
    if (!opening || fields[WHICH] >= LITL_FILE_OPERATION_COUNT)
        return;
    unsigned flags = fields[FLAGS] & (LITL_FILE_COLLECTIVE | LITL_FILE_NONBLOCKING);
    struct operation *operation =
        operations_add(play, actor, OPERATION_FILE, flags & LITL_FILE_NONBLOCKING);
    play->event.file = operation->file = (struct file_event){
        .file = opening->file,
        .opening = opening->index,
        .mode = opening->mode,
        .operation = (enum litl_file_operation)fields[WHICH],
        .flags = flags,
        .bytes = fields[BYTES],
        .id = operation->age,
        .begun = play->event.time,
    };
    play_emit(play, EVENT_FILE_BEGIN);
}

void accesses_end(struct play *play, const struct operation *operation, enum outcome outcome,
                  const uint64_t *status) {
    if (operation->kind == OPERATION_REMOTE_SYNC && outcome == OUTCOME_DONE) {
        play->event.remote = operation->remote;
        play_emit(play, EVENT_REMOTE_SYNC);
    } else if (operation->kind == OPERATION_FILE && operation->is_shown) {
        play->event.file = operation->file;
        if (outcome == OUTCOME_UNDONE || outcome == OUTCOME_UNKNOWN)
            play->event.file.bytes = 0;
        else if (status && (!operation->is_nonblocking || status[STATUS_BYTES] > 0))
            play->event.file.bytes = MIN(status[STATUS_BYTES], operation->file.bytes);
        play_emit(play, EVENT_FILE_END);
    }
}
