#include "convert/formats/otf2_definitions.h"

#include "convert/formats/otf2_record.h"
#include "convert/timeline/events.h"
#include "convert/timeline/places.h"

#define DEFINE(name, ...) OTF2_GlobalDefWriter_Write##name(out->writer, __VA_ARGS__)

// The hosts follow the machine in the system tree.
enum { NODE_MACHINE, NODE_HOSTS };
enum { IO_PARADIGM_MPI, IO_PARADIGM_POSIX };

struct definitions {
    OTF2_GlobalDefWriter *writer;
    struct trace *trace;
    const struct catalogue *catalogue;
    GHashTable *strings; // to their numbers
    OTF2_StringRef string_count;
    OTF2_GroupRef group_count;
};

static OTF2_StringRef new_string(struct definitions *out, const char *text) {
    g_hash_table_insert(out->strings, g_strdup(text), GUINT_TO_POINTER(out->string_count));
    DEFINE(String, out->string_count, text);
    return out->string_count++;
}

static OTF2_StringRef string(struct definitions *out, const char *text) {
    void *number;
    return g_hash_table_lookup_extended(out->strings, text, NULL, &number)
               ? GPOINTER_TO_UINT(number)
               : new_string(out, text);
}

static OTF2_StringRef numbered(struct definitions *out, const char *noun, unsigned number) {
    g_autofree char *text = g_strdup_printf("%s %u", noun, number);
    return string(out, text);
}

// Events have used these numbers already.
static void write_event_strings(struct definitions *out) {
    static const char *const ends[STRING_PROGRAMS] = {
        [CALL_RETURNED] = "returned",
        [CALL_ABANDONED] = "abandoned",
        [CALL_OPEN] = "open",
        [CALL_CUT] = "cut",
    };
    for (unsigned i = 0; i < STRING_PROGRAMS; i++)
        new_string(out, ends[i]);
    for (unsigned i = 0; i < out->trace->processes->len; i++) {
        const struct process *process = out->trace->processes->pdata[i];
        new_string(out, process->program);
    }
}

static void write_attributes(struct definitions *out) {
    static const struct {
        const char *name, *description;
        OTF2_Type type;
    } attributes[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_SITE] = {"SOURCE_CODE_LOCATION", "Where the call was made",
                            OTF2_TYPE_SOURCE_CODE_LOCATION},
        [ATTRIBUTE_CALLS] = {"calls", "How many unsuccessful polls this call stands for",
                             OTF2_TYPE_UINT64},
        [ATTRIBUTE_END] = {"end", "Why the call has no return", OTF2_TYPE_STRING},
        [ATTRIBUTE_NEIGHBOURHOOD] = {"neighbourhood",
                                     "Only neighbours in the topology exchange data",
                                     OTF2_TYPE_UINT8},
    };
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++)
        DEFINE(Attribute, i, string(out, attributes[i].name),
               string(out, attributes[i].description), attributes[i].type);
}

static bool uses_paradigm(const struct definitions *out, OTF2_Paradigm paradigm) {
    for (unsigned i = 0; i < out->trace->functions->len; i++)
        if (out->catalogue->regions[i].paradigm == paradigm)
            return true;
    return paradigm == OTF2_PARADIGM_PTHREAD && out->catalogue->contingents->len;
}

static void write_regions(struct definitions *out) {
    for (const struct paradigm *paradigm = catalogue_paradigms; paradigm->name; paradigm++)
        if (uses_paradigm(out, paradigm->id))
            DEFINE(Paradigm, paradigm->id, string(out, paradigm->name), paradigm->class);
    for (unsigned i = 0; i < out->trace->functions->len; i++) {
        const struct function *function = out->trace->functions->pdata[i];
        const struct region *region = &out->catalogue->regions[i];
        OTF2_StringRef name = string(out, function->name), module = string(out, function->module);
        DEFINE(Region, i, name, name, string(out, ""), region->role, region->paradigm,
               OTF2_REGION_FLAG_NONE, module, 0, 0);
    }
    for (unsigned i = 0; i < out->trace->sites->len; i++) {
        const struct site *site = out->trace->sites->pdata[i];
        const struct source *source = place_source(out->trace, site->place);
        DEFINE(SourceCodeLocation, i, string(out, source->path ?: source->text),
               source->path ? source->line : 0);
    }
}

static void write_hosts(struct definitions *out) {
    OTF2_StringRef machine = string(out, "machine");
    DEFINE(SystemTreeNode, NODE_MACHINE, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    DEFINE(SystemTreeNodeDomain, NODE_MACHINE, OTF2_SYSTEM_TREE_DOMAIN_MACHINE);
    for (unsigned i = 0; i < out->trace->hosts->len; i++) {
        const struct host *host = out->trace->hosts->pdata[i];
        DEFINE(SystemTreeNode, NODE_HOSTS + i, string(out, host->name), string(out, "node"),
               NODE_MACHINE);
        DEFINE(SystemTreeNodeDomain, NODE_HOSTS + i, OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
}

static void write_process(struct definitions *out, OTF2_LocationGroupRef id, unsigned location) {
    const struct thread *thread = out->catalogue->threads->pdata[location];
    unsigned ranks = out->trace->ranks->len;
    OTF2_StringRef name = thread             ? string(out, thread->process->label)
                          : location < ranks ? numbered(out, "untraced rank", location)
                                             : numbered(out, "untraced process", location - ranks);
    DEFINE(LocationGroup, id, name, OTF2_LOCATION_GROUP_TYPE_PROCESS,
           thread ? NODE_HOSTS + thread->process->host->index : NODE_MACHINE,
           OTF2_UNDEFINED_LOCATION_GROUP);
}

// A rank's location group has the rank's number, like its first location. `group_numbers` holds
// one more than each process's, or 0.
static void write_locations(struct definitions *out, const GArray *event_counts) {
    const GPtrArray *threads = out->catalogue->threads;
    uint32_t *group_numbers = g_new0(uint32_t, out->trace->processes->len);
    OTF2_LocationGroupRef *groups = g_new(OTF2_LocationGroupRef, threads->len);
    uint32_t group_count = 0;
    for (unsigned i = 0; i < threads->len; i++) {
        const struct thread *thread = threads->pdata[i];
        uint32_t *number = thread ? &group_numbers[thread->process->index] : &(uint32_t){0};
        if (!*number) {
            write_process(out, group_count, i);
            *number = ++group_count;
        }
        groups[i] = *number - 1;
    }
    for (unsigned i = 0; i < threads->len; i++) {
        const struct thread *thread = threads->pdata[i];
        DEFINE(Location, i, string(out, thread ? thread->name : "main"),
               OTF2_LOCATION_TYPE_CPU_THREAD, g_array_index(event_counts, uint64_t, i), groups[i]);
    }
    g_free(group_numbers);
    g_free(groups);
}

static OTF2_GroupRef write_group(struct definitions *out, OTF2_GroupType type,
                                 OTF2_Paradigm paradigm, uint32_t size, const uint64_t *members) {
    DEFINE(Group, out->group_count, string(out, ""), type, paradigm, OTF2_GROUP_FLAG_NONE, size,
           members);
    return out->group_count++;
}

// Makes the first `count` locations those that the paradigm's groups index.
static void write_paradigm_locations(struct definitions *out, OTF2_Paradigm paradigm,
                                     unsigned count) {
    uint64_t *members = g_new(uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = i;
    write_group(out, OTF2_GROUP_TYPE_COMM_LOCATIONS, paradigm, count, members);
    g_free(members);
}

// Takes stand-ins from `*outsider` on. Communicators with the same members share a definition.
static OTF2_GroupRef write_ranks(struct definitions *out, GHashTable *written,
                                 const struct group *group, unsigned *outsider) {
    uint64_t *members = g_new(uint64_t, group->size);
    for (unsigned i = 0; i < group->size; i++)
        members[i] = group->ranks[i] == NO_RANK ? (*outsider)++ : (unsigned)group->ranks[i];
    g_autoptr(GBytes) key = g_bytes_new_take(members, group->size * sizeof *members);
    OTF2_GroupRef id = GPOINTER_TO_UINT(g_hash_table_lookup(written, key));
    if (!id) {
        id = write_group(out, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, group->size, members);
        g_hash_table_insert(written, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    }
    return id;
}

static void write_communicator(struct definitions *out, GHashTable *groups,
                               const struct communicator *communicator) {
    unsigned outsider = out->trace->ranks->len;
    OTF2_GroupRef group = write_ranks(out, groups, communicator->groups[0], &outsider);
    OTF2_StringRef name = string(out, communicator->name);
    const struct communicator *parent = communicator->parent;
    if (communicator->groups[1])
        DEFINE(InterComm, communicator->index, name, group,
               write_ranks(out, groups, communicator->groups[1], &outsider), OTF2_UNDEFINED_COMM,
               OTF2_COMM_FLAG_NONE);
    else
        DEFINE(Comm, communicator->index, name, group,
               parent && !parent->groups[1] ? parent->index : OTF2_UNDEFINED_COMM,
               OTF2_COMM_FLAG_NONE);
}

static void write_communicators(struct definitions *out) {
    unsigned members = out->trace->ranks->len + out->catalogue->outsiders;
    if (!members)
        return;
    write_paradigm_locations(out, OTF2_PARADIGM_MPI, members);
    if (out->trace->windows->len)
        write_group(out, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, NULL);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (unsigned i = 0; i < out->trace->communicators->len; i++)
        write_communicator(out, groups, out->trace->communicators->pdata[i]);
    for (unsigned i = 0; i < out->trace->windows->len; i++) {
        const struct window *window = out->trace->windows->pdata[i];
        DEFINE(RmaWin, i, numbered(out, "window", i), window->communicator->index,
               OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
    }
}

static void write_contingents(struct definitions *out) {
    const GPtrArray *threads = out->catalogue->threads, *processes = out->catalogue->contingents;
    if (!processes->len)
        return;
    write_paradigm_locations(out, OTF2_PARADIGM_PTHREAD, threads->len);
    g_autoptr(GHashTable) members_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < processes->len; i++)
        g_hash_table_insert(members_of, processes->pdata[i],
                            g_array_new(FALSE, FALSE, sizeof(uint64_t)));
    for (uint64_t location = 0; location < threads->len; location++) {
        const struct thread *thread = threads->pdata[location];
        GArray *members = thread ? g_hash_table_lookup(members_of, thread->process) : NULL;
        if (members)
            g_array_append_val(members, location);
    }
    for (unsigned i = 0; i < processes->len; i++) {
        const struct process *process = processes->pdata[i];
        const GArray *members = g_hash_table_lookup(members_of, process);
        OTF2_GroupRef group = write_group(out, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_PTHREAD,
                                          members->len, (const void *)members->data);
        g_autofree char *name = g_strconcat("threads of ", process->label, NULL);
        DEFINE(Comm, out->trace->communicators->len + i, string(out, name), group,
               OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
}

static void write_files(struct definitions *out) {
    const GArray *handles = out->catalogue->file_handles;
    if (!handles->len)
        return;
    DEFINE(IoParadigm, IO_PARADIGM_MPI, string(out, "MPI-IO"), string(out, "MPI I/O"),
           OTF2_IO_PARADIGM_CLASS_PARALLEL, OTF2_IO_PARADIGM_FLAG_NONE, 0, NULL, NULL, NULL);
    DEFINE(IoParadigm, IO_PARADIGM_POSIX, string(out, "POSIX"), string(out, "POSIX I/O"),
           OTF2_IO_PARADIGM_CLASS_SERIAL, OTF2_IO_PARADIGM_FLAG_OS, 0, NULL, NULL, NULL);
    for (unsigned i = 0; i < out->trace->files->len; i++) {
        const struct file *file = out->trace->files->pdata[i];
        DEFINE(IoRegularFile, i, string(out, file->path), NODE_MACHINE);
    }
    for (unsigned i = 0; i < handles->len; i++) {
        const struct file_handle *handle = &g_array_index(handles, struct file_handle, i);
        DEFINE(IoHandle, i, string(out, handle->file->path), handle->file->index,
               handle->paradigm == OTF2_PARADIGM_MPI ? IO_PARADIGM_MPI : IO_PARADIGM_POSIX,
               handle->opened_earlier ? OTF2_IO_HANDLE_FLAG_PRE_CREATED : OTF2_IO_HANDLE_FLAG_NONE,
               OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_IO_HANDLE);
        if (handle->opened_earlier)
            DEFINE(IoPreCreatedHandleState, i, handle->mode, OTF2_IO_STATUS_FLAG_NONE);
    }
}

void definitions_write(OTF2_Archive *archive, struct trace *trace,
                       const struct catalogue *catalogue, const GArray *event_counts) {
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct definitions *out = &(struct definitions){
        .writer = OTF2_Archive_GetGlobalDefWriter(archive),
        .trace = trace,
        .catalogue = catalogue,
        .strings = strings,
    };
    DEFINE(ClockProperties, 1000000000, catalogue->begin, catalogue->end - catalogue->begin + 1,
           trace->start_real_ns + catalogue->begin);
    write_event_strings(out);
    write_attributes(out);
    write_hosts(out);
    write_locations(out, event_counts);
    write_regions(out);
    write_communicators(out);
    write_contingents(out);
    write_files(out);
}
