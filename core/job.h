// A job: one run of `hairline run`, with all its ranks and their children. The command settles it,
// and one variable carries it to every process.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define JOB_VARIABLE "HAIRLINE_JOB"

enum {
    JOB_HOST_SIZE = 65,
    JOB_DIRECTORY_SIZE = PATH_MAX - 256, // leaves room for the names of its files
    JOB_TEXT_SIZE = PATH_MAX,
};

struct job {
    uint64_t id;
    uint64_t max_size; // 0 for the default
    uint64_t origin;   // a hash of the name of the host that claimed the directory
    uint32_t modules;  // see catalog.h
    char directory[JOB_DIRECTORY_SIZE];
};

void job_format(const struct job *job, char text[JOB_TEXT_SIZE]);
bool job_parse(const char *text, struct job *job);

// This host's name, as far as it suits a file's name.
void job_host(char host[JOB_HOST_SIZE]);

// Adds a text, which may be NULL, to a hash.
uint64_t job_hash(uint64_t hash, const char *text);
