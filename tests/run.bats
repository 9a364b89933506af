# The hairline command: its options, what it keeps of the program, and its trace directories.
load recorder

# refused STATUS PART ARGUMENT...: `hairline run` says why, and leaves all files as they were.
refused() {
    local before
    before=$(touch stderr && find . | sort)
    same "$(outcome hairline run "${@:3}")" "status $1"
    said "$2"
    same "$(find . | sort)" "$before"
}

# The limit in the ledger of the trace that these arguments make.
limit_with() {
    rm -rf true.hairline
    hairline run -q "$@" true
    od -An -tu8 -j304 -N8 true.hairline/.host-* | xargs
}

@test "--help, --version and an unknown command" {
    for command in run stats convert print modules; do
        contains "$(hairline --help)" "  $command "
        contains "$(hairline "$command" --help)" "Usage: hairline $command"
    done
    [[ $(hairline --version) =~ ^hairline\ [0-9]+\.[0-9]+ ]]
    contains "$(hairline run -h)" HAIRLINE_MAX_SIZE
    run -2 hairline
    run -2 hairline rnu
    contains "$output" "'rnu' is no command"
    run -1 sh -c 'hairline --help >/dev/full'
}

@test "modules says what this build can trace, and why not" {
    [[ $(hairline modules | grep ^pthread) =~ by\ default ]]
    run -2 hairline modules mpi
    mkdir -p bare/bin bare/lib/hairline
    cp "$BUILD/bin/hairline" bare/bin
    PATH=$PWD/bare/bin:$PATH
    contains "$(hairline modules)" "mpi           unavailable"
    contains "$(hairline modules)" --with-openmpi
    refused 1 "this build cannot trace mpi" -t mpi true
    refused 1 "install Hairline again" true
    run -1 hairline stats
    contains "$output" "this build only records"
}

@test "one line says where the trace is, and -q none" {
    build calls
    same "$(outcome hairline run sh -c './calls lock 1; ./calls lock 2' | xargs)" \
        "locks=1 locks=2 status 0"
    said "tracing to sh.hairline"
    holds 3 2
    same "$(hairline run -q true 2>&1)$(HAIRLINE_QUIET=" Yes " hairline run true 2>&1)" ""
    contains "$(HAIRLINE_QUIET=off hairline run true 2>&1)" "tracing to"
}

@test "a program without a traced call leaves a trace too" {
    hairline run -q true
    holds 0
}

@test "options end at the program's name" {
    same "$(hairline run -q printf '%s|' -o x --help '' 'a b')" "-o|x|--help||a b|"
    same "$(hairline run -q -- echo -- -q)" "-- -q"
}

@test "stdin, the pid, the signals and the exit status are the program's" {
    same "$(echo text | hairline run -q cat)" text
    run -42 hairline run -q sh -c 'exit 42'
    signals=(env --ignore-signal=USR1 --block-signal=USR2)
    same "$("${signals[@]}" hairline run -q grep '^Sig[BIC]' /proc/self/status)" \
        "$("${signals[@]}" grep '^Sig[BIC]' /proc/self/status)"
    hairline run -q sh -c 'echo $$ >pid' &
    wait $!
    same "$(cat pid)" $!
}

@test "sizes are read as people write them" {
    for size in 1536K 1536k 1.5M 1.5MB '1.5 MiB' ' 1.5m ' $'1.5M\r' 1572864 1572864B; do
        same "$size: $(limit_with --max-size "$size")" "$size: 1572864"
    done
    same "$(limit_with --max-size=2g)" $((2 << 30))
    same "$(HAIRLINE_MAX_SIZE=1T limit_with)" $((1 << 40))
    same "$(HAIRLINE_MAX_SIZE=nonsense limit_with --max-size 1M)" $((1 << 20))
    for size in '' lots 1,5G 1MM 5X nan inf 1e30 50%; do
        refused 2 "is no size" --max-size "$size" true
    done
    refused 2 "less than the least" --max-size 100 true
    refused 2 "less than the least" --max-size -1G true
    HAIRLINE_MAX_SIZE=lots refused 2 "HAIRLINE_MAX_SIZE: 'lots'" true
}

@test "modules are read as people write them" {
    build calls
    for modules in pthread PThread ' pthread, ' 'pthread pthread' +pthread; do
        hairline run -q -t "$modules" ./calls lock 3
        holds 3
    done
    refused 2 "no module 'threads'" -t pthread,threads true
    refused 2 "names no module" -t , true
    HAIRLINE_TRACE=threads refused 2 "HAIRLINE_TRACE: there is no module" true
}

@test "-t leaves the other modules out" {
    hairline modules | grep -q '^mpi  *by default' || skip "the MPI module is missing"
    build calls
    hairline run -q -t MPI ./calls threads 2 3
    holds 0
    hairline run -q -t +mpi-queries ./calls threads 2 3
    holds 6
}

@test "wrong usage" {
    refused 2 "name the program"
    refused 2 "'--verbose' is no option" -q --verbose true
    refused 2 "'-o' needs a value" -o
    refused 2 "needs the name of a directory" -o '' true
    HAIRLINE_QUIET=maybe refused 2 "neither yes nor no" true
}

@test "-o and its variable name the directory, whose parents are made" {
    HAIRLINE_OUTPUT=unused hairline run -q -o a/b/c/ true
    HAIRLINE_OUTPUT=$PWD/d hairline run -q true
    HAIRLINE_OUTPUT='' hairline run -q true
    same "$(find . -name .job | sort | xargs)" "./a/b/c/.job ./d/.job ./true.hairline/.job"
}

@test "earlier traces are renamed, never mixed or destroyed" {
    build calls
    for locks in 1 2 3; do
        outcome hairline run ./calls lock "$locks"
    done
    said "the earlier trace is now calls.hairline.2"
    holds 1 1 calls.hairline.1
    holds 2 1 calls.hairline.2
    holds 3 1 calls.hairline
}

@test "a link to a directory stays, and the traces lie where it points" {
    build calls
    mkdir scratch
    ln -s scratch/trace link
    hairline run -q -o link ./calls lock 1
    hairline run -q -o link/ ./calls lock 2
    holds 1 1 scratch/trace.1
    holds 2 1 scratch/trace
    [[ -L link ]]
}

@test "a directory that holds anything else is refused" {
    hairline run -q true
    touch true.hairline/notes.txt file
    refused 1 "holds notes.txt" true
    refused 1 "which is no part of a trace" -o . true
    refused 1 "Not a directory" -o file true
    refused 1 "longer than" -o "$(printf '%05000d' 0)" true
    mkdir empty
    hairline run -q -o empty/. true
    refused 1 "cannot rename the earlier trace" -o empty/. true
}

@test "a trace that is still being written is not renamed" {
    build calls
    mkfifo started resumed
    # Only a daemon is left of the job.
    hairline run -q -o trace sh -c '(echo >started; cat resumed; ./calls lock 1) &' 3>&- | cat &
    cat started
    outcome hairline run -o trace ./calls lock 2
    echo >resumed
    wait $!
    said "tracing to trace-2, because another job is still writing trace"
    holds 1 1 trace
    holds 2 1 trace-2
}

@test "many jobs started at once each get a trace of their own" {
    build calls
    seq 24 | xargs -P24 -n1 hairline run -q ./calls lock
    same "$(for trace in calls.hairline*; do calls pthread_mutex_lock "$trace"; done | sort -n)" \
        "$(seq 24)"
}

@test "the ranks of a launch share one trace and one line, and the next launch has its own" {
    build calls
    for _ in 1 2; do
        seq 0 7 | SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=8 xargs -P8 -I{} \
            env SLURM_PROCID={} SLURM_LOCALID={} hairline run ./calls lock 10 2>stderr
        said "tracing to calls.hairline"
        holds 80 8 calls.hairline
    done
    holds 80 8 calls.hairline.1
}

@test "ranks that run two programs in turn make a trace for each" {
    for rank in 0 1; do
        SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=$rank SLURM_LOCALID=$rank \
            sh -c 'hairline run true; hairline run echo'
    done 2>stderr
    same "$(wc -l <stderr) $(echo ./*.hairline*)" "2 ./echo.hairline ./true.hairline"
}

@test "a run inside a run joins it, unless it names another directory" {
    build calls
    HAIRLINE_OUTPUT=outer outcome hairline run hairline run ./calls lock 1
    said "tracing to outer"
    holds 1 1 outer
    hairline run -q -o outer sh -c 'hairline run ./calls lock 2
        hairline run -q -o inner ./calls lock 30'
    holds 2 1 outer
    holds 30 1 inner
}

@test "a program that cannot be run costs no earlier trace" {
    hairline run -q -o trace true
    printf '#!/bin/sh\r\n' >windows
    echo '#!/no/shell' >orphan
    touch plain
    chmod +x windows orphan
    refused 1 "no program 'missing' on the PATH" -o trace missing
    refused 1 "did you mean ./orphan?" -o trace orphan
    refused 1 "./missing: No such file" -o trace ./missing
    refused 1 "./plain: Permission denied" -o trace ./plain
    refused 1 "Is a directory" -o trace ./trace
    refused 1 "Windows line ends" -o trace ./windows
    refused 1 "its interpreter /no/shell" -o trace ./orphan
}

@test "a program whose loader is missing costs no earlier trace" {
    build calls -Wl,--dynamic-linker=/no/loader
    hairline run -q -o trace true
    refused 1 "its interpreter /no/loader" -o trace ./calls
}

@test "a program for another processor, or one that is cut short, is refused" {
    build calls
    head -c 100 calls >short
    chmod +x short
    refused 1 "is cut short" ./short
    printf '\002' | dd of=calls bs=1 seek=18 conv=notrunc status=none # e_machine: SPARC
    refused 1 "built for another processor" ./calls lock 1
}

@test "a static program is refused" {
    for linking in -static -static-pie; do
        build calls "$linking" || skip "a static libc is missing"
        refused 1 "is linked statically" ./calls lock 1
    done
}

@test "a setuid or setgid program is refused" {
    build calls
    chown 1:1 calls || skip "the right to give files away is missing"
    [[ $(findmnt -no OPTIONS -T .) != *nosuid* ]] || skip "a file system with setuid is missing"
    chmod u+s calls
    refused 1 "is setuid" ./calls lock 1
    chmod u-s,g+s calls
    refused 1 "is setgid" ./calls lock 1
}

@test "an unwritable directory is refused before the program runs" {
    mkdir locked
    chmod a-w locked
    unprivileged=()
    ((EUID != 0)) || unprivileged=(setpriv --bounding-set -dac_override)
    ! "${unprivileged[@]}" touch locked/file || skip "file permissions are missing"
    for directory in locked locked/trace; do
        same "$(outcome "${unprivileged[@]}" hairline run -o "$directory" echo ran)" "status 1"
        said "cannot write the trace to $directory: Permission denied"
    done
}
