#include "cli/program.h"

#include "cli/cli.h"
#include "core/launchers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

extern const ElfW(Ehdr) __ehdr_start; // our own

static int why_not_executable(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    return S_ISDIR(status.st_mode)                          ? EISDIR
           : !S_ISREG(status.st_mode) || access(path, X_OK) ? EACCES
                                                            : 0;
}

// As execvp searches. Returns NULL and sets errno on failure.
static char *find(const char *name) {
    if (strchr(name, '/'))
        return (errno = why_not_executable(name)) ? NULL : text("%s", name);
    const char *directory = getenv("PATH");
    if (!directory)
        directory = "/bin:/usr/bin";
    int error = ENOENT;
    for (size_t length; *name; directory += length + 1) {
        length = strcspn(directory, ":");
        char *path = length ? text("%.*s/%s", (int)length, directory, name) : text("./%s", name);
        int reason = why_not_executable(path);
        if (reason == 0)
            return path;
        free(path);
        error = reason == EACCES ? EACCES : error;
        if (!directory[length])
            break;
    }
    errno = error;
    return NULL;
}

static const char *privilege_of(int fd, const char *path) {
    struct stat status;
    struct statvfs mount;
    if (stat(path, &status) != 0 || (statvfs(path, &mount) == 0 && mount.f_flag & ST_NOSUID))
        return NULL;
    if (status.st_mode & S_ISUID && status.st_uid != getuid())
        return "is setuid";
    if (status.st_mode & S_ISGID && status.st_mode & S_IXGRP && status.st_gid != getgid())
        return "is setgid";
    bool has_capabilities = getuid() != 0 && fgetxattr(fd, "security.capability", NULL, 0) > 0;
    return has_capabilities ? "has file capabilities" : NULL;
}

static bool has_soname(int fd, const ElfW(Phdr) * dynamic) {
    ElfW(Dyn) entry;
    for (off_t at = (off_t)dynamic->p_offset;
         pread(fd, &entry, sizeof entry, at) == sizeof entry && entry.d_tag != DT_NULL;
         at += sizeof entry)
        if (entry.d_tag == DT_SONAME)
            return true;
    return false;
}

static void check_interpreter(const char *path, const char *interpreter) {
    int error = *interpreter ? why_not_executable(interpreter) : 0;
    if (error)
        QUIT(EXIT_FAILURE, "cannot run %s: its interpreter %s: %s", path, interpreter,
             strchr(interpreter, '\r') ? "the script has Windows line ends" : strerror(error));
}

static void check_elf(int fd, const char *path, const ElfW(Ehdr) * header) {
    if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header->e_machine != __ehdr_start.e_machine)
        QUIT(EXIT_FAILURE, "%s is built for another processor or word size than this Hairline",
             path);
    ElfW(Phdr) part;
    char loader[PATH_MAX] = "";
    for (unsigned i = 0; i < header->e_phnum; i++) {
        if (pread(fd, &part, sizeof part, (off_t)(header->e_phoff + i * sizeof part)) !=
            sizeof part)
            QUIT(EXIT_FAILURE, "cannot run %s: the file is cut short", path);
        if (part.p_type == PT_INTERP &&
            pread(fd, loader, sizeof loader - 1, (off_t)part.p_offset) > 0) {
            check_interpreter(path, loader);
            return;
        }
        // The loader itself has no interpreter either, but unlike a static program it has a name.
        if (part.p_type == PT_DYNAMIC && has_soname(fd, &part))
            return;
    }
    QUIT(EXIT_FAILURE,
         "%s is linked statically, so the recorder cannot be preloaded; link it without -static",
         path);
}

static void check_file(const char *path) {
    union {
        ElfW(Ehdr) elf;
        char line[256];
    } start = {.line = ""};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_elf = pread(fd, &start, sizeof start - 1, 0) >= (ssize_t)sizeof start.elf &&
                  memcmp(start.elf.e_ident, ELFMAG, SELFMAG) == 0;
    const char *privilege = is_elf || fd < 0 ? privilege_of(fd, path) : NULL;
    if (privilege)
        QUIT(EXIT_FAILURE,
             "%s %s, so the loader would not preload the recorder; trace a plain copy", path,
             privilege);
    if (is_elf)
        check_elf(fd, path, &start.elf);
    close(fd);
    if (strncmp(start.line, "#!", 2) != 0)
        return;
    // It need only exist: a static shell still passes the recorder on to what it starts.
    char *interpreter = start.line + 2 + strspn(start.line + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = 0;
    check_interpreter(path, interpreter);
}

const char *program_check(const char *name) {
    const char *path = find(name);
    if (!path && errno == ENOENT && !strchr(name, '/'))
        QUIT(EXIT_FAILURE, "there is no program '%s' on the PATH%s", name,
             *name && access(name, X_OK) == 0 ? text("; did you mean ./%s?", name) : "");
    if (!path)
        QUIT(EXIT_FAILURE, "cannot run %s: %s", name, strerror(errno));
    check_file(path);
    return path;
}

// Of the launchers' options, only those whose values could be taken for a program.
static unsigned values_of(const char *option) {
    static const char *const with_one[] = {"x",
                                           "H",
                                           "host",
                                           "hosts",
                                           "map-by",
                                           "bind-to",
                                           "rank-by",
                                           "f",
                                           "w",
                                           "hostfile",
                                           "machinefile",
                                           "launcher",
                                           "bootstrap",
                                           "launcher-exec",
                                           "bootstrap-exec",
                                           "p",
                                           "J",
                                           "o",
                                           "e",
                                           "A",
                                           "C"};
    static const char *const with_two[] = {"mca", "gmca", "env", "genv", "prtemca", "pmixmca"};
    option += strspn(option, "-");
    for (size_t i = 0; i < sizeof with_one / sizeof *with_one; i++)
        if (strcmp(option, with_one[i]) == 0)
            return 1;
    for (size_t i = 0; i < sizeof with_two / sizeof *with_two; i++)
        if (strcmp(option, with_two[i]) == 0)
            return 2;
    return 0;
}

const char *program_of(char **command) {
    if (!launchers_include(basename(*command)))
        return *command;
    unsigned skipped = 0;
    for (char **word = command + 1; *word; word++) {
        if (skipped > 0 || **word == '-') {
            skipped = skipped > 0 ? skipped - 1 : values_of(*word);
            continue;
        }
        char *path = find(*word);
        bool is_program = path || why_not_executable(*word) == 0; // mpirun also looks here
        free(path);
        if (is_program && !launchers_include(basename(*word)))
            return *word;
    }
    return *command;
}
