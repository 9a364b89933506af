// The `sizes` table: messages by power of two of their size, and how long they were under way.
#include "convert/stats/analyses.h"
#include "convert/stats/traffic.h"

// Class 0 holds empty messages, and class n the sizes of n bits.
enum { SIZE_CLASSES = 65 };

struct size_class {
    unsigned bits;
    struct traffic traffic, matched;
    uint64_t time, fastest;
};

struct sizes {
    const struct study *study;
    struct size_class classes[SIZE_CLASSES];
};

static uint32_t start(void *state, struct study *study) {
    ((struct sizes *)state)->study = study;
    return study->trace->ranks->len ? traffic_events(study) | EVENT_BIT(MATCH) : 0;
}

static struct size_class *class_of(struct sizes *sizes, uint64_t bytes) {
    return &sizes->classes[bytes ? 64 - __builtin_clzll(bytes) : 0];
}

static void add_transfer(struct size_class *class, const struct match_event *match) {
    uint64_t time = match->receive.time - MIN(match->send.time, match->receive.time);
    class->fastest = class->matched.count ? MIN(class->fastest, time) : time;
    class->time += time;
    class->matched.count++;
    class->matched.bytes += match->bytes;
}

static void on_message(void *state, const struct event *event) {
    struct sizes *sizes = state;
    if (event->kind == EVENT_MATCH)
        add_transfer(class_of(sizes, event->match.bytes), &event->match);
    else if (traffic_counts(sizes->study, event))
        traffic_add(&class_of(sizes, event->message.bytes)->traffic, event);
}

static void finish(void *state, G_GNUC_UNUSED struct study *study, GPtrArray *items) {
    struct sizes *sizes = state;
    for (unsigned bits = 0; bits < SIZE_CLASSES; bits++) {
        sizes->classes[bits].bits = bits;
        if (sizes->classes[bits].traffic.count)
            g_ptr_array_add(items, &sizes->classes[bits]);
    }
}

static struct row describe(G_GNUC_UNUSED struct trace *trace, const void *item) {
    const struct size_class *class = item;
    uint64_t least = class->bits ? UINT64_C(1) << (class->bits - 1) : 0;
    uint64_t matched = class->matched.count;
    double bandwidth = 1e9 * (double)class->matched.bytes / (double)MAX(class->time, 1);
    return (struct row){{
        cell_number(least),
        cell_number(least ? least - 1 + least : 0),
        cell_number(class->traffic.count),
        cell_number(class->traffic.bytes),
        cell_number(matched),
        cell_number_if(matched, class->time),
        cell_number_if(matched, class->time / MAX(matched, 1)),
        cell_number_if(matched, class->fastest),
        cell_number_if(class->time, (uint64_t)MIN(bandwidth, 0x1p62)),
    }};
}

const struct analysis sizes_analysis = {
    .table = {.name = "sizes",
              .title = "messages by size, timed from the send's start to the receive's end",
              .columns = {{"min_bytes", COLUMN_BYTES, IN_TEXT},
                          {"max_bytes", COLUMN_BYTES, IN_TEXT},
                          {"count", COLUMN_COUNT, IN_TEXT},
                          {"bytes", COLUMN_BYTES, IN_TEXT},
                          {"matched", COLUMN_COUNT, NOT_IN_TEXT},
                          {"time_ns", COLUMN_TIME, IN_TEXT},
                          {"mean_ns", COLUMN_TIME, IN_TEXT},
                          {"fastest_ns", COLUMN_TIME, IN_TEXT},
                          {"bytes_per_second", COLUMN_BANDWIDTH, IN_TEXT}},
              .describe = describe},
    .state_size = sizeof(struct sizes),
    .start = start,
    .on_event = on_message,
    .compares_processes = true,
    .finish = finish,
};
