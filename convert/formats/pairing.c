#include "convert/formats/pairing.h"

#include "convert/formats/scratch.h"

#include <unistd.h>

// Serials come nearly in order, so a small cache makes the file's traffic sequential.
enum { PAGE_PAIRS = 512, CACHED_PAGES = 256 };

struct page {
    uint64_t number;
    bool changed;
    struct pair pairs[PAGE_PAIRS];
};

struct pairing {
    int scratch;
    uint64_t count;
    struct page cache[CACHED_PAGES];
};

static struct page *page_of(struct pairing *pairing, uint64_t serial) {
    uint64_t number = serial / PAGE_PAIRS;
    struct page *page = &pairing->cache[number % CACHED_PAGES];
    if (page->number != number) {
        size_t size = sizeof page->pairs;
        if (page->changed)
            scratch_write(pairing->scratch, page->number * size, page->pairs, size);
        scratch_read(pairing->scratch, number * size, page->pairs, size);
        page->number = number;
        page->changed = false;
    }
    return page;
}

static void store(struct pairing *pairing, const struct message_end *end,
                  const struct message_end *other, uint64_t bytes) {
    struct page *page = page_of(pairing, end->serial);
    page->pairs[end->serial % PAGE_PAIRS] =
        (struct pair){pairing->count, bytes, other->thread->index};
    page->changed = true;
}

static void on_match(void *state, const struct event *event) {
    struct pairing *pairing = state;
    const struct match_event *match = &event->match;
    pairing->count++;
    store(pairing, &match->send, &match->receive, match->bytes);
    store(pairing, &match->receive, &match->send, match->bytes);
}

struct pairing *pairing_find(struct trace *trace, const struct selection *selection,
                             const char *draft) {
    struct pairing *pairing = g_new0(struct pairing, 1);
    pairing->scratch = scratch_open(draft);
    struct listener listener = {EVENT_BIT(MATCH), on_match, pairing};
    if (trace->communicators->len)
        events_play(trace, selection, PLAY_MERGED, &listener, 1);
    return pairing;
}

void pairing_free(struct pairing *pairing) {
    if (pairing)
        close(pairing->scratch);
    g_free(pairing);
}

struct pair pairing_of(struct pairing *pairing, const struct event *event) {
    uint64_t serial = event->message.serial;
    return page_of(pairing, serial)->pairs[serial % PAGE_PAIRS];
}
