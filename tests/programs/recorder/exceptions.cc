// Throws through locks, out of a traced call, and from where a thread is cancelled.
#include "modes.h"

#include <mutex>
#include <thread>

template <long times> struct LocksWhenDestroyed {
    ~LocksWhenDestroyed() {
        lock_times(times);
    }
};

static LocksWhenDestroyed<1000> global;
std::mutex guarded;

MODE(unwinding) {
    std::thread([] {
        thread_local LocksWhenDestroyed<100> own;
        for (int i = 0; i < 10; i++) {
            try {
                std::lock_guard<std::mutex> guard(guarded);
                throw 1;
            } catch (int) {
            }
        }
    }).join();
}

// sem_wait is declared to throw, since it is a cancellation point.
MODE(out_of_a_call) {
    handle(
        SIGSEGV, [](int number) { throw number; }, SA_NODEFER);
    void *page = map(1, MAP_PRIVATE);
    mprotect(page, 1, PROT_NONE);
    for (int i = 0; i < 100; i++) {
        try {
            sem_wait(static_cast<sem_t *>(page));
        } catch (int) {
            lock_times(1);
        }
    }
}

static void *be_cancelled(void *semaphore) {
    LocksWhenDestroyed<5> local;
    pthread_cancel(pthread_self());
    sem_wait(static_cast<sem_t *>(semaphore));
    return nullptr;
}

MODE(cancelled) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    CHECK(finish(start(be_cancelled, &semaphore)) == PTHREAD_CANCELED);
}
