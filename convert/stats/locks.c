// The `locks` table: how often each lock is taken, and how long it is waited for and held.
#include "convert/dense.h"
#include "convert/stats/analyses.h"
#include "convert/stats/open_calls.h"
#include "convert/stats/sparse.h"
#include "convert/timeline/places.h"

struct site_use {
    const struct site *site;
    uint64_t acquisitions, wait;
};

// Most locks are taken at one site, which therefore needs no look-up.
struct lock_sums {
    const struct lock *lock;
    uint64_t contended, misses, hold;
    struct site_use first; // once finished: the chosen site, with the sums over all sites
};

struct further_site {
    uint64_t key; // the lock, then the site
    struct site_use use;
};

struct locks {
    GArray *sums;
    struct sparse *further_sites;
};

static uint32_t start(void *state, struct study *study) {
    *(struct locks *)state = (struct locks){study_dense(study, sizeof(struct lock_sums)),
                                            sparse_new(study, sizeof(struct further_site))};
    return EVENT_BIT(ACQUIRE) | EVENT_BIT(RELEASE) | EVENT_BIT(LOCK_MISS);
}

static inline struct lock_sums *sums_of(struct locks *locks, const struct lock *lock) {
    struct lock_sums *sums = DENSE_AT(locks->sums, struct lock_sums, lock->index);
    sums->lock = lock;
    return sums;
}

static inline struct site_use *use_of(struct locks *locks, struct lock_sums *sums,
                                      const struct site *site) {
    struct site_use *use = &sums->first;
    if (!site)
        return use;
    if (use->site && use->site != site) {
        uint64_t key = sparse_key(sums->lock->index, site->index);
        use = &((struct further_site *)sparse_at(locks->further_sites, key))->use;
    }
    use->site = site;
    return use;
}

G_GNUC_NO_INLINE static void add_event(struct locks *locks, const struct event *event) {
    const struct lock_event *lock = &event->lock;
    struct lock_sums *sums = sums_of(locks, lock->lock);
    if (event->kind == EVENT_RELEASE) {
        sums->hold += lock->duration;
        return;
    }
    struct site_use *use = use_of(locks, sums, event->call ? event->call->site : NULL);
    if (lock->flags & LITL_LOCK_REGAINED)
        return;
    use->wait += lock->duration;
    if (event->kind == EVENT_LOCK_MISS) {
        sums->misses++;
    } else {
        use->acquisitions++;
        sums->contended += (lock->flags & LITL_LOCK_CONTENDED) != 0;
    }
}

// A short cut for a known lock that is released, or taken at once at its first site.
static void on_lock(void *state, const struct event *event) {
    struct locks *locks = state;
    unsigned index = event->lock.lock->index;
    struct lock_sums *sums =
        index < locks->sums->len ? &g_array_index(locks->sums, struct lock_sums, index) : NULL;
    if (sums && event->kind == EVENT_RELEASE)
        sums->hold += event->lock.duration;
    else if (sums && event->kind == EVENT_ACQUIRE && !event->lock.flags && event->call &&
             event->call->site == sums->first.site)
        sums->first.acquisitions++;
    else
        add_event(locks, event);
}

static void add_unfinished_waits(struct locks *locks, const GPtrArray *open_calls) {
    for (unsigned i = 0; i < open_calls->len; i++) {
        const struct open_call *call = open_calls->pdata[i];
        if (call->awaited.lock && call->site->function->role == LITL_ROLE_LOCK)
            use_of(locks, sums_of(locks, call->awaited.lock), call->site)->wait += call->duration;
    }
}

static int compare_uses(const struct site_use *use, const struct site_use *other) {
    return larger_first(use->wait, other->wait)
               ?: larger_first(use->acquisitions, other->acquisitions);
}

static int compare_further_sites(const void *item, const void *other) {
    const struct further_site *a = *(void *const *)item, *b = *(void *const *)other;
    return compare_uses(&a->use, &b->use) ?: smaller_first(a->key, b->key);
}

// With the heaviest sites first, only a lock's first further site can outweigh the sums so far.
static void choose_sites(struct locks *locks) {
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    sparse_list(locks->further_sites, sites);
    g_ptr_array_sort(sites, compare_further_sites);
    for (unsigned i = 0; i < sites->len; i++) {
        const struct further_site *further = sites->pdata[i];
        struct site_use *chosen =
            &g_array_index(locks->sums, struct lock_sums, further->key >> 32).first;
        if (compare_uses(&further->use, chosen) < 0)
            chosen->site = further->use.site;
        chosen->acquisitions += further->use.acquisitions;
        chosen->wait += further->use.wait;
    }
}

static void finish(void *state, struct study *study, GPtrArray *items) {
    struct locks *locks = state;
    add_unfinished_waits(locks, study_items(study, &open_calls_analysis));
    choose_sites(locks);
    for (unsigned i = 0; i < locks->sums->len; i++) {
        struct lock_sums *sums = &g_array_index(locks->sums, struct lock_sums, i);
        if (sums->lock)
            g_ptr_array_add(items, sums);
    }
}

static int compare(const void *item, const void *other) {
    const struct lock_sums *a = item, *b = other;
    return larger_first(a->first.wait, b->first.wait) ?: larger_first(a->hold, b->hold);
}

// In an MPI job, the locks that libraries take once or twice on start-up would only distract.
static void highlight(const GPtrArray *items, GPtrArray *picked) {
    enum { FEW_ACQUISITIONS = 10 };
    for (unsigned i = 0; i < items->len; i++) {
        struct lock_sums *sums = items->pdata[i];
        if (sums->first.wait || sums->first.acquisitions >= FEW_ACQUISITIONS ||
            sums->lock->process->rank == NO_RANK)
            g_ptr_array_add(picked, sums);
    }
}

static struct row describe(struct trace *trace, const void *item) {
    const struct lock_sums *sums = item;
    const struct site *site = sums->first.site;
    return (struct row){{
        cell_owned_text(place_variable_name(trace, sums->lock->place)),
        cell_text(site ? place_source(trace, site->place)->text : NULL),
        cell_number(sums->first.acquisitions),
        cell_number(sums->contended),
        cell_number(sums->first.wait),
        cell_number(sums->hold),
        cell_number(sums->misses),
        cell_rank(sums->lock->process->rank),
        cell_text(sums->lock->process->label),
    }};
}

const struct analysis locks_analysis = {
    .table = {.name = "locks",
              .title = "the locks that are waited for longest",
              .columns = {{"name", COLUMN_TEXT, IN_TEXT},
                          {"site", COLUMN_TEXT, IN_TEXT},
                          {"acquisitions", COLUMN_COUNT, IN_TEXT},
                          {"contended", COLUMN_COUNT, IN_TEXT},
                          {"wait_ns", COLUMN_TIME, IN_TEXT},
                          {"hold_ns", COLUMN_TIME, IN_TEXT},
                          {"misses", COLUMN_COUNT, IN_TEXT_UNLESS_ZERO},
                          {"rank", COLUMN_ID, IN_TEXT},
                          {"process", COLUMN_TEXT, NOT_IN_TEXT}},
              .describe = describe,
              .compare = compare,
              .highlight = highlight},
    .needs = {&open_calls_analysis},
    .state_size = sizeof(struct locks),
    .start = start,
    .on_event = on_lock,
    .finish = finish,
};
