# However a program ends, its status is its own and all its calls are in the trace.
load recorder

# ends WAY STATUS KILLED: from the main thread, and from another.
ends() {
    echo "ending by $1"
    unharmed "$2" ./endings in_main "$1"
    holds 60001
    same "$(of_run killed_processes)" "$3"
    unharmed "$2" ./endings in_thread "$1"
    holds 61001
    same "$(of_run killed_processes)" "$3"
}

@test "a return from main leaves one finished file" {
    build endings
    unharmed 0 ./endings lock 60001
    holds 60001
    same "$(find trace -type f ! -name '.*' | sed 's/.*-//')" 0.litl
}

@test "every exit function, from any thread" {
    build endings
    ends exit 3 0
    ends _exit 4 0
    ends _Exit 5 0
    ends quick_exit 6 0
    ends exit_group 7 1
}

@test "exit handlers are recorded" {
    build endings
    unharmed 3 ./endings with_handlers exit
    holds 60008
    unharmed 6 ./endings with_handlers quick_exit
    holds 60008
}

@test "crashes, from any thread" {
    build endings
    ends abort 134 1
    ends fault 139 1
    ends overflow 139 1
}

@test "fatal signals, from any thread" {
    build endings
    for name in KILL TERM BUS FPE XCPU; do
        ends "$(kill -l "$name")" $((128 + $(kill -l "$name"))) 1
    done
}

@test "the main thread may exit first" {
    build endings
    unharmed 0 ./endings main_exits_first
    holds 3000
    same "$(of_run killed_processes) $(find trace -name '*.live')" "0 "
}

@test "exit while other threads are recording" {
    build endings
    unharmed 3 ./endings among_busy_threads
    holds 13004
}

@test "a call that never returned is shown as open" {
    build endings
    unharmed 143 ./endings stuck
    same "$(query '.open_calls | map(.function)')" '["sem_wait"]'
}

@test "SIGKILL of process groups at random instants loses no finished call" {
    build endings
    counted=$(hairline run -q ./endings killed_at_random 60)
    # Each of the 240 threads may have had one lock that it had not counted yet.
    more=$(($(calls pthread_mutex_lock) - counted))
    same "$((more >= 0 && more <= 240)) $(of_run complete)" "1 true"
}

@test "SIGKILL around each system call of the recorder neither loses nor repeats a call" {
    build endings
    ./endings killed_at_each_step || skip "ptrace is missing"
    read -r children taken < <(hairline run -q ./endings killed_at_each_step)
    ((children > 100))
    same "$(calls pthread_mutex_lock 2>&1) $(of_run complete)" "$taken true"
}
