# Reading traces whose files are cut, damaged, missing, doubled or something else altogether.
load helpers

ROUNDS=200000
# Beside the rounds: a creation and a join, and at least seven calls around the condition.
LEAST_CALLS=$((4 * ROUNDS + 9))

# record [die]: sets `file` to the one trace file.
record() {
    compile cc tests/programs/reading/threads.c
    hairline run -q -o trace ./threads "$ROUNDS" "$@" || [[ $1 == die ]]
    file=$(echo trace/*.litl)
}

record_two_processes() {
    compile cc tests/programs/reading/threads.c
    hairline run -q -o trace sh -c './threads 10; ./threads 20; true'
    mapfile -t files < <(ls -v trace/*.litl)
    files=("${files[@]: -2}")
}

record_ranks() {
    need mpirun.openmpi
    compile mpicc.openmpi tests/programs/reading/ranks.c
    mpirun.openmpi -np 3 hairline run -q -t mpi -o trace ./ranks "$1"
    files=(trace/*.litl)
}

# overwrite FILE OFFSET TEXT
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# reads_with_warning PART [TRACE...]: sets `events` to the number of calls that were read.
reads_with_warning() {
    local warnings json
    warnings=$(hairline stats --format json "${@:2}" 2>&1 >stats.json)
    contains "$warnings" "$1"
    json=$(jq -cr '.run[0] | "\(.complete) \(.events)"' stats.json)
    same "${json% *}" false
    events=${json#* }
}

# is_refused PART TRACE...
is_refused() {
    run -1 hairline stats "${@:2}"
    contains "$output" "$1"
}

@test "an intact trace is complete, and stderr stays empty" {
    record
    same "$(hairline stats trace 2>&1 >/dev/null)" ""
    same "$(query '.run[0].complete')" true
    same "$(calls pthread_rwlock_rdlock)" $((2 * ROUNDS))
}

@test "a killed process has lost nothing" {
    record die
    same "$(query '.run[0] | [.complete, .lost_events]')" '[true,0]'
    same "$(calls pthread_rwlock_unlock)" $((2 * ROUNDS))
}

@test "a file that is cut anywhere yields the calls before the cut" {
    record
    local size most=$((2 * LEAST_CALLS))
    size=$(stat -c %s "$file")
    for length in $((size - 1)) $((size - 56)) $((size / 2)) $((size / 3)) 5000 400 288; do
        truncate -s "$length" "$file"
        reads_with_warning "$file is cut short" trace
        # A call takes less than 5 bytes here.
        ((events <= most && events >= (length - 3000) / 5))
        most=$events
        same "$(calls '(unknown)' 2>/dev/null)" 0
    done
}

@test "damage costs only the chunk that it is in" {
    record
    overwrite "$file" $(($(stat -c %s "$file") / 2)) 'damage'
    reads_with_warning "$file is damaged" trace
    # Damage may straddle two chunks, each of at most 128 KiB with 2 bytes a call.
    ((events < LEAST_CALLS && events >= LEAST_CALLS - 128 * 1024))
}

@test "a damaged header costs no call" {
    record
    overwrite "$file" 0 'damage'
    reads_with_warning "$file has a damaged header" trace
    ((events >= LEAST_CALLS))
}

@test "a killed process's live file may be cut, damaged or missing" {
    record die
    local live=${file%.litl}.live
    overwrite "$live" 4096 'damage'
    reads_with_warning "$live is damaged" trace
    truncate -s 100 "$live"
    reads_with_warning "$live is damaged" trace
    rm "$live"
    reads_with_warning "$file is cut short, or its .live file is missing" trace
    ((events > ROUNDS))
}

@test "a missing or empty file is named, and the others are read" {
    record_two_processes
    : >"${files[0]}"
    reads_with_warning "${files[0]} is cut short inside its header" trace
    rm "${files[0]}"
    reads_with_warning "${files[0]} is missing" trace
    same "$(calls pthread_rwlock_rdlock 2>/dev/null)" 40
}

@test "an empty file that no process finished making is no loss" {
    record
    : >"${file%-*}-1.litl"
    same "$(query '.run[0].complete')" true
}

@test "a copy of a file is not counted twice" {
    record
    cp "$file" trace/copy-of-the-file-with-a-longer-name-than-any-host-has-so-that-it-comes-second.litl
    reads_with_warning "is a copy of $file" trace
    same "$(calls pthread_rwlock_rdlock 2>/dev/null)" $((2 * ROUNDS))
}

@test "FIFOs, directories, dangling links and junk with a trace file's name are left out" {
    record
    mkfifo trace/pipe-0.litl "${file%.litl}.live" trace/.host-pipe
    mkdir trace/directory-0.litl
    ln -s nowhere trace/link-0.litl
    yes chnk | head -c 1000000 >trace/junk-0.litl
    for name in pipe directory link junk; do
        reads_with_warning "trace/$name-0.litl" trace
    done
    ((events >= LEAST_CALLS))
}

@test "a newer format version is refused by name" {
    record
    overwrite "$file" 8 '\x07'
    is_refused "$file has format version 7" trace
}

@test "a path that is no trace gets its cause and a next step" {
    mkdir empty
    touch plain
    is_refused "No such file or directory; name a directory that" absent
    is_refused "empty is not a trace: it holds no .litl file; name" empty
    is_refused "plain is not a trace; name" plain
}

@test "files of different jobs are refused by name" {
    record
    mv trace first
    record
    is_refused "belong to different jobs" first trace
    contains "$output" "$file"
}

@test "directories of one job are read together, and each only once" {
    record_two_processes
    rm trace/.host-*
    mkdir other
    mv "${files[0]}" other
    same "$(calls pthread_rwlock_rdlock trace other ./trace/)" 60
    same "$(query '.run[0].complete' trace other ./trace/)" true
}

@test "a missing rank is named, and only its messages are unmatched" {
    record_ranks 100
    local all
    all=$(query '[.messages[].count] | add')
    rm "${files[0]}"
    reads_with_warning "no file holds rank" trace
    same "$(jq -c '.run[0] | [.ranks, .processes, .unmatched_messages]' stats.json)" \
        "[3,2,$((2 * all / 3))]"
}

@test "messages after damage stay unmatched, and the trace still converts" {
    need otf2-print
    record_ranks 50000
    overwrite "${files[0]}" $(($(stat -c %s "${files[0]}") / 2)) 'damage'
    reads_with_warning "${files[0]} is damaged" trace
    jq -e '.run[0].unmatched_messages | . > 0 and . < 4 * 50000' stats.json
    hairline convert trace -f otf2 -o out
    otf2-print --silent -Werror out/traces.otf2
}
