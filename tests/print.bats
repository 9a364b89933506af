# hairline print: the events as text.
load helpers

trace_loop() {
    compile cc bench/workloads/lock_loop.c
    hairline run -q ./lock_loop "$@"
}

# Drops what varies from run to run: the time, the process, durations and lines.
events_of() {
    hairline print "${@:2}" | sed -En "s|^ *[0-9]+\.[0-9]{9}  [^/]*/$1 +||p" |
        sed -E 's/[0-9]+ ns/N ns/; s/:[0-9]+\)/)/'
}

@test "a thread's life reads from top to bottom" {
    compile cc tests/programs/stats/locks.c
    hairline run -q ./locks
    same "$(events_of 'thread 1')" "thread begins, created by main
enter pthread_mutex_trylock at contend (locks.c)
miss busy, waited N ns
leave pthread_mutex_trylock after N ns
enter pthread_mutex_lock at contend (locks.c)
acquire busy, waited N ns
leave pthread_mutex_lock after N ns
enter pthread_mutex_unlock at contend (locks.c)
release busy, held N ns
leave pthread_mutex_unlock after N ns
thread ends"
}

@test "every call of every thread is there, in time order" {
    trace_loop 20000 3
    hairline print >events
    same "$(grep -c 'enter pthread_mutex_lock ' events)" 60000
    same "$(grep -c 'leave ' events)" "$(query '.run[0].events')"
    LC_ALL=C sort --check --stable --numeric-sort --key 1,1 events
}

@test "messages, collectives, accesses, files and polls say what they did" {
    need mpirun.openmpi
    compile mpicc.openmpi tests/programs/stats/traffic.c
    mpirun.openmpi -np 3 hairline run -q -t mpi ./traffic
    run -0 events_of main --ranks 0
    contains "$output" "send to rank 1 on MPI_COMM_WORLD, tag 5, 1000 B"
    contains "$output" "post receive from any rank on MPI_COMM_WORLD, tag 6, request "
    contains "$output" "receive from rank 1 on MPI_COMM_WORLD, tag 6, 0 B, request "
    contains "$output" "leave MPI_Iprobe after N ns in 1000 calls"
    contains "$output" "begin allreduce on copy, sends 16 B, receives 16 B"
    contains "$output" "get in window 0 of rank 1, sends 0 B, receives 24 B"
    contains "$output" "data, 100 B"
    same "$(hairline print --ranks 1 | grep -vc ' rank 1/')" 0
}

@test "a name cannot break a line or steer the terminal" {
    compile cc tests/programs/stats/locks.c
    hairline run -q ./locks $'é\n\e[2J'
    same "$(LC_ALL=C hairline print | grep -cF '/é\x0a\x1b[2J ')" 13
}

@test "a closed pipe ends it quietly, even where the signal is ignored" {
    trace_loop 100000
    run -0 --separate-stderr bash -c "trap '' PIPE; hairline print | head -n 1"
    contains "$output" "thread begins"
    # shellcheck disable=SC2154 # set by run
    same "$stderr" ""
}
