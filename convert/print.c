#include "convert/print.h"

#include "convert/awaited.h"
#include "convert/dense.h"
#include "convert/text.h"
#include "convert/timeline/places.h"
#include "convert/words.h"

#include <string.h>

enum { BATCH_BYTES = 1 << 16, WIDEST_LABEL = 40, FRACTION_DIGITS = 9, INDENT = 2 };
#define SECOND UINT64_C(1000000000)

struct printer {
    struct trace *trace;
    void (*write)(const GString *lines);
    GString *lines;
    unsigned second_digits, label_width;
    // Texts that are made printable once, by index.
    GArray *labels, *functions, *sites, *locks, *communicators, *files;
};

static void add(struct printer *printer, const char *text) {
    g_string_append(printer->lines, text);
}

static void add_number(struct printer *printer, const char *before, uint64_t number) {
    add(printer, before);
    text_append_number(printer->lines, number);
}

static char *extend(struct printer *printer, size_t length, char filler) {
    size_t start = printer->lines->len;
    return memset(g_string_set_size(printer->lines, start + length)->str + start, filler, length);
}

static void add_printable(struct printer *printer, const char *before, const char *text) {
    g_autofree char *printable = text_printable(text);
    add(printer, before);
    add(printer, printable);
}

static void add_name(struct printer *printer, GArray *cache, unsigned index, const char *name) {
    char **printable = DENSE_AT(cache, char *, index);
    if (!*printable)
        *printable = text_printable(name);
    add(printer, *printable);
}

static void add_time(struct printer *printer, uint64_t time) {
    size_t width = printer->second_digits + 1 + FRACTION_DIGITS;
    char *field = extend(printer, width, ' ');
    size_t point = printer->second_digits;
    for (size_t i = width; i-- > 0 && (time || i + 1 >= point);) {
        if (i == point) {
            field[i] = '.';
        } else {
            field[i] = (char)('0' + time % 10);
            time /= 10;
        }
    }
}

static char *label_of(const struct thread *thread) {
    g_autofree char *label = g_strconcat(thread->process->label, "/", thread->name, NULL);
    return text_printable(label);
}

static void add_label(struct printer *printer, const struct thread *thread) {
    char **padded = DENSE_AT(printer->labels, char *, thread->index);
    if (!*padded) {
        g_autofree char *label = label_of(thread);
        int padding = MAX((int)printer->label_width - (int)text_width(label), 0);
        *padded = g_strdup_printf("  %s%*s  ", label, padding, "");
    }
    add(printer, *padded);
}

static void add_function(struct printer *printer, const struct event *event) {
    const struct function *function = event->call->site->function;
    add_name(printer, printer->functions, function->index, function->name);
}

static void add_communicator(struct printer *printer, const struct communicator *communicator) {
    add(printer, " on ");
    add_name(printer, printer->communicators, communicator->index, communicator->name);
}

static void add_peer(struct printer *printer, int peer, int rank) {
    if (peer == LITL_ANY)
        add(printer, "any rank");
    else if (rank == NO_RANK)
        add_number(printer, "member ", peer);
    else
        add_number(printer, "rank ", rank);
}

static void add_request(struct printer *printer, uint64_t request) {
    if (request)
        add_number(printer, ", request ", request);
}

static void describe_thread(struct printer *printer, const struct event *event) {
    if (event->kind == EVENT_THREAD_END || !event->other_thread)
        return;
    add_printable(printer, event->kind == EVENT_THREAD_BEGIN ? ", created by " : " ",
                  event->other_thread->name);
}

static void describe_enter(struct printer *printer, const struct event *event) {
    const struct site *site = event->call->site;
    add_function(printer, event);
    add(printer, " at ");
    bool named = *DENSE_AT(printer->sites, char *, site->index);
    add_name(printer, printer->sites, site->index,
             named ? NULL : place_source(printer->trace, site->place)->text);
}

static void describe_leave(struct printer *printer, const struct event *event) {
    static const char *const endings[] = {
        [CALL_RETURNED] = "",
        [CALL_ABANDONED] = ", abandoned",
        [CALL_OPEN] = ", still open",
        [CALL_CUT] = ", cut off",
    };
    add_function(printer, event);
    add_number(printer, " after ", event->time - event->call->entered);
    add(printer, " ns");
    if (event->leave.calls > 1) {
        add_number(printer, " in ", event->leave.calls);
        add(printer, " calls");
    }
    add(printer, endings[event->leave.end]);
    if (event->leave.end == CALL_OPEN) {
        g_autofree char *awaited = awaited_describe(printer->trace, event->leave.awaited);
        if (awaited)
            add_printable(printer, ", waiting for ", awaited);
    }
}

static void describe_lock(struct printer *printer, const struct event *event) {
    const struct lock *lock = event->lock.lock;
    bool named = *DENSE_AT(printer->locks, char *, lock->index);
    g_autofree char *name = named ? NULL : place_variable_name(printer->trace, lock->place);
    add_name(printer, printer->locks, lock->index, name);
    if (event->lock.flags & LITL_LOCK_SHARED)
        add(printer, ", shared");
    if (event->kind == EVENT_ACQUIRE && (event->lock.flags & LITL_LOCK_REGAINED))
        add(printer, ", regained");
    if (event->kind != EVENT_ACQUIRE || (event->lock.flags & LITL_LOCK_CONTENDED)) {
        add_number(printer, event->kind == EVENT_RELEASE ? ", held " : ", waited ",
                   event->lock.duration);
        add(printer, " ns");
    }
}

static void describe_message(struct printer *printer, const struct event *event) {
    const struct message_event *message = &event->message;
    add_peer(printer, message->peer, message->peer_rank);
    add_communicator(printer, message->communicator);
    if (message->tag == LITL_ANY)
        add(printer, ", any tag");
    else
        add_number(printer, ", tag ", (unsigned)message->tag);
    if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE) {
        add_number(printer, ", ", message->bytes);
        add(printer, " B");
    }
    add_request(printer, message->request);
}

static void add_traffic(struct printer *printer, uint64_t sent, uint64_t received) {
    add_number(printer, ", sends ", sent);
    add_number(printer, " B, receives ", received);
    add(printer, " B");
}

static void describe_collective(struct printer *printer, const struct event *event) {
    const struct collective_event *collective = &event->collective;
    add(printer, collective_words[collective->operation]);
    add_communicator(printer, collective->communicator);
    if (collective->root >= 0)
        add_number(printer, ", root ", collective->root);
    if (event->kind == EVENT_COLLECTIVE_BEGIN && (collective->sent || collective->received))
        add_traffic(printer, collective->sent, collective->received);
    add_request(printer, collective->request);
}

static void describe_remote(struct printer *printer, const struct event *event) {
    const struct remote_event *remote = &event->remote;
    bool is_access = event->kind == EVENT_REMOTE_ACCESS;
    add(printer, is_access ? access_words[remote->access] : sync_words[remote->sync]);
    add_number(printer, " in window ", remote->window->index);
    if (remote->peer != LITL_ANY) {
        add(printer, " of ");
        add_peer(printer, remote->peer, remote->peer_rank);
    }
    if (is_access)
        add_traffic(printer, remote->sent, remote->received);
}

static void describe_file(struct printer *printer, const struct event *event) {
    const struct file_event *access = &event->file;
    add(printer, file_operation_words[access->operation]);
    add(printer, " ");
    add_name(printer, printer->files, access->file->index, access->file->path);
    if (access->operation == LITL_FILE_READ || access->operation == LITL_FILE_WRITE) {
        add_number(printer, ", ", access->bytes);
        add(printer, " B");
    }
}

static const struct {
    const char *opening;
    void (*describe)(struct printer *printer, const struct event *event);
} line_forms[EVENT_KIND_COUNT] = {
    [EVENT_THREAD_BEGIN] = {"thread begins", describe_thread},
    [EVENT_THREAD_END] = {"thread ends", describe_thread},
    [EVENT_THREAD_CREATE] = {"create", describe_thread},
    [EVENT_THREAD_JOIN] = {"join", describe_thread},
    [EVENT_ENTER] = {"enter ", describe_enter},
    [EVENT_LEAVE] = {"leave ", describe_leave},
    [EVENT_ACQUIRE] = {"acquire ", describe_lock},
    [EVENT_RELEASE] = {"release ", describe_lock},
    [EVENT_LOCK_MISS] = {"miss ", describe_lock},
    [EVENT_SEND] = {"send to ", describe_message},
    [EVENT_SEND_DONE] = {"complete send to ", describe_message},
    [EVENT_SEND_UNDONE] = {"undo send to ", describe_message},
    [EVENT_RECEIVE_POST] = {"post receive from ", describe_message},
    [EVENT_RECEIVE] = {"receive from ", describe_message},
    [EVENT_RECEIVE_UNDONE] = {"undo receive from ", describe_message},
    [EVENT_COLLECTIVE_BEGIN] = {"begin ", describe_collective},
    [EVENT_COLLECTIVE_END] = {"end ", describe_collective},
    [EVENT_REMOTE_ACCESS] = {"", describe_remote},
    [EVENT_REMOTE_SYNC] = {"", describe_remote},
    [EVENT_FILE_BEGIN] = {"begin ", describe_file},
    [EVENT_FILE_END] = {"end ", describe_file},
};

static unsigned depth_of(const struct event *event) {
    if (!event->call)
        return 0;
    return event->call->depth + (event->kind != EVENT_ENTER && event->kind != EVENT_LEAVE);
}

static void flush(struct printer *printer) {
    printer->write(printer->lines);
    g_string_truncate(printer->lines, 0);
}

static void print_event(void *state, const struct event *event) {
    struct printer *printer = state;
    add_time(printer, event->time);
    add_label(printer, event->thread);
    extend(printer, INDENT * depth_of(event), ' ');
    add(printer, line_forms[event->kind].opening);
    line_forms[event->kind].describe(printer, event);
    g_string_append_c(printer->lines, '\n');
    if (printer->lines->len >= BATCH_BYTES)
        flush(printer);
}

static void measure_columns(struct printer *printer, const struct selection *selection) {
    const struct trace *trace = printer->trace;
    printer->second_digits = 1;
    for (uint64_t seconds = trace->duration / SECOND; seconds >= 10; seconds /= 10)
        printer->second_digits++;
    for (unsigned i = 0; i < trace->threads->len; i++) {
        const struct thread *thread = trace->threads->pdata[i];
        if (selection_has(selection, thread->process)) {
            g_autofree char *label = label_of(thread);
            printer->label_width = MAX(printer->label_width, MIN(text_width(label), WIDEST_LABEL));
        }
    }
}

static void free_text(void *element) {
    g_free(*(char **)element);
}

void print_events(struct trace *trace, const struct selection *selection,
                  void (*write)(const GString *lines)) {
    g_autoptr(GString) lines = g_string_new(NULL);
    struct printer printer = {.trace = trace, .write = write, .lines = lines};
    GArray **caches[] = {&printer.labels, &printer.functions,     &printer.sites,
                         &printer.locks,  &printer.communicators, &printer.files};
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++) {
        *caches[i] = dense_new(sizeof(char *));
        g_array_set_clear_func(*caches[i], free_text);
    }
    measure_columns(&printer, selection);

    struct listener listener = {.on_event = print_event, .state = &printer};
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++)
        if (line_forms[kind].describe)
            listener.kinds |= 1U << kind;
    events_play(trace, selection, PLAY_MERGED, &listener, 1);
    flush(&printer);

    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
        g_array_unref(*caches[i]);
}
