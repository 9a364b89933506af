# Shared by the end-to-end suites. BUILD is the build tree, and each test runs in its own directory.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD/bin:$PATH
# shellcheck source=tests/mpi_environment.bash
source "$ROOT/tests/mpi_environment.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Skips the test unless every command is installed.
need() {
    local command
    for command; do
        command -v "$command" >/dev/null || skip "$command is missing"
    done
}

# compile COMPILER SOURCE [FLAG...]: puts the program into the test's directory, named after its
# source. SOURCE is relative to the repository. Each combination is compiled once for a suite.
compile() {
    need "$1"
    local name key
    name=$(basename "${2%.*}")
    key=$(cksum <<<"$*")
    local cached=$BATS_FILE_TMPDIR/$name-${key%% *}
    [[ -e $cached ]] || "$1" -O2 -g -pthread -I"$ROOT" -o "$cached" "$ROOT/$2" "${@:3}"
    cp "$cached" "$name"
}

# query FILTER [ARGUMENT...]: applies a jq filter to the statistics of a trace.
query() {
    hairline stats --format json "${@:2}" | jq -cr "$1"
}

# calls FUNCTION [TRACE]
calls() {
    query "[.functions[] | select(.name == \"$1\") | .calls] | add // 0" "${@:2}"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || {
        printf 'expected: %s\nactual:   %s\n' "$2" "$1" >&2
        return 1
    }
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected a text with: %s\nactual: %s\n' "$2" "$1" >&2
        return 1
    }
}
