#include "convert/formats/otf2_catalogue.h"

const struct paradigm catalogue_paradigms[] = {
    {"MPI", OTF2_PARADIGM_MPI, OTF2_PARADIGM_CLASS_PROCESS},
    {"Pthread", OTF2_PARADIGM_PTHREAD, OTF2_PARADIGM_CLASS_THREAD_CREATE_WAIT},
    {"OpenMP", OTF2_PARADIGM_OPENMP, OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN},
    {"CUDA", OTF2_PARADIGM_CUDA, OTF2_PARADIGM_CLASS_ACCELERATOR},
    {"OpenCL", OTF2_PARADIGM_OPENCL, OTF2_PARADIGM_CLASS_ACCELERATOR},
    {0},
};

static OTF2_Paradigm paradigm_named(const char *module) {
    for (const struct paradigm *paradigm = catalogue_paradigms; paradigm->name; paradigm++)
        if (g_ascii_strcasecmp(module, paradigm->name) == 0)
            return paradigm->id;
    return OTF2_PARADIGM_USER;
}

// Events refine the roles of collectives, threads and files.
static OTF2_RegionRole role_of(enum litl_role role) {
    switch (role) {
    case LITL_ROLE_SEND:
    case LITL_ROLE_RECEIVE:
    case LITL_ROLE_WAIT:
        return OTF2_REGION_ROLE_POINT2POINT;
    case LITL_ROLE_COLLECTIVE:
        return OTF2_REGION_ROLE_COLL_OTHER;
    case LITL_ROLE_BARRIER:
        return OTF2_REGION_ROLE_BARRIER;
    case LITL_ROLE_REMOTE:
        return OTF2_REGION_ROLE_RMA;
    case LITL_ROLE_FILE:
        return OTF2_REGION_ROLE_FILE_IO_METADATA;
    case LITL_ROLE_THREAD:
    case LITL_ROLE_LOCK:
    case LITL_ROLE_CONDITION:
        return OTF2_REGION_ROLE_WRAPPER;
    default:
        return OTF2_REGION_ROLE_FUNCTION;
    }
}

static unsigned outsiders_in(const struct group *group) {
    unsigned count = 0;
    for (unsigned i = 0; group && i < group->size; i++)
        count += group->ranks[i] == NO_RANK;
    return count;
}

void catalogue_init(struct catalogue *catalogue, const struct trace *trace) {
    *catalogue = (struct catalogue){
        .trace = trace,
        .regions = g_new(struct region, trace->functions->len),
        .threads = g_ptr_array_new(),
        .contingents = g_ptr_array_new(),
        .file_handles = g_array_new(FALSE, FALSE, sizeof(struct file_handle)),
        .begin = UINT64_MAX,
    };
    for (unsigned i = 0; i < trace->functions->len; i++) {
        const struct function *function = trace->functions->pdata[i];
        catalogue->regions[i] =
            (struct region){paradigm_named(function->module), role_of(function->role)};
    }
    for (unsigned i = 0; i < trace->communicators->len; i++) {
        const struct communicator *communicator = trace->communicators->pdata[i];
        unsigned count =
            outsiders_in(communicator->groups[0]) + outsiders_in(communicator->groups[1]);
        catalogue->outsiders = MAX(catalogue->outsiders, count);
    }
    g_ptr_array_set_size(catalogue->threads, trace->ranks->len + catalogue->outsiders);
    for (unsigned rank = 0; rank < trace->ranks->len; rank++) {
        const struct process *process = trace->ranks->pdata[rank];
        if (process)
            catalogue->threads->pdata[rank] = process->threads->pdata[0];
    }
}

void catalogue_clear(struct catalogue *catalogue) {
    g_free(catalogue->regions);
    g_ptr_array_unref(catalogue->threads);
    g_ptr_array_unref(catalogue->contingents);
    g_array_unref(catalogue->file_handles);
}

OTF2_LocationRef catalogue_add_thread(struct catalogue *catalogue, struct thread *thread) {
    int rank = thread->process->rank;
    if (rank != NO_RANK && catalogue->threads->pdata[rank] == thread)
        return rank;
    g_ptr_array_add(catalogue->threads, thread);
    return catalogue->threads->len - 1;
}
