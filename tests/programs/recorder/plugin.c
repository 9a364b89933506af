// A library that locks as it is loaded, called and unloaded. NAME is that of its function.
#include <pthread.h>

static pthread_mutex_t plugin_mutex = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) static void NAME(int times) {
    for (int i = 0; i < times; i++) {
        pthread_mutex_lock(&plugin_mutex);
        pthread_mutex_unlock(&plugin_mutex);
    }
}

void plugin_run(int times) {
    NAME(times);
}

__attribute__((constructor, destructor)) static void on_load_and_unload(void) {
    NAME(50000);
}
