# Shared by the suites of the MPI module. A test first says which implementation it is for.
PROGRAMS=tests/programs/mpi

# use_mpi openmpi|mpich
use_mpi() {
    MPI=$1
    need "mpirun.$MPI" "mpicc.$MPI" otf2-print
    [[ -e $BUILD/lib/hairline/mpi-$MPI.so ]] || skip "the module for $MPI is not built"
    # Ranks outnumber cores here, so those that wait must let the others run.
    export OMPI_MCA_mpi_yield_when_idle=1
    export OMPI_MCA_topo=basic # its other component sometimes hangs in MPI_Dist_graph_create
    LAUNCH=(timeout -k 5 120 "mpirun.$MPI")
    if [[ $MPI == mpich ]]; then
        build_plain yield.c -shared -fPIC
        LAUNCH=(env "LD_PRELOAD=$PWD/yield" "${LAUNCH[@]}")
    fi
}

# Debian builds it for Open MPI and its own Python.
need_mpi4py() {
    /usr/bin/python3 -c "import mpi4py" || skip "mpi4py is missing"
}

# build_plain SOURCE [FLAG...]: one that is not linked to MPI.
build_plain() {
    compile cc "$PROGRAMS/$1" -D_GNU_SOURCE "${@:2}" -ldl
}

# build SOURCE [FLAG...]: GCC takes MPICH's MPI_STATUSES_IGNORE for an empty array.
build() {
    compile "mpicc.$MPI" "$PROGRAMS/$1" -D_GNU_SOURCE -Wno-stringop-overflow "${@:2}"
}

# build_expecting NAME [FLAG...]: the program of NAME.c and NAME_*.c, with expect.c.
build_expecting() {
    local parts
    mapfile -t parts < <(compgen -G "$ROOT/$PROGRAMS/$1_*.c")
    build "$1.c" -O1 -foptimize-sibling-calls "${parts[@]}" "$ROOT/$PROGRAMS/expect.c" "${@:2}"
}

# untraced RANKS COMMAND...
untraced() {
    "${LAUNCH[@]}" -np "$@"
}

# traced RANKS [OPTION...] COMMAND...: writes the directory `trace`.
traced() {
    rm -rf trace expected.*
    untraced "$1" hairline run -q -o trace "${@:2}"
}

messages() {
    query '[.messages[] | [.from, .to, .count, .bytes]] | sort' trace
}

write_otf2() {
    rm -rf otf2
    hairline convert trace -f otf2 -o otf2
}

is_sound() {
    same "$(query '.run[] | [.unmatched_messages, .lost_events, .complete]' trace)" '[0,0,true]'
    write_otf2
    otf2-print --silent -Werror otf2/traces.otf2
}

# Compares the tables and the OTF2 records with what the program has said of itself.
is_as_expected() {
    need python3
    hairline stats --format json trace >stats.json
    write_otf2
    otf2-print -Werror otf2/traces.otf2 >events.txt
    otf2-print -Werror --show-global-defs otf2/traces.otf2 >definitions.txt
    python3 "$ROOT/$PROGRAMS/compare.py" stats.json events.txt definitions.txt
}
