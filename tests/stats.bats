# hairline stats: its tables, their renderings, and the options of every reading command.
load helpers

trace_locks() {
    compile cc tests/programs/stats/locks.c
    hairline run -q ./locks
}

# trace_traffic RANKS [ARGUMENT...]
trace_traffic() {
    need mpirun.openmpi
    compile mpicc.openmpi tests/programs/stats/traffic.c
    mpirun.openmpi -np "$1" hairline run -q -t mpi ./traffic "${@:2}"
}

line_of() {
    grep -n "// $1\$" "$ROOT/tests/programs/stats/locks.c" | cut -d: -f1
}

# refused STATUS PART ARGUMENT...
refused() {
    run "-$1" --separate-stderr hairline "${@:3}"
    same "$output" ""
    # shellcheck disable=SC2154 # set by run
    contains "$stderr" "$2"
    same "${stderr:0:10}" "hairline: "
}

@test "run describes a job without MPI" {
    trace_locks
    same "$(query '.run[] | [.program, .ranks, .hosts, .processes, .threads]')" '["locks",0,1,1,2]'
    same "$(query '.run[] | [.events, .lost_events, .unmatched_messages, .complete]')" \
        '[218,0,0,true]'
    same "$(query '[.ranks, .messages, .open_calls, .deadlocks] | add')" '[]'
}

@test "functions counts every call, and its times are consistent" {
    trace_locks
    same "$(query '.functions | map({(.name): .calls}) | add | to_entries | sort_by(.key) |
        map("\(.key | ltrimstr("pthread_"))=\(.value)") | join(" ")')" \
        "cond_timedwait=1 create=1 join=1 mutex_lock=107 mutex_trylock=1 mutex_unlock=107"
    same "$(query '.functions | all(.module == "pthread" and .self_ns <= .total_ns and
        .min_ns * .calls <= .total_ns and .total_ns <= .max_ns * .calls)')" true
    same "$(query '.functions | map(-.total_ns) | . == sort')" true
}

@test "locks are ranked, and placed where they are most waited for, else most taken" {
    trace_locks
    local columns='[.site, .acquisitions, .contended, .misses, .wait_ns > 0, .rank]'
    same "$(query ".locks[0] | [.name] + $columns")" \
        "[\"busy\",\"contend (locks.c:$(line_of contended))\",5,1,1,true,null]"
    same "$(query ".locks[] | select(.name == \"quiet\") | $columns")" \
        "[\"take_often (locks.c:$(line_of often))\",101,0,0,false,null]"
}

@test "taking a lock back after a condition wait is no acquisition" {
    trace_locks
    same "$(query '.locks[] | select(.name == "guard") | [.acquisitions, .hold_ns > 0]')" '[1,true]'
}

@test "sites names the caller, the file and the line" {
    trace_locks
    same "$(query '.sites[] | select(.function == "pthread_mutex_lock" and .calls == 100) |
        [.caller, (.path | split("/") | last), .line]')" \
        "[\"take_often\",\"locks.c\",$(line_of often)]"
    same "$(query '([.sites[].calls] | add) == .run[0].events')" true
}

@test "text shows the first of many locks, and JSON all of them" {
    compile cc bench/workloads/distinct_locks.c
    hairline run -q ./distinct_locks 40000 20000
    contains "$(hairline stats)" "(4 of 20,000)"
    same "$(query '.locks | [(map(.name) | unique | length), (map(.acquisitions) | unique)]')" \
        '[20000,[2]]'
    same "$(query .locks --top 7)" "$(query '.locks[:7]')"
    same "$(hairline stats --table locks --top all | wc -l)" 20002
}

@test "the tables of an MPI job hold its exact traffic" {
    trace_traffic 3
    same "$(query '.run[] | [.ranks, .processes, .unmatched_messages]')" '[3,3,0]'
    same "$(query '.messages | map([.from, .to, .count, .bytes])')" \
        '[[0,1,1,1000],[0,2,1,0],[1,0,1,0],[1,2,2,2000],[2,0,3,3000],[2,1,1,0]]'
    same "$(query '.sizes | map([.min_bytes, .max_bytes, .count, .matched, .bytes])')" \
        '[[0,0,3,3,0],[512,1023,6,6,6000]]'
    same "$(query '.sizes[1] | .bytes * 1e9 / .time_ns - .bytes_per_second | fabs <= 1')" true
    same "$(query '.collectives[] | select(.operation == "allreduce") |
        [.communicator, .size, .calls, .bytes]')" '["copy",3,12,192]'
    same "$(query '.one_sided | map([.from, .to, .operation, .count, .bytes])')" \
        '[[0,1,"put",2,64],[0,1,"get",1,24]]'
    same "$(query '.files[] | [.opens, .reads, .writes, .read_bytes, .written_bytes, .bytes]')" \
        '[3,1,3,40,300,340]'
    same "$(calls MPI_Iprobe)" 3000
}

@test "ranks divides each rank's time between MPI and the program" {
    trace_traffic 2
    same "$(query '.ranks | map([.rank, .mpi_ns + .outside_ns == .wall_ns, .setup_ns > 0])')" \
        '[[0,true,true],[1,true,true]]'
    same "$(query '([.ranks[].mpi_ns] | add) == ([.functions[].total_ns] | add)')" true
}

@test "the time that two threads spend in MPI together counts once" {
    need mpirun.openmpi
    compile mpicc.openmpi tests/programs/stats/overlap.c
    mpirun.openmpi -np 1 hairline run -q -t mpi ./overlap
    # shellcheck disable=SC2016 # the variables are jq's
    same "$(query '(.ranks[0] | .mpi_ns - .setup_ns) as $once |
        [.functions[] | select(.name | test("Ssend|Recv")).total_ns] | max <= $once and $once < add')" \
        true
}

@test "messages of a rank without a trace are counted where they arrive" {
    trace_traffic 3
    same "$(query '.messages | map([.from, .to, .count])' --ranks 0)" \
        '[[0,1,1],[0,2,1],[1,0,1],[2,0,3]]'
    mpirun.openmpi -np 1 hairline run -q -o part ./traffic : -np 2 ./traffic
    same "$(query '.messages | map([.from, .to, .count])' part)" \
        '[[0,1,1],[0,2,1],[1,0,1],[2,0,3]]'
    contains "$(hairline stats part)" "2 ranks have no trace."
}

@test "the overview fits a screen, and shows the matrix and no empty table" {
    trace_traffic 3
    run -0 --separate-stderr hairline stats
    same "$stderr" ""
    contains "${lines[0]}" "traffic (traffic.hairline): 3 ranks"
    contains "$output" "  1       0 B         -  1.95 KiB"
    [[ $output != *locks* && $output != *open_calls* && $output != *INCOMPLETE* ]]
    (($(wc -l <<<"$output") <= 50 && $(wc -L <<<"$output") <= 100))
}

@test "the matrix of many ranks groups them" {
    trace_traffic 18
    run -0 hairline stats --table messages
    same "$(grep -c '|$' <<<"$output")" 9
    contains "$output" "16-17 |####                        ....####|"
}

@test "CSV says what JSON does, and names stay text in both and on a terminal" {
    need python3
    local name=$'=é,"x"\\\n\e[2J'
    trace_traffic 2 "$name"
    LC_ALL=C hairline stats --format json >tables.json
    LC_ALL=C hairline stats --format csv >tables.csv
    python3 "$ROOT/tests/programs/stats/same_tables.py" tables.json tables.csv
    same "$(jq -r '.collectives[] | select(.operation == "allreduce").communicator' tables.json)" \
        "$name"
    contains "$(LC_ALL=C hairline stats --table collectives)" '=é,"x"\\x0a\x1b[2J'
    same "$(hairline stats --table messages --format csv)" \
        $'from,to,count,bytes\n0,1,2,1000\n1,0,3,2000'
}

@test "--table gives the same rows as the whole" {
    trace_traffic 2
    for table in $(query 'keys[]'); do
        same "$(query . --table "$table")" "$(query "{$table}")"
    done
}

@test "options work as people type them" {
    trace_traffic 3
    same "$(query keys --table 'One-Sided, FILES' --format JSON traffic.hairline/)" \
        '["files","one_sided"]'
    for ranks in 1,2 '2 1' '1, 2' 1-2 '1 - 2' 1..2 1-; do
        same "$(query '[.run[0].ranks, .ranks[].rank]' --ranks "$ranks")" '[2,1,2]'
    done
    for time in 1500000ns 1500us 1500µs 1.5ms '1.5 MS' .0015s 0.0015 1.5e-3s 0.000025min; do
        same "$(query '.run[0].duration_ns' --from 0.5ms --to "$time")" 1000000
    done
}

@test "--from and --to divide the calls between them" {
    trace_locks
    local middle
    middle=$(hairline print | awk '/enter pthread_create/ { print $1 }')
    same "$(calls pthread_mutex_lock --to "$middle")" 105
    same "$(calls pthread_mutex_lock --from "$middle")" 2
}

@test "wrong usage gets status 2 and the way out" {
    refused 2 "unknown option --tabel; see 'hairline stats --help'" stats --tabel locks
    refused 2 "unknown option -x" print -x
    refused 2 "--table needs a value" stats --table
    refused 2 "unknown table 'lock'; choose among run," stats --table lock
    refused 2 "choose text, json or csv" stats --format xml
    refused 2 "'0' is not a number of rows" stats --top 0
    for time in 1,5s 5m -1s soon ''; do
        refused 2 "--from: '$time' is not a time" stats --from "$time"
    done
    refused 2 "--to 1s is not after --from 2s" print --from 2s --to 1s
    for ranks in 3-1 x -1 '' 1-2-3 99999999999; do
        refused 2 "'$ranks' is not a list of ranks" stats --ranks "$ranks"
    done
    refused 2 "add -f" convert
    refused 2 "unknown format 'svg'" convert -f svg
}

@test "what the trace does not hold gets status 1" {
    refused 1 "no trace in the current directory" stats
    refused 1 'no\x1bwhere' stats $'no\ewhere'
    trace_locks
    refused 1 "the trace lasts only" stats --from 1h
    refused 1 "no MPI ranks" stats --ranks 0
    trace_traffic 2
    refused 1 "there is no rank 2; choose among 0-1" stats --ranks 0-2
}

@test "--help names the command and lists the tables" {
    for command in print convert stats; do
        run -0 hairline "$command" --help
        contains "${lines[0]}" "Usage: hairline $command"
        contains "$output" "--ranks LIST"
    done
    contains "$output" "open_calls"
}

@test "the default trace is the newest, whatever its name" {
    trace_locks
    compile cc bench/workloads/lock_loop.c
    hairline run -q -o 'später eins' ./lock_loop 5
    find locks.hairline -type f -exec touch -d '1 hour ago' {} +
    mkdir unrelated
    touch locks.hairline/notes
    same "$(LC_ALL=C query '.run[0].program')" lock_loop
    same "$(cd locks.hairline && query '.run[0].program')" locks
}

@test "an incomplete trace is read, with a warning and status 0" {
    compile cc bench/workloads/lock_loop.c
    hairline run -q --max-size 1M ./lock_loop 1000000
    run -0 --separate-stderr hairline stats
    contains "${lines[1]}" INCOMPLETE
    contains "$stderr" "hairline: warning: "
    same "$(query '.run[] | [.complete, .events + .lost_events]')" '[false,2000002]'
    same "$(query '.functions[] | select(.name == "pthread_mutex_lock") |
        [.calls, .untimed_calls > 0]')" '[1000000,true]'
}

@test "a failed write is a failure" {
    trace_locks
    for command in stats print "stats --format json" "stats --help"; do
        run -1 bash -c "hairline $command >/dev/full"
        contains "$output" "hairline: cannot write the output: No space left on device"
    done
}

@test "convert names its output after the trace, and says what it wrote" {
    trace_locks
    hairline run -q ./locks
    run hairline convert -f OTF2 locks.hairline.1/
    [[ $output != *"this build cannot"* ]] || skip "libotf2 is missing"
    same "$output" "hairline: wrote locks.1-otf2/traces.otf2"
    [[ -s locks.1-otf2/traces.otf2 ]]
}
