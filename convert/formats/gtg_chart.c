#include "convert/formats/gtg_chart.h"

#include "convert/formats/pairing.h"
#include "convert/text.h"

#include <inttypes.h>

// Readers find a thing by its alias or its name. No host or function is named like these aliases,
// and the names of processes and threads have a space.
#define ROOT "0"
#define HOST ":h"
#define PROCESS ":p"
#define THREAD ":t"
#define CALL ":c"
#define MESSAGE ":m"
#define POLLS ":n"
#define OUTSIDE_CALLS ":a"

enum { LONGEST_NAME = 200 };

// Paje files keep a tenth of each colour's range, so these differ by more than that.
static const gtg_rgb_color_t outside_colour = 0xb3b3b3;
static const gtg_rgb_color_t role_colours[LITL_ROLE_COUNT] = {
    [LITL_ROLE_OTHER] = 0x999966,   [LITL_ROLE_SETUP] = 0x666666,
    [LITL_ROLE_SEND] = 0x1a66cc,    [LITL_ROLE_RECEIVE] = 0x1a9966,
    [LITL_ROLE_WAIT] = 0xe64d33,    [LITL_ROLE_COLLECTIVE] = 0xffb31a,
    [LITL_ROLE_BARRIER] = 0x994db3, [LITL_ROLE_REMOTE] = 0x4dcce6,
    [LITL_ROLE_FILE] = 0x804d1a,    [LITL_ROLE_THREAD] = 0x99cc4d,
    [LITL_ROLE_LOCK] = 0xb31a4d,    [LITL_ROLE_CONDITION] = 0xff99b3,
};

// Empty until the thing is defined.
struct alias {
    char text[16];
};

struct chart {
    const struct chart_format *format;
    const struct trace *trace;
    struct pairing *pairing;
    struct alias *hosts, *processes, *threads, *functions;
    uint64_t origin, time; // ViTE always shows time 0, so that is where the selection begins
};

static void set_alias(struct alias *alias, const char *type, unsigned index) {
    g_snprintf(alias->text, sizeof alias->text, "%s%u", type, index);
}

// Neither format can escape a double quote or a line end, and their readers limit a line's length.
static char *quotable(const char *text) {
    g_autofree char *printable = text_printable(text);
    GString *safe = g_string_new(*printable ? printable : "?");
    text_shorten(safe, LONGEST_NAME);
    return g_strdelimit(g_string_free(safe, FALSE), "\"", '\'');
}

static void define_state(const char *alias, const char *name, gtg_rgb_color_t rgb) {
    g_autofree char *safe = quotable(name);
    gtg_color_t colour = gtg_color_create(alias, GTG_COLOR_GET_RED(rgb), GTG_COLOR_GET_GREEN(rgb),
                                          GTG_COLOR_GET_BLUE(rgb));
    addEntityValue(alias, CALL, safe, colour);
    gtg_color_free(colour);
}

static void define_types(void) {
    addContType(HOST, ROOT, "Host");
    addContType(PROCESS, HOST, "Process");
    addContType(THREAD, PROCESS, "Thread");
    addStateType(CALL, THREAD, "Call");
    addEventType(POLLS, THREAD, "Polls");
    addLinkType(MESSAGE, "Message", ROOT, THREAD, THREAD);
    define_state(OUTSIDE_CALLS, "application", outside_colour);
}

static double now(const struct chart *chart) {
    return chart->format->time_of(chart->time - chart->origin);
}

// Only threads have events. So where that is possible, the others are just declared.
static void begin_container(const struct chart *chart, const char *alias, const char *type,
                            const char *parent, const char *name) {
    g_autofree char *safe = quotable(name);
    if (chart->format->declare)
        chart->format->declare(alias, type, parent, safe, ROOT);
    else
        chart->format->begin(now(chart), alias, type, parent, safe, ROOT);
}

// Viewers list containers in the order of their creation, so the ranks come first and in order.
static void begin_processes(const struct chart *chart, const struct selection *selection) {
    for (unsigned i = 0; i < chart->trace->processes->len; i++) {
        const struct process *process = chart->trace->processes->pdata[i];
        if (!selection_has(selection, process))
            continue;
        struct alias *host = &chart->hosts[process->host->index];
        if (!*host->text) {
            set_alias(host, HOST, process->host->index);
            begin_container(chart, host->text, HOST, ROOT, process->host->name);
        }
        set_alias(&chart->processes[i], PROCESS, i);
        begin_container(chart, chart->processes[i].text, PROCESS, host->text, process->label);
    }
}

static void end_containers(const struct chart *chart, const struct alias *aliases, unsigned count,
                           const char *type) {
    for (unsigned i = 0; i < count; i++)
        if (*aliases[i].text)
            destroyContainer(now(chart), aliases[i].text, type);
}

// Tools such as pj_dump show a thread without its process, so its name has the rank or the pid.
static char *name_of_thread(const struct thread *thread) {
    const struct process *process = thread->process;
    g_autofree char *name = g_strdup_printf(
        "%s [%u]", thread->name, process->rank == NO_RANK ? process->pid : (unsigned)process->rank);
    return quotable(name);
}

static const char *thread_alias(const struct chart *chart, const struct thread *thread) {
    struct alias *alias = &chart->threads[thread->index];
    if (G_UNLIKELY(!*alias->text)) {
        set_alias(alias, THREAD, thread->index);
        g_autofree char *name = name_of_thread(thread);
        if (chart->format->declare)
            chart->format->declare(alias->text, THREAD,
                                   chart->processes[thread->process->index].text, name, ROOT);
    }
    return alias->text;
}

static void begin_thread(const struct chart *chart, const struct thread *thread,
                         const char *alias) {
    g_autofree char *name = name_of_thread(thread);
    chart->format->begin(now(chart), alias, THREAD, chart->processes[thread->process->index].text,
                         name, ROOT);
    pushState(now(chart), CALL, alias, OUTSIDE_CALLS);
}

static const char *function_alias(const struct chart *chart, const struct function *function) {
    struct alias *alias = &chart->functions[function->index];
    if (G_UNLIKELY(!*alias->text)) {
        set_alias(alias, CALL, function->index);
        define_state(alias->text, function->name, role_colours[function->role]);
    }
    return alias->text;
}

static void leave_call(const struct chart *chart, const char *thread, uint64_t calls) {
    if (calls > 1) {
        char count[32];
        g_snprintf(count, sizeof count, "%" PRIu64 " calls", calls);
        addEvent(now(chart), POLLS, thread, count);
    }
    popState(now(chart), CALL, thread);
}

static void draw_arrow_end(const struct chart *chart, const char *thread,
                           const struct event *event) {
    struct pair pair = pairing_of(chart->pairing, event);
    if (!pair.key)
        return;
    const char *other = thread_alias(chart, chart->trace->threads->pdata[pair.other_thread]);
    char key[32], size[32];
    g_snprintf(key, sizeof key, "%" PRIu64, pair.key);
    g_snprintf(size, sizeof size, "%" PRIu64 " bytes", pair.bytes);
    if (event->kind == EVENT_SEND)
        startLink(now(chart), MESSAGE, ROOT, thread, other, size, key);
    else
        endLink(now(chart), MESSAGE, ROOT, other, thread, size, key);
}

static void on_event(void *state, const struct event *event) {
    struct chart *chart = state;
    chart->time = MAX(chart->time, event->time);
    const char *thread = thread_alias(chart, event->thread);
    switch (event->kind) {
    case EVENT_THREAD_BEGIN:
        begin_thread(chart, event->thread, thread);
        break;
    case EVENT_THREAD_END:
        popState(now(chart), CALL, thread);
        destroyContainer(now(chart), thread, THREAD);
        break;
    case EVENT_ENTER:
        pushState(now(chart), CALL, thread, function_alias(chart, event->call->site->function));
        break;
    case EVENT_LEAVE:
        leave_call(chart, thread, event->leave.calls);
        break;
    default:
        draw_arrow_end(chart, thread, event);
    }
    if (chart->format->check)
        chart->format->check();
}

void chart_draw(const struct chart_format *format, struct trace *trace,
                const struct selection *selection, const char *draft) {
    struct chart chart = {
        .format = format,
        .trace = trace,
        .pairing = pairing_find(trace, selection, draft),
        .hosts = g_new0(struct alias, trace->hosts->len),
        .processes = g_new0(struct alias, trace->processes->len),
        .threads = g_new0(struct alias, trace->threads->len),
        .functions = g_new0(struct alias, trace->functions->len),
        .origin = selection->from,
        .time = selection->from,
    };
    define_types();
    begin_processes(&chart, selection);
    uint32_t kinds = EVENT_BIT(THREAD_BEGIN) | EVENT_BIT(THREAD_END) | EVENT_BIT(ENTER) |
                     EVENT_BIT(LEAVE) | EVENT_BIT(SEND) | EVENT_BIT(RECEIVE);
    events_play(trace, selection, PLAY_MERGED, &(struct listener){kinds, on_event, &chart}, 1);
    if (!format->declare) {
        end_containers(&chart, chart.processes, trace->processes->len, PROCESS);
        end_containers(&chart, chart.hosts, trace->hosts->len, HOST);
    }
    pairing_free(chart.pairing);
    g_free(chart.hosts);
    g_free(chart.processes);
    g_free(chart.threads);
    g_free(chart.functions);
}
