// Explains the handles that build on communicators or paths: persistent requests, windows, files.
#pragma once

#include "convert/timeline/communicators.h"

// What starting the request announces.
struct persistent {
    enum litl_meaning meaning;
    struct membership *membership; // as it was at the definition: the handle may be freed since
    uint64_t fields[LITL_WORDS - LITL_FIELDS];
};

struct window_use {
    struct window *window;
    const struct membership *membership;
};

struct opening {
    struct file *file;
    unsigned index, mode;
};

// Fills each image's bindings, `trace->windows` and `trace->files`, and names communicators.
void handles_bind(struct trace *trace);
