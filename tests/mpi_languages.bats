# The MPI module finds the calls of every language, however MPI gets into the process.
load helpers
load mpi_suite

RING_MESSAGES='[[0,1,2,28],[0,2,1,4],[1,0,1,8],[1,2,2,28],[2,0,2,28],[2,1,1,12]]'
RING_CALLS="Allreduce=3 Barrier=3 Comm_call_errhandler=3 Comm_create_errhandler=3 Comm_free=3 \
Comm_set_errhandler=3 Comm_split=3 Finalize=3 Init=3 Irecv=6 Isend=3 Op_create=3 Reduce=3 Send=3 \
Sendrecv=3 Wait=3 Waitall=3"

# Fortran's own library takes locks, too.
all_calls() {
    query '.functions | map(select(.module == "mpi") |
        "\(.name | ltrimstr("MPI_"))=\(.calls)") | sort | join(" ")' trace
}

# ring_is_traced [OPTION...] COMMAND...
ring_is_traced() {
    same "$(traced 3 "$@")" "6 8 1 1${ALSO_PRINTED-}"
    same "$(messages)" "$RING_MESSAGES"
    same "$(all_calls)" "$RING_CALLS"
    same "$(query '[.collectives[] | select(.bytes > 0) | [.operation, .bytes, .received_bytes]] |
        sort' trace)" '[["allreduce",12,12],["reduce",12,4]]'
    is_sound
}

# Every call is placed on a line of SOURCE that names its function. For some calls through a
# generic interface, gfortran 12 itself gives only the first line of the program.
sites_are_in() {
    local function path line
    query '.sites[] | select(.function | startswith("MPI")) |
        "\(.function) \(.path) \(.line)"' trace >sites
    while read -r function path line; do
        same "$function in ${path##*/}" "$function in $1"
        line=$(sed -n "${line}p" "$ROOT/$PROGRAMS/$1")
        [[ $line == "program ring" && $function != MPI_@(Send|Isend|Irecv|Allreduce) ]] ||
            contains "$line" "$function("
    done <sites
}

# language COMPILER SOURCE [FLAG...]
language() {
    compile "$1.$MPI" "$PROGRAMS/$2" -w -fno-optimize-sibling-calls -fno-crossjumping "${@:3}"
    ring_is_traced ./ring
    sites_are_in "$2"
}

fortran() {
    language mpif90 ring.F90 -fallow-argument-mismatch "$@"
}

@test "Open MPI: C" { use_mpi openmpi; language mpicc ring.c; }
@test "MPICH: C" { use_mpi mpich; language mpicc ring.c; }
@test "Open MPI: C++, with an exception out of MPI" { use_mpi openmpi; language mpicxx ring.c; }
@test "MPICH: C++, with an exception out of MPI" { use_mpi mpich; language mpicxx ring.c; }
@test "Open MPI: mpif.h" { use_mpi openmpi; fortran -DHEADER; }
@test "MPICH: mpif.h" { use_mpi mpich; fortran -DHEADER; }
@test "Open MPI: use mpi" { use_mpi openmpi; fortran -DMODULE; }
@test "MPICH: use mpi" { use_mpi mpich; fortran -DMODULE; }
@test "Open MPI: use mpi_f08" { use_mpi openmpi; fortran -DF08; }
@test "MPICH: use mpi_f08" { use_mpi mpich; fortran -DF08; }

@test "Open MPI: mpi4py" {
    use_mpi openmpi
    need_mpi4py
    same "$(traced 3 /usr/bin/python3 "$ROOT/$PROGRAMS/ring.py")" "6 1"
    same "$(messages)" "$RING_MESSAGES"
    contains "$(all_calls)" "Irecv=3 Isend=6 Mprobe=3 Mrecv=3 Sendrecv=3 Wait=3 Waitall=3"
    is_sound
}

linked_otherwise() {
    language mpicc ring.c -fno-pie -no-pie -Wl,-z,lazy
    language mpicc ring.c -fno-plt -Wl,-z,now,-z,relro
    fortran -DF08 -fno-pie -no-pie -fno-plt -Wl,-z,now
}

@test "Open MPI: without PIE, without a PLT, and bound at once" {
    use_mpi openmpi
    linked_otherwise
}
@test "MPICH: without PIE, without a PLT, and bound at once" { use_mpi mpich; linked_otherwise; }

loaded_late() {
    build ring.c -shared -fPIC
    build_plain loader.c
    ring_is_traced ./loader ./ring
}

@test "Open MPI: through dlopen and dlsym, after a dlclose" { use_mpi openmpi; loaded_late; }
@test "MPICH: through dlopen and dlsym, after a dlclose" { use_mpi mpich; loaded_late; }

behind_script() {
    build ring.c
    printf '#!/bin/sh\n./ring\nexit $?\n' >script
    chmod +x script
    ring_is_traced ./script
}

@test "Open MPI: behind a shell script" { use_mpi openmpi; behind_script; }
@test "MPICH: behind a shell script" { use_mpi mpich; behind_script; }

under_layer() {
    local ALSO_PRINTED=$'\nlayer saw 1'
    build ring.c "$ROOT/$PROGRAMS/layer.c"
    ring_is_traced ./ring
    build layer.c -shared -fPIC
    build ring.c
    # shellcheck disable=SC2016 # for the inner shell
    ring_is_traced sh -c 'LD_PRELOAD="./layer $LD_PRELOAD" exec ./ring'
}

@test "Open MPI: a profiling layer, linked or preloaded, still works" {
    use_mpi openmpi
    under_layer
}
@test "MPICH: a profiling layer, linked or preloaded, still works" { use_mpi mpich; under_layer; }

queries() {
    local RING_CALLS=${RING_CALLS/Comm_set/Comm_rank=3 Comm_set}
    RING_CALLS=${RING_CALLS/Comm_split/Comm_size=3 Comm_split}
    build ring.c
    ring_is_traced -t +mpi-queries ./ring
    for binding in HEADER F08; do
        compile "mpif90.$MPI" "$PROGRAMS/ring.F90" -w -fallow-argument-mismatch "-D$binding"
        ring_is_traced -t +mpi-queries ./ring
    done
}

@test "Open MPI: queries are recorded on request, and only the user's" { use_mpi openmpi; queries; }
@test "MPICH: queries are recorded on request, and only the user's" { use_mpi mpich; queries; }

called_back() {
    build_expecting callbacks
    traced 2 ./callbacks
    is_as_expected
    same "$(query '.run[].threads' trace)" 2
    build_expecting callbacks -shared -fPIC
    mv callbacks libcallbacks.so
    cc -o callbacks -L. -lcallbacks "-Wl,-rpath,$PWD"
    traced 2 ./callbacks
    is_as_expected
}

@test "Open MPI: calls in callbacks are recorded, and MPI's own locks and threads are not" {
    use_mpi openmpi
    called_back
}
@test "MPICH: calls in callbacks are recorded, and MPI's own locks and threads are not" {
    use_mpi mpich
    called_back
}

one_module() {
    build_expecting callbacks
    traced 2 -t mpi ./callbacks
    same "$(query '[.functions[].module] | unique' trace)" '["mpi"]'
    same "$(messages)" '[[0,1,1,4],[1,0,1,4]]'
    traced 2 -t pthread ./callbacks
    same "$(query '[.functions[].module] | unique' trace)" '["pthread"]'
    same "$(query '[.locks[] | select(.name == "mutex") | .acquisitions] | add' trace)" \
        "$(cat expected.* | awk '$2 == "pthread_mutex_lock" { sum += $3 } END { print sum }')"
}

@test "Open MPI: -t chooses one module" { use_mpi openmpi; one_module; }
@test "MPICH: -t chooses one module" { use_mpi mpich; one_module; }

listed_functions() {
    sed -n 's/^[A-Z_]*(\(MPIX\?_\w*\).*/\1/p' "$ROOT/modules/mpi/functions.def" | sort
}

# A large-count form shares its function's line.
library_functions() {
    build ring.c
    nm -D --defined-only "$(ldd ring | awk '$1 ~ /^libmpi(ch)?\.so/ { print $3 }')" |
        sed -n 's/_c$//; s/.* [TW] P\(MPIX\?_[A-Z][a-z_]\w*\)$/\1/p'
}

declared_functions() {
    "mpicc.$MPI" -E -P -dD -include mpi.h -x c /dev/null | grep -Po '\bP\KMPIX?_\w+?(?=(_c)? *\()'
}

covers_library() {
    library_functions | sort -u >exported
    declared_functions | sort -u >declared
    grep -qx MPI_Send exported
    grep -qx MPI_Send declared
    same "$(sort -u exported declared | comm -23 - <(listed_functions))" ""
}

# Tries each function's C and Fortran spellings. The timers are counted in C alone.
wraps_every_name() {
    compile "mpif90.$MPI" "$PROGRAMS/ring.F90" -w -DF08 -shared -fPIC -Wl,--no-as-needed
    build_plain unwrapped.c
    for name in $(listed_functions | grep -v MPI_Wti); do
        echo {,P}"$name"{,_c} "${name^^}" "${name,,}"{,_,__,_cptr_} "${name,,}"_f08{,ts}{,_large}_
    done >names
    same "$(hairline run -q -t +mpi-queries ./unwrapped ./ring <names)" ""
    (($(./unwrapped ./ring <names | wc -l) > 1500))
}

@test "Open MPI: the table has every function of the library and of mpi.h" {
    use_mpi openmpi
    covers_library
}
@test "MPICH: the table has every function of the library and of mpi.h" {
    use_mpi mpich
    covers_library
}
@test "Open MPI: every name of every function is wrapped" { use_mpi openmpi; wraps_every_name; }
@test "MPICH: every name of every function is wrapped" { use_mpi mpich; wraps_every_name; }

@test "the table has nothing twice, and nothing that neither library has" {
    for mpi in openmpi mpich; do
        use_mpi $mpi
        library_functions >>known
        declared_functions >>known
    done
    same "$(listed_functions | uniq -d)" ""
    same "$(sort -u known | comm -13 - <(listed_functions))" ""
}
