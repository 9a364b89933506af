// Signal handlers that make calls, jump or fork, at any instant.
#include "modes.h"

#include <setjmp.h>
#include <sys/time.h>
#include <ucontext.h>

static sem_t semaphore;
static sigjmp_buf escape;
static volatile long posts;

static void post(int number) {
    (void)number;
    CHECK(sem_post(&semaphore) == 0);
    __atomic_add_fetch(&posts, 1, __ATOMIC_RELAXED);
}

static void set_timer(long microseconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void mask_timer(int how) {
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    pthread_sigmask(how, &timer, NULL);
}

static void report_posts(void) {
    printf("%ld %ld\n", count, posts);
    exit(0);
}

static void *lock_under_timer(void *signal_stack) {
    CHECK(!signal_stack || sigaltstack(signal_stack, NULL) == 0);
    mask_timer(SIG_UNBLOCK);
    while (posts < 2000)
        lock_times(100);
    mask_timer(SIG_BLOCK);
    return NULL;
}

// timer own|alternate|disarmed: the handler's stack. Prints the locks and the posts.
MODE(timer) {
    enum { SIZE = 64 << 10, AUTODISARM = 1U << 31 };
    char above_the_threads[SIZE];
    stack_t stack = {above_the_threads, is("disarmed") ? AUTODISARM : 0, SIZE};
    sem_init(&semaphore, 0, 0);
    handle(SIGALRM, post, SA_ONSTACK);
    mask_timer(SIG_BLOCK);
    set_timer(50);
    finish(start(lock_under_timer, is("own") ? NULL : &stack));
    report_posts();
}

static void *lock_with_timer(void *times) {
    mask_timer(SIG_UNBLOCK);
    return locker(times);
}

// The handler also runs in threads that have only just begun, or are ending.
MODE(timer_among_threads) {
    sem_init(&semaphore, 0, 0);
    handle(SIGALRM, post, SA_RESTART);
    set_timer(100);
    for (int i = 0; i < 1000; i++) {
        pthread_t thread = start(lock_with_timer, (void *)10);
        pthread_kill(thread, SIGALRM);
        finish(thread);
    }
    mask_timer(SIG_BLOCK);
    report_posts();
}

static sem_t *unreadable_semaphore(void) {
    sem_t *page = map(sizeof *page, MAP_PRIVATE);
    CHECK(sem_init(page, 0, 0) == 0 && mprotect(page, 1, PROT_NONE) == 0);
    return page;
}

static void jump(int number) {
    if (is("longjmp"))
        longjmp(escape, number);
    siglongjmp(escape, number);
}

__attribute__((noinline)) static void lock_deeper(void) {
    volatile char frame[512] = {1};
    lock_times(frame[0]);
}

// jump_out_of_a_call longjmp|siglongjmp: the next call comes from the same frame and from a deeper
// one in turn.
MODE(jump_out_of_a_call) {
    sem_t *unreadable = unreadable_semaphore();
    handle(SIGSEGV, jump, SA_NODEFER);
    for (volatile int i = 0; i < 200; i++) {
        if (!sigsetjmp(escape, is("siglongjmp")))
            sem_post(unreadable);
        if (i % 2)
            lock_deeper();
    }
}

static sem_t *nested;
static int depth;

static void go_deeper(int number) {
    (void)number;
    if (++depth < 100)
        sem_post(nested);
    else
        mprotect(nested, 1, PROT_READ | PROT_WRITE);
}

MODE(nest_100_deep) {
    handle(SIGSEGV, go_deeper, SA_NODEFER);
    sem_post(nested = unreadable_semaphore());
    lock_times(10);
}

#ifdef __x86_64__
// With the trap flag, a handler runs after every instruction, and acts after the chosen one.
enum { TRAP_FLAG = 0x100 };
static void (*action)(int number);
static volatile int steps_left;

static void on_step(int number, siginfo_t *unused, void *context) {
    (void)unused;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    // The recorder blocks signals with its first system call, and a trap would then be fatal.
    bool at_system_call = memcmp((void *)registers[REG_RIP], "\x0f\x05", 2) == 0;
    if (--steps_left == 0 || at_system_call)
        registers[REG_EFL] &= ~TRAP_FLAG;
    if (steps_left == 0)
        action(number);
}

static void set_trap_flag(bool on) {
    __builtin_ia32_writeeflags_u64((__builtin_ia32_readeflags_u64() & ~TRAP_FLAG) |
                                   (on ? TRAP_FLAG : 0));
}

static volatile bool is_child;

static void fork_here(int number) {
    (void)number;
    pid_t child = is("_Fork") ? _Fork() : fork();
    if (!(is_child = child == 0))
        CHECK(status_of(child) == 0);
}

// Stepping is slow, so the calls take the recorder's way for records that are far apart.
__attribute__((noinline)) static void make_stepped_calls(void) {
    pthread_spinlock_t lock;
    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    set_trap_flag(true);
    pthread_spin_lock(&lock);
    pthread_spin_trylock(&lock);
    set_trap_flag(false);
}

// step post|jump|fork|_Fork: each round and each child also takes the mutex once. Prints the
// number of rounds, and of those in which the handler acted.
MODE(step) {
    action = is("post") ? post : is("jump") ? jump : fork_here;
    sem_init(&semaphore, 0, 0);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    volatile int acted = 0, stride = action == fork_here ? 3 : 1;
    for (volatile int steps = 1; steps < 900; steps += stride) {
        steps_left = steps;
        if (!sigsetjmp(escape, 1))
            make_stepped_calls();
        acted += steps_left == 0;
        lock_times(1);
        if (is_child)
            exit(0);
    }
    printf("%ld %d\n", count, acted);
    exit(0);
}
#endif
