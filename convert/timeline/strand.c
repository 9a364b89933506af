#include "convert/timeline/strand.h"

#include "convert/timeline/actors.h"
#include "convert/timeline/calls.h"
#include "convert/timeline/definitions.h"
#include "convert/timeline/locks.h"
#include "convert/timeline/meanings.h"
#include "convert/timeline/objects.h"
#include "litl/reader_cursor.h"

// Streams read smaller pieces once many are open.
enum { LARGE_PIECE = 32 << 10, SMALL_PIECE = 4 << 10, MANY_STREAMS = 512 };

// What a token's words have been resolved to, each NULL until it is needed.
struct resolved {
    struct site *site;
    struct lock_state *lock;
};

struct reading {
    struct clock_stretch stretch; // it ends at `unload_ticks` at the latest
    uint64_t unload_ticks;        // when `resolved` becomes stale
    uint64_t latest_time;
    const struct litl_extent *resumed_in; // the chunk that follows the latest loss
    struct litl_cursor cursor;
    struct resolved resolved[LITL_TOKENS + 1];
};

static void report_malformed(struct play *play, struct actor *actor) {
    store_warn(play->trace, "%s has records that cannot be read", actor->image->file.path);
    actors_lose(play, actor);
}

static void begin_stretch(struct strand *strand) {
    struct reading *reading = strand->reading;
    const struct image *image = strand->actor->image;
    const struct litl_decoder *decoder = &reading->cursor.decoder;
    if (decoder->ticks >= reading->unload_ticks) {
        reading->unload_ticks = objects_next_unload(image, decoder->ticks);
        memset(reading->resolved, 0, decoder->tokens_in_use * sizeof *reading->resolved);
    }
    reading->stretch = clock_stretch_from(image->clock, decoder->ticks);
    reading->stretch.span = MIN(reading->stretch.span, reading->unload_ticks - decoder->ticks);
}

// Gets past the ends of pieces and chunks, and past losses.
static bool step_slowly(struct play *play, struct strand *strand) {
    struct reading *reading = strand->reading;
    for (bool has_lost = false;; has_lost = true) {
        enum litl_step step = litl_cursor_step(&reading->cursor);
        if (reading->cursor.bytes_read > 0)
            progress_advance(&play->progress, reading->cursor.bytes_read);
        reading->cursor.bytes_read = 0;
        if (has_lost)
            reading->resumed_in = reading->cursor.extent;
        if (step == LITL_STEP_RECORD || step == LITL_STEP_END)
            return step == LITL_STEP_RECORD;
        if (step == LITL_STEP_MALFORMED)
            report_malformed(play, strand->actor);
        else
            actors_lose(play, strand->actor);
    }
}

// A new token keeps what its base has resolved, as far as their words agree.
static ALWAYS_INLINE void inherit(struct reading *reading) {
    const struct litl_decoded *decoded = &reading->cursor.decoded;
    bool has_same_site =
        decoded->base != LITL_LITERAL && !(decoded->changed & (1 << LITL_HEAD | 1 << LITL_SITE));
    reading->resolved[decoded->token] =
        (struct resolved){has_same_site ? reading->resolved[decoded->base].site : NULL, NULL};
}

static ALWAYS_INLINE bool advance(struct play *play, struct strand *strand,
                                  struct reading *reading) {
    if (G_UNLIKELY(!litl_cursor_hop(&reading->cursor)) && !step_slowly(play, strand))
        return false;
    if (reading->cursor.decoded.changed)
        inherit(reading);
    uint64_t ticks = reading->cursor.decoder.ticks;
    if (G_UNLIKELY(ticks - reading->stretch.ticks >= reading->stretch.span))
        begin_stretch(strand);
    uint64_t time = clock_stretch_ns(&reading->stretch, ticks);
    strand->time = CLAMP(time, strand->time, reading->latest_time);
    return true;
}

static struct site *resolve_site(struct play *play, struct actor *actor, const uint64_t *words) {
    struct function *function =
        definitions_function(actor->image, litl_function_of(words[LITL_HEAD]))
            ?: play->trace->store->unknown_function;
    if (function)
        return objects_site(play->trace, function,
                            objects_place(actor->image, words[LITL_SITE], play->ticks));
    report_malformed(play, actor);
    return NULL;
}

static ALWAYS_INLINE bool enter(struct play *play, struct actor *actor,
                                const struct reading *reading, const uint64_t *words,
                                struct resolved *resolved) {
    if (G_UNLIKELY(!resolved->site) && !(resolved->site = resolve_site(play, actor, words)))
        return false;
    return calls_enter(play, actor, resolved->site, reading);
}

static ALWAYS_INLINE struct lock_state *lock_of(struct play *play, struct actor *actor,
                                                const uint64_t *words, struct resolved *resolved) {
    if (G_UNLIKELY(!resolved->lock))
        resolved->lock = locks_find(play, actor, words[LITL_FIELDS]);
    return resolved->lock;
}

static ALWAYS_INLINE void interpret(struct play *play, struct actor *actor, const uint64_t *words,
                                    struct resolved *resolved) {
    enum litl_meaning meaning = litl_meaning_of(words[LITL_HEAD]);
    if (meaning == LITL_LOCK_ACQUIRE) {
        unsigned flags = (unsigned)words[LITL_FIELDS + 1];
        bool has_waited = flags & LITL_LOCK_CONTENDED && play->event.call;
        locks_acquire(play, actor, lock_of(play, actor, words, resolved), flags,
                      has_waited ? play->event.time - play->event.call->entered : 0);
    } else if (meaning == LITL_LOCK_RELEASE) {
        locks_release(play, actor, lock_of(play, actor, words, resolved));
    } else if (meaning != LITL_PLAIN) {
        meanings_interpret(play, actor, meaning, words + LITL_FIELDS);
    }
}

static void describe_fold(struct play *play, const struct reading *reading, const uint64_t *words) {
    enum { CALLS = LITL_FIELDS, SHORTEST, LONGEST };
    struct leave_event *leave = &play->event.leave;
    double ns_per_tick = (double)reading->stretch.ns_per_tick / 0x1p32;
    leave->calls = MAX(words[CALLS], 1);
    leave->longest = clock_confine((double)words[LONGEST] * ns_per_tick, (double)leave->longest);
    leave->shortest = clock_confine((double)words[SHORTEST] * ns_per_tick, (double)leave->longest);
}

static ALWAYS_INLINE void leave(struct play *play, struct actor *actor,
                                const struct reading *reading, const uint64_t *words) {
    enum litl_meaning meaning = litl_meaning_of(words[LITL_HEAD]);
    struct frame *frame = actor_frame(actor);
    if (G_UNLIKELY(frame->meaning == LITL_CONDITION_WAIT) && meaning != LITL_LOCK_ACQUIRE)
        calls_regain_lock(play, actor);
    if (frame->operations)
        operations_settle(play, actor, meaning == LITL_FAILED ? OUTCOME_UNDONE : OUTCOME_DONE);
    calls_describe_end(play, frame, CALL_RETURNED);
    if (G_UNLIKELY(meaning == LITL_FOLDED))
        describe_fold(play, reading, words);
    calls_pop(play, actor);
}

// A signal handler's stream may have left calls open above the one that ends.
static void leave_buried_call(struct play *play, struct actor *actor, const struct reading *reading,
                              const uint64_t *words, struct resolved *resolved) {
    unsigned depth = actor->depth;
    while (depth > 0 && actor->frames[depth].source != reading)
        depth--;
    if (depth == 0)
        return;
    calls_unwind(play, actor, depth, CALL_ABANDONED);
    interpret(play, actor, words, resolved);
    leave(play, actor, reading, words);
}

// The records that neither open nor close a call in the usual way.
static void play_odd_record(struct play *play, struct actor *actor, struct reading *reading,
                            const uint64_t *words, struct resolved *resolved) {
    enum litl_phase phase = litl_phase_of(words[LITL_HEAD]);
    enum litl_meaning meaning = litl_meaning_of(words[LITL_HEAD]);
    play_focus(play, actor);
    if (phase == LITL_RESUME) {
        if (reading->resumed_in == reading->cursor.extent)
            actor->too_deep += !enter(play, actor, reading, words, resolved) && resolved->site;
    } else if (phase == LITL_LEAVE && meaning == LITL_ABANDONED) {
        calls_unwind(play, actor, calls_outside(actor, reading, words[LITL_FIELDS]),
                     CALL_ABANDONED);
    } else if (phase == LITL_LEAVE && actor->too_deep) {
        actor->too_deep--;
    } else if (phase == LITL_LEAVE) {
        leave_buried_call(play, actor, reading, words, resolved);
    } else if (phase == LITL_POINT && meaning == LITL_THREAD_END) {
        actor->has_said_end = true;
        calls_unwind(play, actor, 0, CALL_ABANDONED);
    } else if (phase == LITL_POINT) {
        interpret(play, actor, words, resolved);
        if (actor->depth == 0)
            operations_settle(play, actor, OUTCOME_DONE);
    }
}

static ALWAYS_INLINE void play_record(struct play *play, struct actor *actor,
                                      struct reading *reading) {
    const uint64_t *words = litl_cursor_words(&reading->cursor);
    struct resolved *resolved = &reading->resolved[reading->cursor.decoded.token];
    enum litl_phase phase = litl_phase_of(words[LITL_HEAD]);
    if (phase == LITL_INSTANT) {
        if (G_LIKELY(enter(play, actor, reading, words, resolved))) {
            interpret(play, actor, words, resolved);
            leave(play, actor, reading, words);
        }
    } else if (phase == LITL_ENTER) {
        if (G_LIKELY(enter(play, actor, reading, words, resolved)))
            interpret(play, actor, words, resolved);
        else if (resolved->site)
            actor->too_deep++;
    } else if (phase == LITL_LEAVE && actor_frame(actor)->source == reading && !actor->too_deep &&
               litl_meaning_of(words[LITL_HEAD]) != LITL_ABANDONED) {
        play->event.call = &actor_frame(actor)->call;
        interpret(play, actor, words, resolved);
        leave(play, actor, reading, words);
    } else {
        play_odd_record(play, actor, reading, words, resolved);
    }
}

static bool open_strand(struct play *play, struct strand *strand) {
    struct actor *actor = strand->actor;
    struct reading *reading = strand->reading = g_new(struct reading, 1);
    reading->stretch = (struct clock_stretch){0};
    reading->unload_ticks = 0;
    reading->latest_time = actor->thread->process->end;
    reading->resumed_in = NULL;
    litl_cursor_open(&reading->cursor, &actor->image->file, strand->stream,
                     play->open_streams++ < MANY_STREAMS ? LARGE_PIECE : SMALL_PIECE);
    play->event.time = strand->time;
    bool has_record = advance(play, strand, reading);
    if (!actor->frames)
        actors_begin(play, actor, has_record ? litl_cursor_words(&reading->cursor) : NULL);
    return has_record;
}

void strand_close(struct play *play, struct strand *strand) {
    if (!strand->reading)
        return;
    litl_cursor_close(&strand->reading->cursor);
    g_clear_pointer(&strand->reading, g_free);
    play->open_streams--;
}

// A thread that was idle when recording stopped has lost nothing before that.
static uint64_t time_of_cut(const struct strand *strand) {
    const struct image *image = strand->actor->image;
    if (image->file.problems)
        return strand->time;
    double ns = clock_ns(image->clock, image->unstopped_ticks);
    return MAX(strand->time, clock_confine(ns, (double)image->process->end));
}

static bool end_strand(struct play *play, struct strand *strand) {
    strand_close(play, strand);
    if (!strand->is_exhausted) {
        if (!strand->stream->is_cut || strand->actor->has_said_end)
            return false;
        strand->is_exhausted = true;
        strand->time = time_of_cut(strand);
        return true;
    }
    play->event.time = strand->time;
    actors_lose(play, strand->actor);
    return false;
}

bool strand_play(struct play *play, struct strand *strand, uint64_t last_time) {
    if (G_UNLIKELY(!strand->reading) && (strand->is_exhausted || !open_strand(play, strand)))
        return end_strand(play, strand);
    struct actor *actor = strand->actor;
    struct reading *reading = strand->reading;
    play->event.thread = actor->thread;
    while (strand->time <= last_time) {
        play->event.time = strand->time;
        play->ticks = reading->cursor.decoder.ticks;
        play_record(play, actor, reading);
        if (G_UNLIKELY(!advance(play, strand, reading)))
            return end_strand(play, strand);
    }
    return true;
}
