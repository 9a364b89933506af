#include "core/launchers.h"

#include "core/environment.h"
#include "core/job.h"
#include "core/proc.h"
#include "core/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool launchers_include(const char *program) {
    static const char *const names[] = {
        "mpirun",
        "mpiexec",
        "orterun",
        "orted",
        "prterun",
        "prted",
        "prte",
        "prun",
        "oshrun",
        "srun",
        "salloc",
        "sbatch",
        "hydra_pmi_proxy",
        "slurmstepd",
        "aprun",
        "jsrun",
        "ssh",
        "rsh",
        "hairline",
        "hairline-convert",
    };
    size_t length = strcspn(program, "."); // Debian has mpirun.openmpi and mpiexec.hydra
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strlen(names[i]) == length && memcmp(names[i], program, length) == 0)
            return true;
    return false;
}

// Hydra's variables are the same in every run, but its proxy's command line names the port at
// which this mpirun listens, and the process group that a spawn has made.
static uint64_t hydra_key(void) {
    uint64_t key = 0;
    for (uint64_t pid = (uint64_t)SYSTEM(getppid); pid > 1 && !key;
         pid = proc_field(pid, PROC_PARENT)) {
        char path[64], line[2048] = {0};
        snprintf(path, sizeof path, "/proc/%u/cmdline", (unsigned)pid);
        system_read_text(path, line, sizeof line - 2);
        for (const char *word = line; *word; word += strlen(word) + 1)
            if (strcmp(word, "--control-port") == 0 || (key && strcmp(word, "--pgid") == 0))
                key = job_hash(key, word + strlen(word) + 1);
    }
    return key;
}

// The innermost launcher comes first: an mpirun may run inside a Slurm step.
static const struct convention {
    const char *rank, *size, *local_rank, *local_size;
    const char *keys[3];
    uint64_t (*find_key)(void);
} conventions[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "OMPI_MCA_orte_hnp_uri"},
     NULL},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", {"PMI_KVSNAME"}, hydra_key},
    {"SLURM_PROCID",
     "SLURM_STEP_NUM_TASKS",
     "SLURM_LOCALID",
     NULL,
     {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"},
     NULL},
    {"PMIX_RANK", NULL, "PMIX_RANK", NULL, {"PMIX_NAMESPACE"}, NULL},
};

static long number(char *const *environment, const char *name, long otherwise) {
    const char *text = name ? environment_value(environment, name) : NULL;
    return text ? strtol(text, NULL, 10) : otherwise;
}

static uint64_t key_of(const struct convention *convention, char *const *environment) {
    uint64_t key = convention->find_key ? convention->find_key() : 0;
    for (size_t i = 0; i < 3 && convention->keys[i]; i++)
        key = job_hash(key, environment_value(environment, convention->keys[i]));
    return job_hash(key, convention->size ? environment_value(environment, convention->size) : "");
}

bool launchers_describe(char *const *environment, bool with_key, struct launch *launch) {
    for (size_t i = 0; i < sizeof conventions / sizeof *conventions; i++) {
        const struct convention *convention = &conventions[i];
        long rank = number(environment, convention->rank, -1);
        long local_rank = number(environment, convention->local_rank, -1);
        long size = number(environment, convention->size, 0);
        if (rank < 0 || local_rank < 0 || (convention->size && size <= rank))
            continue;
        long local_size = number(environment, convention->local_size, 0);
        long parts = local_size > 0 ? size : number(environment, "SLURM_STEP_NUM_NODES", 1);
        long host_parts = local_size > 0 ? local_size : 1;
        *launch = (struct launch){with_key ? key_of(convention, environment) : 0,
                                  (uint32_t)rank,
                                  (uint32_t)size,
                                  (uint32_t)local_rank,
                                  (uint32_t)host_parts,
                                  (uint32_t)(parts > host_parts ? parts : host_parts)};
        return true;
    }
    return false;
}
