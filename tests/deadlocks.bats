# What hairline stats says of a job that hangs, while it runs and once it is killed.
load helpers

teardown() {
    [[ -z ${job:-} ]] || end_job
}

end_job() {
    local pids
    mapfile -t pids < <(query '.ranks[].pid')
    kill -KILL "${pids[@]}" 2>/dev/null || kill "$job" || true
    wait "$job" || true
    job=
}

# await_answer FILTER ANSWER
await_answer() {
    local answer
    for _ in {1..1200}; do
        answer=$(query "$1" 2>/dev/null)
        [[ $answer == "$2" ]] && return
        sleep 0.05
    done
    same "$answer" "$2"
}

# Waits until the threads of the job are in these calls, in the order of their processes.
await_calls() {
    await_answer '[.open_calls[].function] | join(" ")' "$*"
}

hang_threads() {
    compile cc tests/programs/stats/hung_threads.c
    hairline run -q ./hung_threads "$1" 3>&- &
    job=$!
}

hang_ranks() {
    need mpirun.openmpi
    compile mpicc.openmpi tests/programs/stats/hung_ranks.c
    mpirun.openmpi -np $# hairline run -q -t mpi ./hung_ranks "$@" &>mpirun.log 3>&- &
    job=$!
}

# Checks the ranks in each cycle, before and after the job is killed.
cycles_are() {
    local cycles='.deadlocks | group_by(.cycle) | map(map(.rank) | sort)'
    same "$(query "$cycles")" "$1"
    end_job
    same "$(query "$cycles")" "$1"
}

@test "crossed mutexes are a deadlock, running or killed, and a thread that joins is not in it" {
    hang_threads crossed
    await_calls pthread_join pthread_mutex_lock pthread_mutex_lock
    local cycle='[[1,"thread 1","lock right, held by thread 2"],'
    cycle+='[1,"thread 2","lock left, held by thread 1"]]'
    same "$(query '.deadlocks | map([.cycle, .thread, .waits_for])')" "$cycle"
    contains "$(hairline stats)" "1 process is still running."
    end_job
    same "$(query '.deadlocks | map([.cycle, .thread, .waits_for])')" "$cycle"
    same "$(query '.open_calls[1] | [.lock, .holder, .fate, .rank, (.site | split(":")[0])]')" \
        '["right","thread 2","killed",null,"cross (hung_threads.c"]'
    run -0 hairline stats
    contains "${lines[1]}" "DEADLOCK"
    contains "${lines[3]}" "deadlocks: "
}

@test "a join can close a cycle" {
    hang_threads joining
    await_calls pthread_join pthread_mutex_lock
    same "$(query '.deadlocks | map(.waits_for)')" \
        '["the end of thread 1","lock left, held by main"]'
}

@test "a lock whose holder can go on is no deadlock, but is waited for" {
    hang_threads holding
    await_calls pthread_mutex_lock
    same "$(query '[.deadlocks, .open_calls[0].holder]')" '[[],"main"]'
    same "$(query '.locks[] | [.name, .wait_ns > 0]')" '["left",true]'
    contains "$(hairline stats)" "lock left, held by main"
}

@test "a thread that still waits at a normal exit is listed, but raises no alarm" {
    compile cc tests/programs/stats/hung_threads.c
    hairline run -q ./hung_threads exiting
    same "$(query '.open_calls | map([.function, .waits_for, .fate])')" \
        '[["pthread_cond_wait","work","exited"]]'
    same "$(hairline stats | grep -Eic '^(open_calls|deadlock)|killed')" 0
}

@test "ranks that receive from each other are a deadlock, without one that waits for them" {
    hang_ranks r1 r2 w1
    await_calls MPI_Recv MPI_Recv MPI_Wait
    same "$(query '.open_calls | map([.rank, .peers, .communicator])[0]')" \
        '[0,"1","MPI_COMM_WORLD"]'
    cycles_are '[[1,2]]'
}

@test "synchronous sends and probes deadlock too, each cycle on its own" {
    hang_ranks S1 S0 p3 p2
    await_calls MPI_Ssend MPI_Ssend MPI_Probe MPI_Probe
    cycles_are '[[0,1],[2,3]]'
}

@test "a message with the wrong tag does not end a deadlock" {
    hang_ranks t1r1 r0
    await_calls MPI_Recv MPI_Recv
    cycles_are '[[0,1]]'
}

@test "a collective waits for the ranks that have not reached it" {
    hang_ranks b-b- b-b- b-r0
    await_calls MPI_Barrier MPI_Barrier MPI_Recv
    await_answer '.functions[] | select(.name == "MPI_Barrier").calls' 5
    same "$(query '.open_calls | map(.peers)')" '["2","2","0"]'
    cycles_are '[[0,2]]'
}

@test "a receive from any rank is stuck when all the others are" {
    hang_ranks 'r*' r0 r0
    await_calls MPI_Recv MPI_Recv MPI_Recv
    cycles_are '[[0,1]]'
}

@test "a receive from any rank is no deadlock while one of them can send" {
    hang_ranks 'r*' r0 ''
    await_calls MPI_Recv MPI_Recv
    cycles_are '[]'
}

@test "a wait for either of two ranks is stuck only when both are" {
    hang_ranks a1 r0 g-r0
    await_calls MPI_Waitany MPI_Recv
    same "$(query .deadlocks)" '[]'
    touch go
    await_calls MPI_Waitany MPI_Recv MPI_Recv
    cycles_are '[[0,1]]'
}

@test "a wait for both of two ranks is stuck when one is" {
    hang_ranks A1 r0 g-
    await_calls MPI_Waitall MPI_Recv
    cycles_are '[[0,1]]'
}

@test "a message under way is no deadlock" {
    for receive in r1:MPI_Recv w1:MPI_Wait p1:MPI_Probe; do
        rm -rf go hung_ranks.hairline
        hang_ranks "${receive%:*}" g-s0r0
        await_calls "${receive#*:}"
        kill -STOP "$(query '.ranks[0].pid')"
        touch go
        await_calls "${receive#*:}" MPI_Recv
        cycles_are '[]'
    done
}
