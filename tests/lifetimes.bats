# Calls at any point in the life of a process or a thread, and calls that are never returned from.
load recorder

@test "from before libc is set up until after the last destructor" {
    build_plugin linked
    build early_and_late -Wl,--no-as-needed ./linked.so
    unharmed 0 ./early_and_late lock 100
    holds 111111
    same "$(of_run killed_processes)" 0
}

@test "destructors of thread-specific keys, in every round" {
    build lifetimes
    unharmed 0 ./lifetimes key_destructors
    holds 80000
    same "$(of_run threads) $(find trace -name '*.live')" "2005 "
}

@test "threads that libc starts" {
    build lifetimes
    unharmed 0 ./lifetimes foreign_threads
    holds 111
    same "$(of_run threads)" 3
}

@test "cancellation inside a wait" {
    build lifetimes
    unharmed 0 ./lifetimes cancel_waiting
    holds 6008
    same "$(calls pthread_mutex_unlock) $(calls pthread_cond_wait)" "6008 1"
    same "$(query .open_calls)" "[]"
}

@test "asynchronous cancellation, also inside the recorder" {
    build lifetimes
    unharmed 0 ./lifetimes cancel_anywhere
    holds 300
    same "$(query .open_calls)" "[]"
}

@test "C++: unwinding, destructors, an exception out of a call, and cancellation" {
    compile c++ tests/programs/recorder/exceptions.cc
    unharmed 0 ./exceptions unwinding
    same "$(acquisitions mutex) $(acquisitions guarded)" "1100 10"
    unharmed 0 ./exceptions out_of_a_call
    same "$(acquisitions mutex) $(calls sem_wait)" "1100 100"
    same "$(query '[.open_calls, .run[].complete]')" "[[],true]"
    unharmed 0 ./exceptions cancelled
    same "$(acquisitions mutex) $(calls sem_wait)" "1005 1"
}

@test "a thread with the smallest stack" {
    build lifetimes
    unharmed 0 ./lifetimes small_stack
    holds 60000
}

@test "coroutines with stacks of one page, which move between threads" {
    build lifetimes -Wl,-z,now
    unharmed 0 ./lifetimes coroutines
    holds 60000
}

@test "100,000 short threads, in flat memory" {
    build lifetimes
    hairline run -q ./lifetimes short_threads 10000
    same "$(query '[.locks[].acquisitions, (.run[] | .threads, .complete)]')" "[300000,100001,true]"
}

@test "2,000 live threads, with few descriptors" {
    build lifetimes
    ulimit -n 64
    unharmed 0 ./lifetimes live_threads
    holds 10000
    same "$(of_run threads) $(calls pthread_barrier_wait)" "2001 2001"
}
