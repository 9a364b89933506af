#include "litl/writer.h"

#include "litl/checksum.h"
#include "litl/encode.h"

// Orders two stores for a reader that looks while the process runs, or after it was killed.
static inline void then(void) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

void litl_writer_forget(struct litl_writer *writer) {
    for (unsigned token = 0; token < writer->tokens_in_use; token++)
        writer->dictionary[token][LITL_HEAD] = 0;
    writer->latest_token = LITL_LITERAL;
}

void litl_writer_start(struct litl_writer *writer, struct litl_window *window,
                       const struct litl_chunk *identity) {
    litl_writer_forget(writer);
    writer->next_token = writer->tokens_in_use = 0;
    writer->window = window;
    writer->used = 0;
    writer->limit = writer->capacity = window->size - (uint32_t)sizeof *window - LITL_MAX_RECORD;
    writer->last_ticks = identity->first_ticks;
    writer->folding = false;

    // Emptied under its old name first, so that old records never show under the new one.
    window->fold.count = 0;
    then();
    litl_publish(writer);
    then();
    struct litl_chunk chunk = *identity;
    chunk.magic = LITL_CHUNK_MAGIC;
    window->chunk = chunk;
    then();
    window->active = 1;
}

static void put_record(struct litl_writer *writer, const uint64_t *words, uint64_t ticks) {
    litl_encode(writer, words, litl_words_of(words[LITL_HEAD]), ticks, false);
}

// One store of `used` both publishes the records and withdraws the fold that they replace.
static void end_fold(struct litl_writer *writer) {
    struct litl_unfolding unfolding = {.fold = &writer->window->fold};
    struct litl_record record;
    while (litl_unfold(&unfolding, &record))
        put_record(writer, record.words, record.ticks);
    litl_publish(writer);
    writer->folding = false;
    writer->limit = writer->capacity;
}

bool litl_append(struct litl_writer *writer, const uint64_t *words, uint64_t ticks) {
    if (writer->folding)
        end_fold(writer);
    if (writer->used >= writer->capacity)
        return false;
    put_record(writer, words, ticks);
    litl_publish(writer);
    return true;
}

const struct litl_chunk *litl_writer_seal(struct litl_writer *writer, uint32_t flags) {
    if (writer->folding)
        end_fold(writer);
    struct litl_chunk *chunk = &writer->window->chunk;
    chunk->size = writer->used;
    chunk->last_ticks = writer->last_ticks;
    chunk->flags |= flags;
    chunk->checksum = litl_chunk_checksum(chunk);
    return chunk;
}

void litl_writer_recover(struct litl_writer *writer) {
    // The dictionary and the time may be ahead of the window, so nothing more can join this chunk.
    const struct litl_window *window = writer->window;
    writer->used = window->used;
    writer->folding = window->fold.count > 0 && window->fold.position == window->used;
    writer->limit = writer->capacity = 0;
    litl_writer_forget(writer);
}

static bool begin_fold(struct litl_writer *writer, uint64_t ticks) {
    if (writer->used + LITL_MAX_UNFOLDED * LITL_MAX_RECORD >= writer->capacity)
        return false;
    struct litl_fold *fold = &writer->window->fold;
    fold->count = fold->entered = 0;
    then();
    fold->position = writer->used;
    fold->first_ticks = ticks;
    writer->limit = 0;
    writer->folding = true;
    return true;
}

bool litl_fold_enter(struct litl_writer *writer, uint32_t function, uint64_t site, uint64_t ticks) {
    struct litl_fold *fold = &writer->window->fold;
    unsigned slot = 0;
    if (writer->folding) {
        while (slot < fold->count &&
               (fold->slots[slot].site != site || fold->slots[slot].function != function))
            slot++;
        if (slot == LITL_FOLD_SLOTS || fold->entered) {
            end_fold(writer);
            slot = 0;
        }
    }
    if (!writer->folding && !begin_fold(writer, ticks))
        return false;
    if (slot == fold->count) {
        fold->slots[slot] =
            (struct litl_fold_slot){.function = function, .site = site, .shortest = UINT64_MAX};
        then();
        fold->count++;
    }
    fold->latest_ticks = ticks;
    then();
    fold->entered = (uint16_t)(slot + 1);
    return true;
}

bool litl_fold_leave(struct litl_writer *writer, uint64_t ticks) {
    struct litl_fold *fold = &writer->window->fold;
    if (!writer->folding || !fold->entered)
        return false;
    struct litl_fold_slot *slot = &fold->slots[fold->entered - 1];
    uint64_t duration = ticks > fold->latest_ticks ? ticks - fold->latest_ticks : 0;
    slot->ticks += duration;
    slot->shortest = duration < slot->shortest ? duration : slot->shortest;
    slot->longest = duration > slot->longest ? duration : slot->longest;
    then();
    slot->calls++;
    then();
    fold->entered = 0;
    return true;
}

uint64_t *litl_tally_slot(struct litl_tally *tally, uint32_t function) {
    enum { NAMED_SLOTS = LITL_TALLY_SLOTS - 1 };
    for (unsigned probe = 0; function && probe < NAMED_SLOTS; probe++) {
        uint64_t *candidate = &tally->slots[1 + (function + probe) % NAMED_SLOTS];
        uint64_t seen = __atomic_load_n(candidate, __ATOMIC_RELAXED);
        uint64_t label = (uint64_t)function << LITL_TALLY_SHIFT;
        if (seen == 0 && __atomic_compare_exchange_n(candidate, &seen, label, false,
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            seen = label;
        if (seen >> LITL_TALLY_SHIFT == function)
            return candidate;
    }
    return &tally->slots[0];
}

void litl_tally_add(struct litl_tally *tally, uint32_t function) {
    __atomic_fetch_add(litl_tally_slot(tally, function), 1, __ATOMIC_RELAXED);
}
