#include "core/job.h"

#include "core/system.h"
#include "litl/checksum.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

void job_format(const struct job *job, char text[JOB_TEXT_SIZE]) {
    snprintf(text, JOB_TEXT_SIZE, "%" PRIx64 ",%" PRIx64 ",%" PRIx64 ",%" PRIx32 ",%s", job->id,
             job->max_size, job->origin, job->modules, job->directory);
}

bool job_parse(const char *text, struct job *job) {
    int length = 0;
    if (text)
        sscanf(text, "%" SCNx64 ",%" SCNx64 ",%" SCNx64 ",%" SCNx32 ",%n", &job->id, &job->max_size,
               &job->origin, &job->modules, &length);
    return length > 0 && text[length] == '/' &&
           memccpy(job->directory, text + length, 0, sizeof job->directory);
}

void job_host(char host[JOB_HOST_SIZE]) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-";
    struct utsname names = {0};
    SYSTEM(uname, &names);
    memcpy(host, names.nodename, JOB_HOST_SIZE);
    for (char *letter = host; *(letter += strspn(letter, plain)); letter++)
        *letter = '_';
}

uint64_t job_hash(uint64_t hash, const char *text) {
    uint64_t both[] = {hash, text ? litl_checksum(text, strlen(text)) : 0};
    return litl_checksum(both, sizeof both);
}
