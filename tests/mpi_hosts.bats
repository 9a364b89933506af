#!/usr/bin/env bats
# Jobs over two hosts, made of network, UTS, mount and time namespaces.
load helpers

# on_two_hosts MPI ARGUMENT...: see programs/jobs/two_hosts.
on_two_hosts() {
    need "mpirun.$1" ip nsenter
    unshare -n -u -m -T sh -c 'ip link add type veth && mount -t sysfs sysfs /sys' 2>/dev/null ||
        skip "the right to make network and time namespaces is missing"
    compile "mpicc.$1" tests/programs/jobs/ring.c
    compile cc tests/programs/jobs/clean_exec.c
    timeout 100 unshare -n -u -m "$ROOT/tests/programs/jobs/two_hosts" "$@"
}

# Both hosts are in the trace, every message has both ends, and pj_dump finds no arrow backwards.
is_whole() {
    same "$(query '.run[0] | [.ranks, .hosts, .unmatched_messages, .complete]' "$@")" '[2,2,0,true]'
    same "$(query '[.ranks[].host]' "$@")" '["one","two"]'
    same "$(query '[.messages[] | [.from, .to, .count]]' "$@")" '[[0,1,200],[1,0,200]]'
    same "$(query '.run[0].clock_uncertainty_ns | . > 0 and . < 100000000' "$@")" true
    need pj_dump
    hairline convert "$@" -f paje -o ring.paje
    same "$(pj_dump -l 9 ring.paje | awk -F', ' '$1 == "Link" { n[$5 < $4]++ } END { print n[0] + 0, n[1] + 0 }')" \
        '400 0'
}

reaches_remote_ranks() {
    on_two_hosts "$1" hairline run "mpirun.$1" -np 2 ./ring 200 >output 2>errors
    same "$(<output)" 'sum 200'
    same "$(grep hairline errors)" 'hairline: tracing to ring.hairline'
    is_whole ring.hairline
}

agrees_on_the_job() {
    on_two_hosts "$1" "mpirun.$1" -np 2 "$BUILD/bin/hairline" run ./ring 200 2>errors
    same "$(grep hairline errors)" 'hairline: tracing to ring.hairline'
    is_whole ring.hairline
}

@test "hairline run before Open MPI's mpirun reaches a remote rank" {
    reaches_remote_ranks openmpi
}

@test "hairline run before MPICH's mpirun reaches a remote rank" {
    reaches_remote_ranks mpich
}

@test "Open MPI's ranks on two hosts agree on their job" {
    agrees_on_the_job openmpi
}

@test "MPICH's ranks on two hosts agree on their job" {
    agrees_on_the_job mpich
}

@test "the user's own ways of forwarding variables keep working" {
    # shellcheck disable=SC2016 # for the ranks' shell
    local ranks=(-np 2 sh -c 'echo "$WORD"; exec ./ring 200')
    WORD=listed on_two_hosts openmpi hairline run -o listed \
        mpirun.openmpi --mca mca_base_env_list WORD "${ranks[@]}" >output
    same "$(grep -c listed output)" 2
    is_whole listed
    on_two_hosts openmpi hairline run -o "it's given" mpirun.openmpi -x WORD=given "${ranks[@]}" >output
    same "$(grep -c given output)" 2
    is_whole "it's given"
}

@test "traces on node-local disks are read together, or copied into one" {
    mkdir local disk-of-two
    on_two_hosts openmpi --own-disk "$PWD/local" "$PWD/disk-of-two" \
        hairline run -o local/trace mpirun.openmpi -np 2 ./ring 200
    same "$(query '.run[0].complete' local/trace)" false
    is_whole local/trace disk-of-two/trace
    mkdir both
    cp local/trace/* disk-of-two/trace/* both
    is_whole both
}
