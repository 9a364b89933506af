#!/usr/bin/env bats
# hairline convert: what independent readers find in the OTF2, Paje and OTF that it writes.

load helpers

PROGRAMS=tests/programs/convert

record_workers() {
    compile cc "$PROGRAMS/workers.c" -D_GNU_SOURCE
    hairline run -q ./workers "$@"
}

record_traffic() {
    need mpirun.openmpi
    hairline modules | grep -qE 'Open MPI +built' || skip "the Open MPI module is missing"
    compile mpicc.openmpi "$PROGRAMS/traffic.c"
    timeout 60 mpirun.openmpi -np 4 hairline run -q -t mpi ./traffic "$@"
}

# convert FORMAT [ARGUMENT...]: writes `out`.
convert() {
    local message status=0
    message=$(hairline convert -o out -f "$@" 2>&1) || status=$?
    [[ $message != *"this build cannot write"* ]] || skip "the library for $1 is missing"
    echo "$message"
    return $status
}

# Leaves otf2-print's reading in `listing`, and python3-otf2's for `otf2`.
read_otf2() {
    need otf2-print
    /usr/bin/python3 -c 'import otf2' || skip "python3-otf2 is missing"
    convert otf2 "$@"
    same "$(otf2-print --silent -Werror out/traces.otf2 2>&1 | xargs)" "=== OTF2-PRINT ==="
    otf2-print -A -Werror out/traces.otf2 >listing
    same "$(grep -c INVALID listing)" 0
    /usr/bin/python3 "$ROOT/$PROGRAMS/read_otf2.py" out/traces.otf2 >summary
}

otf2() {
    jq -cr "$1" summary
}

read_paje() {
    need pj_dump
    convert paje "$@"
    pj_dump -l 9 out >listing
}

read_otf() {
    need otfprint
    convert otf
    otfprint out/traces.otf >listing
}

# lines PATTERN COUNT: in the latest listing.
lines() {
    same "$(grep -cE "$1" listing) of $1" "$2 of $1"
}

left_nothing() {
    same "$(find . -name 'out*' -o -name '.hairline-convert-*')" ""
}

@test "OTF2: threads, locks and call sites" {
    record_workers together 3 1000
    read_otf2
    same "$(otf2 '.calls | [.pthread_mutex_lock, .pthread_mutex_unlock, .pthread_join]')" '[3000,3000,3]'
    same "$(otf2 '.records | [.ThreadAcquireLock, .ThreadReleaseLock]')" '[3000,3000]'
    same "$(otf2 '.records | [.ThreadCreate, .ThreadBegin, .ThreadEnd, .ThreadWait]')" '[3,3,3,3]'
    same "$(otf2 '[.unfinished, (.locations | length)]')" '[0,4]'
    line=$(grep -n "the lock's call site" "$ROOT/$PROGRAMS/workers.c" | cut -d: -f1)
    [[ ! -x $BUILD/tests/symbolize ]] || same "$(otf2 '.sites.pthread_mutex_lock[]')" "workers.c:$line"
    same "$(otf2 '.regions | [.pthread_create, .pthread_join, .pthread_mutex_lock] | join(",")')" \
        "PTHREAD THREAD_CREATE,PTHREAD THREAD_WAIT,PTHREAD WRAPPER"
}

@test "OTF2: the end of a thread that nobody joins says so" {
    record_workers unjoined 2 1
    read_otf2
    same "$(otf2 '.records | [.ThreadBegin, .ThreadEnd, .ThreadWait]')" '[2,2,null]'
}

@test "OTF2: more busy threads than descriptors" {
    record_workers together 60 300
    read_otf2
    (ulimit -n 32 && hairline convert -f otf2 -o limited)
    diff -r limited/traces out/traces
    same "$(otf2 '[.records.ThreadAcquireLock, .unfinished, (.locations | length)]')" '[18000,0,61]'
}

@test "many short threads: Paje takes them and OTF refuses" {
    record_workers serial 10000 1
    read_paje
    lines '^State.*pthread_mutex_lock$' 10000
    rm out
    convert otf --to 1us
    rm -r out
    run -1 convert otf
    contains "$output" "10001 threads are more than"
    left_nothing
}

@test "a killed program's open call is closed and marked" {
    record_workers stuck 1 5 || true
    read_otf2
    same "$(otf2 .ends)" '{"pthread_barrier_wait open":1}'
    rm -r out
    read_paje
    lines '^State.*pthread_barrier_wait$' 3
}

@test "a trace without a call converts" {
    hairline run -q true
    read_otf2
    same "$(otf2 '[.calls, (.locations | length)]')" '[{},1]'
    rm -r out
    read_paje
    lines '^Container.*Thread' 1
    rm out
    read_otf
    lines DefProcess: 3
}

@test "OTF2: messages, cancellation and polls" {
    record_traffic messages
    read_otf2
    same "$(otf2 '[.messages[]]')" '[[2,12],[2,12],[2,12],[2,12]]'
    same "$(otf2 '.messages | keys[3]')" 'rank 3 > rank 0'
    same "$(otf2 '.records | [.MpiSend, .MpiRecv, .MpiIsend, .MpiIsendComplete]')" '[4,4,4,4]'
    same "$(otf2 '.records | [.MpiIrecvRequest, .MpiIrecv, .MpiRequestCancelled]')" '[8,4,4]'
    same "$(otf2 '[.unmatched, .unfinished, .calls.MPI_Iprobe, .calls.MPI_Send]')" '[0,0,400,4]'
    same "$(otf2 .regions.MPI_Isend)" "MPI POINT2POINT"
}

@test "OTF2: collectives and communicators" {
    record_traffic collectives
    read_otf2
    same "$(otf2 '.collectives | [."BCAST odd", ."BCAST even", ."ALLREDUCE MPI_COMM_WORLD"]')" '[2,2,4]'
    same "$(otf2 '[.collectives | to_entries[] | select(.key | startswith("neighbourhood ALLGATHER")).value]')" '[4]'
    same "$(otf2 '[.records.NonBlockingCollectiveComplete, .unfinished]')" '[4,0]'
    same "$(otf2 .regions.MPI_Bcast)" "MPI COLL_ONE2ALL"
    # The split reverses the order, so the roots are world ranks 0 and 1.
    lines 'BCAST, Communicator: "even".*Root: 1 \("main" <0>\)' 2
    lines 'BCAST, Communicator: "odd".*Root: 1 \("main" <1>\)' 2
}

@test "OTF2: intercommunicators" {
    record_traffic intercommunicator
    read_otf2
    same "$(otf2 '[.messages, .unmatched]')" '[{"rank 0 > rank 1":[1,12],"rank 2 > rank 3":[1,12]},0]'
    lines '^INTER_COMM' 1
    lines '^MPI_SEND +0 .*Receiver: 0 \("main" <1>\).*Length: 12' 1
    lines '^MPI_RECV +3 .*Sender: 1 \("main" <2>\).*Length: 12' 1
    lines '^MPI_COLLECTIVE_END +0 .*BCAST.*Root: SELF' 1
    lines '^MPI_COLLECTIVE_END +2 .*BCAST.*Root: THIS_GROUP' 1
    lines '^MPI_COLLECTIVE_END +[13] .*BCAST.*Root: 0 \("main" <0>\)' 2
}

@test "OTF2: a spawned process is one more rank" {
    # Open MPI has no shared memory between jobs, so this goes over loopback.
    OMPI_MCA_btl=self,vader,tcp record_traffic spawn
    read_otf2
    same "$(otf2 '[.messages, .unmatched]')" '[{"rank 0 > rank 4":[1,20]},0]'
}

@test "OTF2: one-sided communication" {
    record_traffic windows
    read_otf2
    same "$(otf2 '.bytes | [.RmaPut, .RmaGet, .RmaAtomic]')" '[32,48,16]'
    same "$(otf2 '.records | [.RmaWinCreate, .RmaWinDestroy, .RmaCollectiveEnd]')" '[4,4,16]'
    same "$(otf2 '.records | [.RmaRequestLock, .RmaReleaseLock, .RmaSync, .RmaGroupSync]')" '[8,8,4,20]'
    same "$(otf2 '[.records.RmaOpCompleteNonBlocking, .unfinished]')" '[12,0]'
}

@test "OTF2: file accesses" {
    record_traffic files
    read_otf2
    same "$(otf2 '.records | [.IoCreateHandle, .IoDestroyHandle, .IoOperationIssued]')" '[4,4,4]'
    same "$(otf2 '[.records.IoOperationComplete, .bytes.IoOperationComplete, .unfinished]')" '[8,192,0]'
    lines 'IO_OPERATION_BEGIN.*"data".*WRITE.*COLLECTIVE.*Request: 40' 4
}

@test "a job that lost a rank while it ran converts" {
    record_traffic killed || true
    read_otf2
    same "$(otf2 '[[.messages[]], .unmatched]')" '[[[1,4],[1,4],[1,4],[1,4]],0]'
    rm -r out
    read_paje
    lines '^Link' 4
}

@test "a missing or unselected rank keeps its place" {
    record_traffic messages
    read_otf2 --ranks 1,2
    same "$(otf2 '[.locations[] | .[2] > 0]')" '[false,true,true,false]'
    same "$(otf2 .messages)" '{"rank 1 > rank 2":[2,12]}'
    rm -r out
    read_paje --ranks 1,2
    lines '^Link' 2
    lines '^Container.*Process' 2
    rm out
    files=(traffic.hairline/*.litl)
    rm -f "${files[0]%.litl}".*
    read_otf2
    same "$(otf2 '[.locations[] | select(.[0] | startswith("untraced rank"))[2]]')" '[0]'
    same "$(otf2 '[.messages[]]')" '[[2,12],[2,12]]'
}

@test "a range of time pairs no message wrongly" {
    record_traffic overlapping
    read_paje
    lines '^Link' 8000
    read -r from to < <(awk -F', ' '$1 == "Link" && $8 == "main [0]" { time[$7] = $4 }
        END { print time["500 bytes"] "s", time["600 bytes"] "s" }' listing)
    read_paje --from "$from" --to "$to"
    arrows=$(grep -c '^Link' listing)
    ((arrows > 380 && arrows <= 404))
    rm out
    read_otf2 --from "$from" --to "$to"
    same "$(otf2 '[([.messages[][0]] | add), .unmatched]')" "[$arrows,0]"
}

@test "damage in mid-trace pairs no message wrongly" {
    record_traffic overlapping
    files=(traffic.hairline/*.litl)
    printf damage | dd of="${files[0]}" bs=1 seek=$(($(stat -c %s "${files[0]}") / 2)) conv=notrunc
    read_otf2
    same "$(otf2 '[.unmatched, ([.messages[] | select(.[0] == 2000)] | length)]')" '[0,2]'
}

@test "Paje: hierarchy, states, colours and arrows" {
    record_traffic messages
    read_paje
    lines '^Container, 0, Host' 1
    lines '^Container, [^,]+, Process, .*, rank [0-3]$' 4
    lines '^Container, rank ([0-3]), Thread, .*, main \[\1\]$' 4
    lines '^State.*MPI_Isend$' 4
    lines '^Link' 8
    lines '^Link.*, 8 bytes, main \[3\], main \[0\]' 1
    same "$(awk -F', ' '$1 == "Link" && $6 < 0' listing)" ""
    same "$(awk -F', ' '$1 == "Event" { calls += $5 } END { print calls }' listing)" 400
    same "$(awk -F'"' '$4 ~ /^MPI_(Isend|Irecv|Waitall)$/ { print $6 }' out | sort -u | wc -l)" 3
}

@test "OTF: hierarchy, calls and messages, in nanoseconds" {
    record_traffic messages
    read_paje
    sent=$(awk -F', ' '$1 == "Link" { printf "%.0f\n", $4 * 1e9 }' listing | sort -n | xargs)
    rm out
    read_otf
    lines 'TicksPerSecond 1000000000$' 1
    lines 'DefProcess:.*"main \[[0-3]\]", parent [1-9]' 4
    lines ReceiveMessage 8
    lines Leave: "$(grep -c Enter: listing)"
    same "$(awk '/SendMessage/ { print $2 }' listing | sort -n | xargs)" "$sent"
}

@test "ViTE draws the states and arrows of each format" {
    need vite
    record_traffic messages
    for file in paje:out.trace otf2:out2/traces.otf2 otf:out/traces.otf; do
        path=${file#*:}
        convert "${file%:*}" -o "${path%/*}"
        QT_QPA_PLATFORM=offscreen run -0 vite "$path" -e picture.svg
        contains "$output" "0 errors"
        same "$(grep -c '<line' picture.svg) arrows in $path" "8 arrows in $path"
        # Each of four rows shows at least MPI_Init, in a colour that no container has.
        (($(grep '<rect' picture.svg | grep -cvE 'rgb\((0,0,153|128, 128, 150)\)') >= 4))
    done
}

@test "a name is only ever text" {
    record_workers serial 1 1 $'a"b\n%s #\xff'
    read_paje
    lines "^Container.*a'b.*%s #" 1
    lines '^State.*pthread_mutex_lock$' 1
    rm out
    read_otf
    lines "DefProcess.*a'b.*%s #" 1
    rm -r out
    read_otf2
    contains "$(otf2 '.locations[1][1]')" $'a"b\n%s #'
}

@test "the output's path is only ever a path" {
    record_workers serial 1 1
    # shellcheck disable=SC2016
    directory=$(printf 'é %%s $(touch run);%0200d' 0)
    mkdir "$directory"
    for format in otf2 paje otf; do
        convert $format -o "$directory/$format"
    done
    same "$(find "$directory" -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | xargs)" "otf otf2 paje"
    same "$(find . -name run)" ""
}

@test "only an earlier output of the same format is replaced" {
    record_workers serial 1 1
    for format in otf2 paje otf; do
        convert $format
        convert $format
        if [[ -d out ]]; then precious=out/notes; else precious=out; fi
        echo precious >$precious
        run -1 convert $format
        contains "$output" "name another output"
        same "$(cat $precious)" precious
        rm -r out
    done
    run -1 convert otf2 -o workers.hairline
    run -1 convert paje -o workers
    same "$(calls pthread_mutex_lock)" 1
}

@test "a conversion that cannot write leaves nothing" {
    record_workers serial 1 100000
    for format in otf2 paje otf; do
        convert $format --to 1us
        rm -r out
        run -1 bash -c "ulimit -f 100 && hairline convert -f $format -o out"
        contains "$output" "cannot write out"
        left_nothing
    done
}

@test "a full disk at any stage leaves nothing" {
    unshare -rm true || skip "user namespaces are missing"
    record_workers together 2 2000
    mkdir disk
    for format in otf2 paje otf; do
        convert $format
        size=$(du -sb out | cut -f1)
        rm -r out
        for bytes in 4096 $((size / 2)) $((size - 8192)); do
            run -0 unshare -rm bash -c "mount -t tmpfs -o size=$bytes none disk
                hairline convert -f $format -o disk/out; echo status \$? left \$(ls -A disk)."
            contains "$output" "status 1 left ."
        done
    done
}

@test "an interrupted conversion leaves the earlier output as it was" {
    record_workers serial 1 10000000
    convert paje --to 1us
    cp out earlier
    hairline convert -f paje -o out &
    converter=$!
    until compgen -G '.hairline-convert-*/*' >/dev/null; do kill -0 $converter; done
    kill -TERM $converter
    wait $converter || same $? 143
    cmp out earlier
    rm out
    left_nothing
}
