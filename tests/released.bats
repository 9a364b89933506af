#!/usr/bin/env bats
# A trace of each released format version opens, whole. These files are never recorded again.
load helpers

# Recorded from: sh -c 'mpirun -np 2 ./ring 5; ./threads 3 die'
@test "format version 1 opens whole" {
    local trace=$ROOT/tests/traces/version-1
    run -0 query '.run[0] | [.ranks, .processes, .threads, .events, .killed_processes, .complete]' "$trace"
    same "$output" '[2,3,4,40,1,true]'
    same "$(query '[.messages[] | [.from, .to, .count, .bytes]]' "$trace")" '[[0,1,5,20],[1,0,5,20]]'
    same "$(query '.run[0].unmatched_messages' "$trace")" 0
    same "$(calls MPI_Sendrecv "$trace") $(calls pthread_rwlock_rdlock "$trace")" '10 6'
    same "$(query '[.open_calls[].function] | unique' "$trace")" '["pthread_cond_wait"]'
}
