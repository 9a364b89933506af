# Signal handlers that interrupt a call or the recorder itself.
load recorder

# posts_are_recorded MODE...: the program prints how many locks and posts it made.
posts_are_recorded() {
    local made locks posts
    made=$(hairline run -q ./signals "$@")
    read -r locks posts <<<"$made"
    holds "$locks"
    same "$(calls sem_post)" "$posts"
}

# step ACTION: sets `rounds` and `acted`.
step() {
    need_x86_64
    build signals -mno-red-zone
    local made
    made=$(hairline run -q ./signals step "$1")
    read -r rounds acted <<<"$made"
    ((acted > 10)) # stepping ends at a system call, which some machines need for the time
}

@test "a timer's handler is recorded, on the thread's stack or another" {
    build signals
    for stack in own alternate disarmed; do
        posts_are_recorded timer "$stack"
        same "$(of_run threads)" 2
    done
}

@test "handlers in threads that are beginning or ending" {
    build signals
    posts_are_recorded timer_among_threads
}

@test "longjmp and siglongjmp out of a call, more often than calls may nest" {
    build signals
    for way in longjmp siglongjmp; do
        unharmed 0 ./signals jump_out_of_a_call "$way"
        holds 100
        same "$(calls sem_post) $(query .open_calls)" "200 []"
    done
}

@test "calls beyond 64 levels are counted as lost" {
    build signals
    unharmed 0 ./signals nest_100_deep
    same "$(query '.functions[] | select(.name == "sem_post") | [.calls, .untimed_calls]')" \
        "[100,36]"
    same "$(query '.run[] | [.events, .lost_events, .complete]')" "[84,36,false]"
}

@test "a handler's call after each instruction of the recorder" {
    step post
    holds "$rounds"
    same "$(calls sem_post) $(calls pthread_spin_lock) $(calls pthread_spin_trylock)" \
        "$acted $rounds $rounds"
}

@test "siglongjmp after each instruction of the recorder" {
    step jump
    holds "$rounds"
    same "$(query .open_calls)" "[]"
}

@test "fork in a handler that interrupts the recorder" {
    step fork
    holds $((rounds + acted)) $((1 + acted))
}

@test "_Fork in a handler that interrupts the recorder" {
    step _Fork
    holds $((rounds + acted)) $((1 + acted))
}
