#!/usr/bin/env bats
# MPI jobs as wholes: which ranks belong together, how they end, and libraries without a build.
load helpers

# use MPI: builds ./ring, and names its launcher in `mpirun`.
use() {
    compile "mpicc.$1" tests/programs/jobs/ring.c
    mpirun=(timeout 100 "mpirun.$1")
}

await_file() {
    local tries=0
    until [[ -e $1 ]]; do
        ((++tries < 1200)) || return 1
        sleep 0.05
    done
}

# holds TRACE ROUNDS: exactly one job of two ranks.
holds() {
    same "$(query '[.run[0] | .ranks, .complete] + [.messages[].count]' "$1")" "[2,true,$2,$2]"
}

is_valid_otf2() {
    need otf2-print
    hairline convert "$1" -f otf2 -o otf2
    otf2-print --silent -Werror otf2/traces.otf2
}

either_order() {
    use "$1"
    run -0 --separate-stderr "${mpirun[@]}" -np 2 hairline run ./ring 5
    # shellcheck disable=SC2154 # set by run
    same "$output/$stderr" 'sum 5/hairline: tracing to ring.hairline'
    run -0 --separate-stderr hairline run "mpirun.$1" -np 2 ./ring 6
    same "$stderr" 'hairline: tracing to ring.hairline; the earlier trace is now ring.hairline.1'
    holds ring.hairline.1 5
    holds ring.hairline 6
    same "$(query '.run[0].processes')" 2
    run -0 --separate-stderr hairline run -o both "mpirun.$1" -np 2 hairline run ./ring 7
    same "$stderr" 'hairline: tracing to both'
    holds both 7
}

back_to_back() {
    use "$1"
    for rounds in 1 2 3 4; do
        "${mpirun[@]}" -np 2 hairline run -q ./ring "$rounds"
    done
    for rounds in 1 2 3; do
        holds "ring.hairline.$rounds" "$rounds"
    done
    holds ring.hairline 4
}

at_once() {
    use "$1"
    local pids=() rounds trace
    for rounds in 1 2 3; do
        "${mpirun[@]}" -np 2 hairline run ./ring "$rounds" wait "running-$rounds" 2>>errors 3>&- &
        pids+=($!)
    done
    for rounds in 1 2 3; do
        await_file "running-$rounds"
    done
    rm running-*
    wait "${pids[@]}"
    same "$(grep -c 'another job is still writing ring.hairline' errors)" 2
    for trace in ring.hairline ring.hairline-2 ring.hairline-3; do
        rounds=$(query '.messages[0].count' "$trace")
        holds "$trace" "$rounds"
        echo "$rounds"
    done >found
    same "$(sort found | xargs)" '1 2 3'
}

several_programs() {
    use "$1"
    cp ring other
    run -0 "${mpirun[@]}" -np 1 hairline run ./ring 5 : -np 1 hairline run ./other 5
    same "$(grep -c 'tracing to' <<<"$output")" 1
    holds ./*.hairline 5
}

some_ranks_only() {
    use "$1"
    run -0 "${mpirun[@]}" -np 1 ./ring 5 : -np 2 hairline run -q ./ring 5
    same "$output" 'sum 15'
    run -0 --separate-stderr query '[.run[0] | .ranks, .complete] + [.messages[] | [.from, .to, .count]]'
    same "$output" '[3,false,[0,1,5],[1,2,5],[2,0,5]]'
    contains "$stderr" 'rank 0'
    is_valid_otf2 ring.hairline
    hairline convert -f paje -o ring.paje
}

aborts() {
    use "$1"
    run "${mpirun[@]}" -np 2 ./ring 50 abort
    run "-$status" "${mpirun[@]}" -np 2 hairline run ./ring 50 abort
    holds ring.hairline 50
    same "$(query '[.open_calls[] | select(.rank == 0) | .function]')" '["MPI_Abort"]'
    is_valid_otf2 ring.hairline
}

loses_its_launcher() {
    use "$1"
    hairline run "mpirun.$1" -np 2 ./ring 50 hang running 3>&- &
    local launcher=$! ranks
    await_file running
    mapfile -t ranks < <(query '.ranks[].pid')
    kill -KILL "$launcher"
    wait "$launcher" || true
    holds ring.hairline 50
    kill -KILL "${ranks[@]}" 2>/dev/null || true # they may have noticed by now
    holds ring.hairline 50
    is_valid_otf2 ring.hairline
}

@test "Open MPI: either order gives one trace and one line" { either_order openmpi; }
@test "MPICH: either order gives one trace and one line" { either_order mpich; }
@test "Open MPI: jobs back to back never mix" { back_to_back openmpi; }
@test "MPICH: jobs back to back never mix" { back_to_back mpich; }
@test "Open MPI: jobs started at once never mix" { at_once openmpi; }
@test "MPICH: jobs started at once never mix" { at_once mpich; }
@test "Open MPI: ranks that run different programs share a trace" { several_programs openmpi; }
@test "MPICH: ranks that run different programs share a trace" { several_programs mpich; }
@test "Open MPI: some ranks only can be traced" { some_ranks_only openmpi; }
@test "MPICH: some ranks only can be traced" { some_ranks_only mpich; }
@test "Open MPI: MPI_Abort keeps its status and the trace" { aborts openmpi; }
@test "MPICH: MPI_Abort keeps its status and the trace" { aborts mpich; }
@test "Open MPI: a killed mpirun loses nothing" { loses_its_launcher openmpi; }
@test "MPICH: a killed mpirun loses nothing" { loses_its_launcher mpich; }

@test "the tasks of one Slurm step share a trace, and the next step has its own" {
    local step task
    for step in 0 1; do
        for task in 0 1 2; do
            SLURM_JOB_ID=9 SLURM_STEP_ID=$step SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$task \
                SLURM_LOCALID=$task hairline run true
        done
    done 2>errors
    same "$(wc -l <errors)" 2
    same "$(echo true.*)" 'true.hairline true.hairline.1'
}

@test "two mpiruns of one script are two worlds of one trace" {
    use openmpi
    compile mpicc.mpich tests/programs/jobs/ring.c
    mv ring ring.mpich
    use openmpi
    hairline run -o trace sh -c 'mpirun.openmpi -np 2 ./ring 3; mpirun.mpich -np 2 ./ring.mpich 4'
    same "$(query '[.messages[] | [.from, .to, .count]]')" '[[0,1,3],[1,0,3],[2,3,4],[3,2,4]]'
    is_valid_otf2 trace
}

# runs_untraced FLAG...: with a library built with these flags.
runs_untraced() {
    local source=$ROOT/tests/programs/jobs/other_mpi.c
    cc -shared -fPIC "$@" -o libother.so "$source"
    ln -sf libother.so libmpi.so.99
    cc -DPROGRAM -o program "$source" ./libother.so -Wl,-rpath,"$PWD"
    hairline run -q sh -c './program; ./program' >output 2>errors
    same "$(xargs <output)" 'MPI_Init returned 41 MPI_Init returned 41'
    same "$(wc -l <errors)" 1
    contains "$(<errors)" 'hairline: MPI is not traced: '
}

@test "an unknown MPI runs unharmed, and one line says why it is not traced" {
    runs_untraced
    contains "$(<errors)" './libother.so is an implementation that Hairline has no build for'
}

@test "so does a known MPI with another binary interface" {
    runs_untraced -DMARKER=ompi_mpi_comm_world -Wl,-soname,libmpi.so.99
    contains "$(<errors)" 'libmpi.so.99 does not match the build for Open MPI'
}

@test "so does an MPI that this installation was built without" {
    use mpich
    mkdir -p copy/bin copy/lib/hairline
    cp "$BUILD/bin/hairline" copy/bin
    cp "$BUILD/lib/hairline/libhairline.so" copy/lib/hairline
    run -0 --separate-stderr "${mpirun[@]}" -np 2 copy/bin/hairline run -q ./ring 5
    # shellcheck disable=SC2154 # set by run
    same "$output/${#stderr_lines[@]}" 'sum 5/1'
    contains "$stderr" 'needs a Hairline that was built with MPICH'
    contains "$(copy/bin/hairline modules)" '--with-mpich='
}

@test "a job killed at random instants keeps every finished call" {
    need python3 otf2-print mpicc.openmpi
    run -0 "$ROOT/tests/soak" 12
    contains "$output" '12 kills, 0 bad traces'
}
