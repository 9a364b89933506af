# Real MPI programs give their usual results when traced, and every message finds its receive.
load helpers
load mpi_suite

lammps() {
    sed 's/^run .*/run 100/' "$ROOT/bench/workloads/lammps_imbalanced.in" >input
    "$1" 4 lmp -in input -log none | sed -n '/^ *Step/,/^Loop/{/^Loop/!p}'
}

# The rows marked E are the program's own messages.
monitored_messages() {
    awk '$1 == "E" { print "[" $2 "," $3 "," $6 "," $4 "]" }' monitored.*.prof | jq -cs sort
}

@test "LAMMPS: the messages are those that Open MPI counts itself" {
    use_mpi openmpi
    need lmp
    lammps untraced >usual
    same "$(wc -l <usual)" 3
    OMPI_MCA_pml=ob1,monitoring OMPI_MCA_pml_monitoring_enable=2 \
        OMPI_MCA_pml_monitoring_enable_output=3 OMPI_MCA_pml_monitoring_filename=monitored \
        lammps traced | diff usual -
    same "$(query '.messages | length' trace)" 8
    same "$(messages)" "$(monitored_messages)"
    is_sound
}

@test "HPCC passes its own checks, in at most 9 bytes a call" {
    use_mpi openmpi
    need hpcc
    local example=/usr/share/doc/hpcc/examples/_hpccinf.txt
    [[ -e $example ]] || skip "$example is missing"
    sed 's/^1000 /200 /' $example >hpccinf.txt
    traced 4 hpcc
    grep -qx Success=1 hpccoutf.txt
    same "$(grep -c 'FAILED\|(failed)' hpccoutf.txt)" 0
    is_sound
    (($(cat trace/*.litl | wc -c) <= 9 * $(query '.run[].events' trace)))
}

netpipe() {
    need "$1"
    traced 2 "$1" -u 4096 -n 20 -p 0 "${@:2}"
    same "$(awk 'END { print $1 }' np.out)" 4096
    same "$(query '[.messages[].count] | add' trace)" \
        "$(query '[.functions[] | select(.name | test("^MPI_S?send$"; "i")) | .calls] | add' trace)"
    is_sound
}

@test "Open MPI: NetPIPE" { use_mpi openmpi; netpipe NPopenmpi; }
@test "MPICH: NetPIPE, with receives posted ahead" { use_mpi mpich; netpipe NPmpich2 -a; }

@test "mpi4py's ring test" {
    use_mpi openmpi
    need_mpi4py
    traced 3 /usr/bin/python3 -m mpi4py.bench ringtest -n 100 -l 50 -s 0
    same "$(messages)" '[[0,1,50,5000],[1,2,50,5000],[2,0,50,5000]]'
    is_sound
}
