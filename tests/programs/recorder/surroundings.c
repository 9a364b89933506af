// Changes what the recorder depends on: descriptors, directories, limits and loaded libraries.
#include "modes.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void set_limit(int resource, rlim_t value) {
    CHECK(setrlimit(resource, &(struct rlimit){value, value}) == 0);
}

static off_t size_of(int fd) {
    struct stat status;
    CHECK(fstat(fd, &status) == 0);
    return status.st_size;
}

// Whatever number the recorder had is this file's afterwards.
MODE(reuse_descriptors) {
    lock_times(3033);
    closefrom(3);
    CHECK(mkdir("elsewhere", 0777) == 0 && chdir("elsewhere") == 0);
    int file = open("own", O_RDWR | O_CREAT, 0666), last = file;
    while (last < 1020 && dup2(file, last + 1) > 0)
        last++;
    lock_times(200003);
    for (int fd = file; fd <= last; fd++)
        CHECK(size_of(fd) == 0);
    CHECK(unlink("own") == 0 && chdir("..") == 0 && rmdir("elsewhere") == 0);
}

MODE(lowest_descriptors) {
    lock_times(100000);
    printf("%d\n", open("/dev/null", O_RDONLY));
    close(0);
    lock_times(100000);
    CHECK(open("/dev/null", O_RDONLY) == 0);
}

// no_descriptor_left LIMIT: prints how many it could open.
MODE(no_descriptor_left) {
    closefrom(3);
    set_limit(RLIMIT_NOFILE, atol(arguments[2]));
    int opened = 0;
    while (open("/dev/null", O_RDONLY) >= 0)
        opened++;
    printf("%d\n", opened);
    finish(start(locker, (void *)100000));
    CHECK(wait(NULL) == -1 && errno == ECHILD && fcntl(0, F_GETFD) != -1);
    pid_t child = fork();
    if (child == 0)
        lock_times(100000);
    else
        CHECK(status_of(child) == 0);
}

MODE(floating_point) {
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    pid_t child = fork();
    lock_times(60000);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == 0 && (child == 0 || status_of(child) == 0));
}

// plugins LIBRARY...: calls the n-th n times, and says whether all had one address.
MODE(plugins) {
    void (*first)(int) = NULL;
    bool one_address = true;
    lock_times(1234);
    for (int i = 1; arguments[i + 1]; i++) {
        void *plugin = dlopen(arguments[i + 1], RTLD_NOW);
        CHECK(plugin);
        void (*run)(int) = dlsym(plugin, "plugin_run");
        run(i);
        one_address &= run == (first = first ? first : run);
        CHECK(dlclose(plugin) == 0);
    }
    fprintf(fopen("addresses", "w"), one_address ? "same" : "different");
}

MODE(dlerror) {
    CHECK(!dlerror() && !dlopen("./missing.so", RTLD_NOW));
    finish(start(locker, (void *)1));
    lock_times(100000);
    CHECK(system("true") == 0 && execl("./missing", "missing", NULL) == -1);
    puts(dlerror());
}

extern int MPI_Initialized(int *) __attribute__((weak));
extern int PMPI_Init(void) __attribute__((weak));
extern int omp_get_num_threads(void) __attribute__((weak));

MODE(probes) {
    static const char *const names[] = {"MPI_Init",      "PMPI_Send",       "mpi_init_",
                                        "GOMP_parallel", "ompt_start_tool", "clGetPlatformIDs"};
    CHECK(!MPI_Initialized && !PMPI_Init && !omp_get_num_threads);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK(!dlsym(RTLD_DEFAULT, names[i]));
    lock_times(10);
}

static void *allocate(void *unused) {
    for (size_t size = 1; size < 1 << 24; size *= 2) {
        void *volatile block = malloc(size);
        free(block);
    }
    lock_times(1000);
    return unused;
}

MODE(allocate) {
    finish(start(allocate, NULL));
    pid_t child = fork();
    if (child == 0)
        allocate(NULL);
    else
        CHECK(status_of(child) == 0);
}

// between_locks COMMAND: what follows it fills several windows.
MODE(between_locks) {
    lock_times(1000);
    CHECK(system(arguments[2]) == 0);
    lock_times(300000);
}

// fork_after COMMAND
MODE(fork_after) {
    CHECK(system(arguments[2]) == 0);
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        lock_times(10);
        CHECK(child == 0 || status_of(child) == 0);
    }
}

// file_size_limit BYTES
MODE(file_size_limit) {
    set_limit(RLIMIT_FSIZE, atol(arguments[2]));
    finish(start(locker, (void *)300000));
    sigset_t pending;
    CHECK(sigpending(&pending) == 0 && sigisemptyset(&pending));
}

// Has stderr's number for a file of its own when the recorder has something to say.
MODE(reuse_stderr) {
    close(STDERR_FILENO);
    CHECK(open("own", O_RDWR | O_CREAT, 0666) == STDERR_FILENO);
    lock_times(300000);
    CHECK(size_of(STDERR_FILENO) == 0);
}

// with_stderr broken|full COMMAND...: a pipe that nobody reads.
MODE(with_stderr) {
    int ends[2];
    CHECK(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) > 0);
    if (is("broken"))
        close(ends[0]);
    else
        for (int room = fcntl(ends[1], F_GETPIPE_SZ); room > 0; room -= 8)
            CHECK(write(ends[1], "12345678", 8) == 8);
    execvp(arguments[3], arguments + 3);
}

#ifdef _OPENMP
MODE(openmp) {
#pragma omp parallel num_threads(4)
    lock_times(1000);
}
#endif
