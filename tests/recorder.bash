# Shared by the suites of the recorder and of `hairline run`.
load helpers

ulimit -c 0

# build NAME [FLAG...]: compiles a program of tests/programs/recorder. COMPILER chooses another.
build() {
    compile "${COMPILER:-cc}" "tests/programs/recorder/$1.c" -D_GNU_SOURCE "${@:2}" -lm
}

# build_plugin NAME: makes NAME.so, whose locks are taken in the function NAME.
build_plugin() {
    build plugin -shared -fPIC "-DNAME=$1"
    mv plugin "$1.so"
}

# outcome COMMAND...: prints its stdout and its exit status, and leaves its stderr in ./stderr.
# The pipe makes it wait for daemons too, whose output then comes before the status.
outcome() {
    local status=0
    {
        set -o pipefail
        (exec "$@" 2>stderr 3>&-) | cat || status=$?
        set +o pipefail
    } 2>/dev/null
    echo "status $status"
}

# unharmed STATUS COMMAND...: the command has this status and the same output, traced or not.
unharmed() {
    local plain traced
    plain=$(outcome "${@:2}" && cat stderr)
    contains "$plain" "status $1"
    rm -rf trace
    traced=$(outcome hairline run -q -o trace "${@:2}" && cat stderr)
    same "$traced" "$plain"
}

# holds LOCKS [PROCESSES [TRACE]]: the trace is whole and has that many calls of pthread_mutex_lock.
holds() {
    local summary
    summary=$(query '[(.functions | map(select(.name == "pthread_mutex_lock").calls) | add // 0),
        (.run[] | .processes, .lost_events, .complete)]' "${@:3}" 2>&1)
    same "$summary" "[$1,${2:-1},0,true]"
}

# acquisitions LOCK: for where a library takes other locks too.
acquisitions() {
    query ".locks | map(select(.name == \"$1\").acquisitions) | add"
}

# of_run COLUMN
of_run() {
    query ".run[].$1" "${@:2}"
}

# said PART: ./stderr is one line of Hairline's, with that part.
said() {
    contains "$(cat stderr)" "$1"
    same "$(wc -l <stderr) $(head -c 10 stderr)" "1 hairline: "
}

# isolated SCRIPT: runs it with mounts of its own.
isolated() {
    local options=-m
    ((EUID == 0)) || options=-rm
    unshare "$options" bash -ec "$1"
}

need_mounts() {
    need unshare
    isolated 'mount -t tmpfs none .' 2>/dev/null || skip "mount namespaces are missing"
}

need_x86_64() {
    [[ $(uname -m) == x86_64 ]] || skip "an x86-64 processor is missing"
}

# Removes a test's traces at once, since some are large.
teardown() {
    chmod -R u+rwX "$BATS_TEST_TMPDIR"
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}
