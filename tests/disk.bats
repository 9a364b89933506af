# When the trace may not or cannot grow, the program runs on and the loss is told.
load recorder

# traced LOCKS ARGUMENT...: `hairline run` succeeds, and the program counts that many locks.
traced() {
    same "$(outcome hairline run -q -o trace "${@:2}" | tail -n 2 | xargs)" "locks=$1 status 0"
}

# counted LOCKS: some calls were recorded and the others counted, each under its function.
counted() {
    same "$(query '[(.functions | map(select(.name | test("mutex")).calls)[]),
        (.run[] | .events > 0, .lost_events > 0, .complete)]' trace 2>/dev/null)" \
        "[$1,$1,true,true,false]"
    same "$(query '(.functions | map(.calls) | add) - (.run[] | .events + .lost_events)' trace \
        2>/dev/null)" 0
}

bytes_of_trace() {
    find trace -type f -exec cat {} + | wc -c
}

# on_small_disk SCRIPT: runs it in a file system of 4 MiB, and copies its trace out.
on_small_disk() {
    need_mounts
    mkdir small
    isolated "mount -t tmpfs -o size=4m none small; cd small; { $1; } 2>../stderr; cp -r trace .."
}

@test "--max-size is kept, and every call is still counted" {
    build surroundings
    for size in 131072 1000000; do
        traced 800000 --max-size "$size" ./surroundings threads 8 100000
        said "has reached --max-size"
        counted 800000
        (($(bytes_of_trace) <= size))
    done
}

@test "a trace within --max-size is complete" {
    build surroundings
    traced 10000 --max-size 1M ./surroundings lock 10000
    same "$(cat stderr)" ""
    holds 10000
}

@test "all the processes of a job share the limit and the one line" {
    build surroundings
    traced 20000 --max-size 256K sh -c 'seq 40 | xargs -P4 -I{} ./surroundings lock 20000'
    said "has reached --max-size"
    same "$(query '.run[] | [.events + .lost_events, .complete]')" "[1600000,false]"
    (($(bytes_of_trace) <= 256 << 10))
}

@test "threads that start after the limit are counted" {
    build lifetimes
    traced 30000 --max-size 128K ./lifetimes short_threads 1000
    counted 30000
    (($(bytes_of_trace) <= 128 << 10))
}

@test "by default the trace takes less than half of the free space" {
    build surroundings
    on_small_disk 'hairline run -q -o trace ../surroundings threads 2 1000000
        head -c 2M /dev/zero >results'
    said "its share of the free space"
    counted 2000000
}

@test "that also holds for many small processes" {
    build surroundings
    on_small_disk 'seq 600 | hairline run -q -o trace xargs -n1 ../surroundings lock >/dev/null
        head -c 2M /dev/zero >results'
    said "its share of the free space"
    same "$(query '.run[] | .events + .lost_events')" $((600 * 601))
}

@test "a disk that the trace fills" {
    build surroundings
    on_small_disk 'hairline run -q -o trace --max-size 1G ../surroundings threads 4 500000'
    said "No space left on device"
    counted 2000000
}

@test "a disk that the program fills, before it starts more threads and processes" {
    build surroundings
    on_small_disk 'hairline run -q -o trace ../surroundings between_locks \
        "cat /dev/zero >filler 2>/dev/null; ../surroundings threads 2 50"'
    said "No space left on device"
    same "$(query '.run[] | [.events + .lost_events, .complete]')" "[602204,false]"
}

@test "a limit on the size of files raises no signal" {
    build surroundings
    for bytes in 30000 300000; do
        traced 300000 ./surroundings file_size_limit "$bytes"
        said "File too large"
        counted 300000
    done
    traced 300000 ./surroundings file_size_limit 0 # which stderr is subject to as well
    same "$(calls pthread_mutex_lock) $(of_run complete)" "300000 false"
}

@test "a directory that vanishes is told of once" {
    build surroundings
    traced 301000 ./surroundings between_locks \
        'rm -r trace; ./surroundings lock 1; ./surroundings lock 1'
    said "has vanished"
    [[ ! -e trace ]]
}

@test "a job whose directory has vanished keeps out of the next one of that name" {
    build surroundings
    mkfifo paused resumed
    hairline run -q -o trace ./surroundings fork_after 'echo >paused; cat resumed' 2>stderr 3>&- &
    cat paused
    rm -r trace
    hairline run -q -o trace ./surroundings lock 5
    echo >resumed
    wait $!
    said "has vanished"
    holds 5
}

@test "a closed, broken, full or reused stderr does no harm" {
    build surroundings
    limited=(hairline run -o trace --max-size 128K ./surroundings)
    "${limited[@]}" lock 300000 2>&-
    counted 300000
    ./surroundings with_stderr broken "${limited[@]}" lock 300000
    counted 300000
    HAIRLINE_QUIET=1 ./surroundings with_stderr full "${limited[@]}" lock 300000
    counted 300000
    "${limited[@]}" reuse_stderr
    counted 300000
}
