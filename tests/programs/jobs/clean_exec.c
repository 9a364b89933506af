// Runs a program with none of the caller's variables, as a login on another host does. The bare
// system call keeps the recorder from putting its own back.
// usage: clean_exec PATH ARGUMENT...
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char *environment[] = {"PATH=/usr/bin:/bin", NULL};
    return argc > 1 ? (int)syscall(SYS_execve, argv[1], argv + 1, environment) : 2;
}
