// Variables, aliases and functions whose names and lines the tests look up.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct account {
    char owner[64];
    pthread_mutex_t lock;
} account;

static pthread_mutex_t stripes[8];
__thread char per_thread[4096];

int deposit(int amount) {
    pthread_mutex_lock(&stripes[amount & 7]);
    return pthread_mutex_lock(&account.lock);
}
static int add(int) __attribute__((alias("deposit"), used));
int __deposit(int) __attribute__((alias("deposit")));
int credit(int) __attribute__((weak, alias("deposit")));

int __withdraw(int amount) {
    return deposit(-amount);
}
int withdraw(int) __attribute__((weak, alias("__withdraw")));

__attribute__((cold, noinline)) static void complain(int amount) {
    fprintf(stderr, "%d\n", amount);
}

// At -O2, atoi is inlined from a system header.
__attribute__((noinline)) int audit(const char *text) {
    int amount = atoi(text);
    if (amount < 0) {
        complain(atoi(text + 1));
        abort();
    }
    return withdraw(amount) + 1;
}

int main(int argc, char **argv) {
    return argc > 1 ? audit(argv[1]) : 0;
}
