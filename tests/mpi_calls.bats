# What each kind of MPI call means in the tables and in OTF2. The programs state what they expect.
load helpers
load mpi_suite

# MPI_SEEDS="$(seq 100)" tries more. Every other seed uses large counts where MPI has them.
# A rare seed meets a fault of the library: see first whether it fails untraced, too.
random_programs() {
    for seed in ${MPI_SEEDS:-1 2 3}; do
        echo "seed $seed"
        if [[ $MPI == mpich ]] && ((seed % 2 == 0)); then
            build_expecting random -DLARGE_COUNTS
        else
            build_expecting random
        fi
        traced $((3 + seed % 3)) ./random "$seed" 100
        is_as_expected
    done
}

@test "Open MPI: random programs" { use_mpi openmpi; random_programs; }
@test "MPICH: random programs" { use_mpi mpich; random_programs; }

every_collective() {
    build_expecting random "$@"
    traced 3 ./random 1
    is_as_expected
    same "$(query '[.collectives[].operation] | unique | length' trace)" 24
}

@test "Open MPI: every collective, in every form" { use_mpi openmpi; every_collective; }
@test "MPICH: every collective, in every form" { use_mpi mpich; every_collective; }
@test "MPICH: every collective, with large counts" {
    use_mpi mpich
    every_collective -DLARGE_COUNTS
}

# scenario NAME [FLAG...]
scenario() {
    build_expecting scenarios "${@:2}"
    traced "${RANKS:-2}" ./scenarios "$1"
    is_as_expected
}

@test "Open MPI: persistent requests" { use_mpi openmpi; scenario persistent; }
@test "MPICH: persistent requests" { use_mpi mpich; scenario persistent; }
@test "Open MPI: 10,000 outstanding requests" { use_mpi openmpi; scenario outstanding; }
@test "MPICH: 10,000 outstanding requests" { use_mpi mpich; scenario outstanding; }
@test "Open MPI: MPI_THREAD_MULTIPLE" { use_mpi openmpi; scenario threads; }
@test "MPICH: MPI_THREAD_MULTIPLE" { use_mpi mpich; scenario threads; }
@test "Open MPI: one-sided communication" { use_mpi openmpi; scenario windows; }
@test "MPICH: one-sided communication" { use_mpi mpich; scenario windows; }
@test "Open MPI: MPI-IO" { use_mpi openmpi; scenario files; }
@test "MPICH: MPI-IO" { use_mpi mpich; scenario files; }
@test "MPICH: partitioned requests" { use_mpi mpich; scenario partitioned; }
@test "MPICH: MPI_Isendrecv" { use_mpi mpich; scenario exchanges; }
@test "MPICH: a session, without MPI_Init" { use_mpi mpich; scenario session; }
@test "Open MPI: a message above 4 GiB" { use_mpi openmpi; RANKS=1 scenario huge; }
@test "MPICH: a count above 2^32" { use_mpi mpich; RANKS=1 scenario huge -DLARGE_COUNTS; }

@test "MPICH: MPI_Isendrecv with a wildcard is not paired by guess" {
    use_mpi mpich
    build_expecting scenarios
    traced 2 ./scenarios blind_exchange
    same "$(messages)" '[[0,1,2,16],[1,0,2,16]]'
    same "$(query '[.run[].unmatched_messages, ([.sizes[].matched] | add)]' trace)" '[2,2]'
}

@test "Open MPI: MPI-IO through ROMIO, which calls MPI itself" {
    use_mpi openmpi
    ompi_info | grep -q 'io: romio321' || skip "romio321 is missing"
    OMPI_MCA_io=romio321 scenario files
}

@test "MPICH: large counts in requests, windows and files" {
    use_mpi mpich
    for name in persistent exchanges windows files; do
        scenario $name -DLARGE_COUNTS
    done
}

folded_polls() {
    scenario polls
    same "$(calls MPI_Improbe trace)" 20000
    (($(cat trace/*.litl | wc -c) < 40000))
    (($(grep -c '^ENTER' events.txt) < 100))
}

@test "Open MPI: 120,000 polls keep their counts and take almost no space" {
    use_mpi openmpi
    folded_polls
}
@test "MPICH: 120,000 polls keep their counts and take almost no space" {
    use_mpi mpich
    folded_polls
}

# Open MPI joins worlds over TCP, which the environment keeps on the loopback device.
can() {
    export OMPI_MCA_btl=$OMPI_MCA_btl,tcp
    build_expecting scenarios
    untraced 2 ./scenarios "$1" &>untraced.txt || skip "$MPI cannot $1 here, even untraced"
}

spawns() {
    can spawn
    scenario spawn
    same "$(query '.run[] | [.ranks, .processes]' trace)" '[6,6]'
    rm -r trace expected.*
    hairline run -q -o trace "${LAUNCH[@]}" -np 2 ./scenarios spawn
    is_as_expected
}

@test "Open MPI: spawned worlds, with hairline on either side of mpirun" {
    use_mpi openmpi
    spawns
}
@test "MPICH: spawned worlds, with hairline on either side of mpirun" { use_mpi mpich; spawns; }
connects() {
    can connect
    scenario connect
    same "$(query '.collectives[] | select(.operation == "free_communicator") |
        [.communicator, .size, .calls]' trace)" '["the link",2,2]'
}

@test "Open MPI: connect and accept" { use_mpi openmpi; connects; }
@test "MPICH: connect and accept" { use_mpi mpich; connects; }

returned_errors() {
    build errors.c
    untraced 2 ./errors >untraced.txt
    traced 2 ./errors >traced.txt
    diff untraced.txt traced.txt
    same "$(grep -c 'class 0,' traced.txt)" 0
    same "$(messages)" '[[1,0,10,320]]'
    same "$(query '[.collectives[] | .bytes + .received_bytes] | unique' trace)" '[0]'
    is_sound
}

@test "Open MPI: failed calls return what they do untraced, and move nothing" {
    use_mpi openmpi
    returned_errors
}
@test "MPICH: failed calls return what they do untraced, and move nothing" {
    use_mpi mpich
    returned_errors
}
