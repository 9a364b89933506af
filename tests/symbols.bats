#!/usr/bin/env bats
# symbols/: names and source lines, compared with what nm and addr2line say.

load helpers

SOURCES=$ROOT/tests/programs/symbols
SYMBOLIZE=$BUILD/tests/symbolize

setup() {
    [[ -x $SYMBOLIZE ]] || skip "this build lacks libelf, libdwarf or libiberty"
    need gcc nm addr2line objcopy objdump readelf
    cd "$BATS_TEST_TMPDIR" || return
}

build_id() {
    readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }'
}

symbolize() {
    timeout 20 "$SYMBOLIZE" --debug-root "$PWD/root" "$@"
}

# Opens the object as a trace that was recorded just now would.
look_up() {
    symbolize --build-id "$(build_id "$1")" --size "$(stat -Lc %s "$1")" \
        --modified "$(stat -Lc %.9Y "$1" | tr -d .,)" "$@"
}

# address OBJECT SYMBOL [OFFSET]
address() {
    local start
    start=$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }')
    printf '%x\n' $((0x$start + ${3:-0}))
}

name_at() {
    address "$@" | look_up "$1" | cut -f1
}

# The address of every byte of every function.
code_addresses() {
    local start size
    nm -S "$1" | awk 'NF == 4 && $3 ~ /^[TtW]$/ && $4 != "_start" { print $1, $2 }' |
        while read -r start size; do
            seq $((0x$start)) $((0x$start + 0x$size - 1))
        done | awk '{ printf "0x%x\n", $1 }'
}

# lines_match OBJECT [ORIGINAL]: ORIGINAL is the same code with plain debug information.
lines_match() {
    local original=${2:-$1}
    code_addresses "$original" >addresses
    "${ADDR2LINE:-addr2line}" -a -i -e "$original" <addresses |
        awk -f "$SOURCES/user_line.awk" >expected
    grep -q "^$SOURCES/" expected
    look_up "$1" <addresses >answers
    cut -f2 answers | diff expected -
}

# Leaves `full`, the stripped `app` and `app.debug`. The arguments go to the compiler.
build_and_strip() {
    gcc -g -O2 -Wl,--build-id "$@" "$SOURCES/sample.c" -o full -pthread
    objcopy --only-keep-debug full app.debug
    objcopy --strip-all full app
}

install_by_build_id() {
    mkdir -p "root/.build-id/${2:0:2}"
    cp "$1" "root/.build-id/${2:0:2}/${2:2}.debug"
}

# knows_audit COMMAND...: the command finds a name and a line that only the debug file has.
knows_audit() {
    local where
    where=$(address full audit)
    same "$("$@" <<<"$where" | sed 's/:[0-9]*$//')" "audit+0"$'\t'"$SOURCES/sample.c"
}

knows_nothing() {
    same "$(address full audit | "$@")" $'??\t??'
}

refuses() {
    local status=0 answer
    answer=$(symbolize "$@" </dev/null) || status=$?
    same "$status $answer" "1 no such object"
}

@test "functions and variables have a name and an offset, in PIE and non-PIE programs" {
    for kind in -pie -no-pie; do
        gcc -O2 -fPIE "$kind" "$SOURCES/sample.c" -o app -pthread
        same "$(name_at app main)" main+0
        same "$(name_at app audit 5)" audit+5
        same "$(name_at app account 64)" account+64
        same "$(name_at app stripes 120)" stripes+120
        # A thread-local variable's value is an offset, not an address.
        same "$(name_at app per_thread 16)" '??'
    done
}

@test "a name reaches exactly as far as its symbol's size" {
    gcc -shared -nostdlib "$SOURCES/sizes.s" -o lib.so
    for offset in -1 0 7 8 15 16 23 24 32; do
        name_at lib.so outer "$offset"
    done >names
    same "$(xargs <names)" '?? outer+0 outer+7 inner+0 inner+7 outer+16 outer+23 ?? ??'
}

@test "among aliases the exported, unprefixed name wins" {
    gcc "$SOURCES/sample.c" -o app -pthread
    same "$(name_at app add)" deposit+0
    same "$(name_at app __withdraw)" withdraw+0
}

@test "a stripped library has the names that it exports and no others" {
    build_and_strip -shared -fPIC
    same "$(address full audit 1 | look_up app)" $'audit+1\t??'
    same "$(address full stripes | look_up app)" $'??\t??'
}

@test "C++ names are demangled, without parameters" {
    need g++
    g++ "$SOURCES/guard.cc" -o app -pthread
    same "$(name_at app _ZN4bank6LedgerIlE4postElPKc)" 'bank::Ledger<long>::post+0'
    same "$(name_at app _ZN4bank11ledger_lockE 4)" bank::ledger_lock+4
}

@test "objects of other word sizes and byte orders" {
    need clang ld.lld llvm-addr2line
    for target in i386-linux-gnu aarch64-linux-gnu powerpc-linux-gnu aarch64_be-linux-gnu; do
        clang --target="$target" -g -fPIC -shared -nostdlib -fuse-ld=lld -Wl,--build-id \
            "$SOURCES/bare.c" -o lib.so || skip "clang cannot build for $target"
        same "$(name_at lib.so twice 4)" twice+4
        same "$(name_at lib.so table 63)" table+63
        ADDR2LINE=llvm-addr2line lines_match lib.so
    done
}

@test "a Thumb function starts at its even address" {
    need clang ld.lld
    clang --target=armv7-linux-gnueabihf -mthumb -fPIC -shared -nostdlib -fuse-ld=lld \
        "$SOURCES/bare.c" -o lib.so || skip "clang cannot build for ARM"
    value=0x$(readelf -sW lib.so | awk '$8 == "twice" { print $2; exit }')
    same $((value & 1)) 1
    same "$(printf '%x\n' $((value - 1)) | look_up lib.so | cut -f1)" twice+0
}

@test "lines from gcc: DWARF 4 and 5, optimised or not" {
    for version in 4 5; do
        for level in 0 2; do
            gcc -gdwarf-$version -O$level "$SOURCES"/{sample,bare}.c -o app -pthread
            lines_match app
        done
    done
}

@test "lines from clang, also beside a unit from gcc" {
    need clang llvm-addr2line
    gcc -g -c "$SOURCES/bare.c"
    for version in 4 5; do
        for level in 0 2; do
            clang -gdwarf-$version -O$level bare.o "$SOURCES/sample.c" -o app -pthread
            ADDR2LINE=llvm-addr2line lines_match app
        done
    done
}

@test "lines and names from gfortran" {
    need gfortran
    for flags in "-gdwarf-4 -O0" "-gdwarf-5 -O2"; do
        # shellcheck disable=SC2086
        gfortran $flags "$SOURCES/solver.f90" -o app
        lines_match app
        same "$(name_at app __solver_MOD_grid 8)" __solver_MOD_grid+8
    done
}

@test "a relative source path is completed with the compiler's directory" {
    mkdir src build
    cp "$SOURCES/bare.c" src
    for version in 4 5; do
        (cd build && gcc -gdwarf-$version -shared -fPIC ../src/bare.c -o ../lib.so)
        same "$(address lib.so lookup | look_up lib.so | cut -f2)" "$PWD/src/bare.c:4"
    done
}

@test "the cold part of a split function has lines" {
    need g++
    g++ -g -O2 "$SOURCES/guard.cc" -o app -pthread
    nm app | grep -q ' main\.cold$' || skip "a g++ that splits functions is missing"
    [[ $(address app main.cold | look_up app) == main.cold+0$'\t'$SOURCES/guard.cc:* ]]
}

@test "code that the linker discarded lends no lines" {
    for version in 4 5; do
        gcc -gdwarf-$version -ffunction-sections -fPIE -pie -Wl,--gc-sections \
            "$SOURCES"/{unused,sample}.c -o app -pthread
        [[ $(address app main | look_up app) == */sample.c:* ]]
        [[ $(address app kept | look_up app) == */unused.c:6 ]]
        same "$(look_up app <<<10)" $'??\t??'
    done
}

inlined_lock_is_the_users_line() {
    local line call
    line=$(grep -n 'the call site' "$SOURCES/guard.cc" | cut -d: -f1)
    for version in 4 5; do
        "$1" -gdwarf-$version -O2 "$SOURCES/guard.cc" -o app -pthread
        call=$(objdump -d app | awk '/^ .*<pthread_mutex_lock@plt>$/ { print $1; exit }')
        same "$(look_up app <<<"$call" | cut -f2)" "$SOURCES/guard.cc:$line"
        lines_match app
    done
}

@test "g++: code inlined from a system header counts as the user's line" {
    need g++
    inlined_lock_is_the_users_line g++
}

@test "clang++: code inlined from a system header counts as the user's line" {
    need clang++ llvm-addr2line
    ADDR2LINE=llvm-addr2line inlined_lock_is_the_users_line clang++
}

@test "a library function that is not inlined keeps its line in the system header" {
    need g++
    g++ -g -O0 "$SOURCES/guard.cc" -o app -pthread
    contains "$(address app _ZNSt5mutex4lockEv | look_up app)" /include/c++/
}

@test "compressed debug sections" {
    build_and_strip
    for style in zlib-gabi zlib-gnu; do
        objcopy --compress-debug-sections=$style full packed
        lines_match packed full
    done
}

@test "a debug file is found by build id, even once the object has changed or gone" {
    build_and_strip
    id=$(build_id app)
    knows_nothing look_up app
    install_by_build_id app.debug "$id"
    lines_match app full
    gcc -g -Wl,--build-id "$SOURCES/sample.c" -o app -pthread
    knows_audit symbolize --build-id "$id" app
    rm app
    knows_audit symbolize --build-id "$id" app
}

@test "a debug link is followed to each of its three places" {
    build_and_strip
    objcopy --add-gnu-debuglink=app.debug app
    mv app.debug spare
    for directory in . .debug "root$PWD"; do
        mkdir -p "$directory"
        cp spare "$directory/app.debug"
        knows_audit look_up "$PWD/app"
        rm "$directory/app.debug"
    done
    knows_nothing look_up "$PWD/app"
}

@test "a debug link may bear the object's name, and the object may be a symbolic link" {
    build_and_strip
    mkdir .debug elsewhere
    mv app.debug .debug/app
    objcopy --add-gnu-debuglink=.debug/app app
    ln -s ../app elsewhere/app
    knows_audit look_up app
    knows_audit look_up elsewhere/app
}

@test "a debug file from another build is ignored" {
    build_and_strip
    gcc -g -Wl,--build-id "$SOURCES/sample.c" -o app.debug -pthread
    objcopy --add-gnu-debuglink=app.debug app
    install_by_build_id app.debug "$(build_id app)"
    knows_nothing look_up app
    refuses --build-id "$(build_id app)" gone
}

@test "without a build id, a debug link's checksum decides" {
    build_and_strip -Wl,--build-id=none
    objcopy --add-gnu-debuglink=app.debug app
    knows_audit look_up app
    echo >>app.debug
    knows_nothing look_up app
}

@test "the system's debug file names libc's private functions" {
    libc=$(gcc -print-file-name=libc.so.6)
    id=$(build_id "$libc")
    debug=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
    [ -f "$debug" ] || skip "libc's debug file (libc6-dbg) is not installed"
    answer=$(address "$debug" _int_malloc | "$SYMBOLIZE" --build-id "$id" "$libc")
    [[ $answer == _int_malloc+0$'\t'*/malloc.c:* ]]
}

@test "a changed object is refused" {
    build_and_strip
    id=$(build_id full)
    refuses --build-id "${id}00" full
    refuses --build-id "$(tr 0-9a-f 1-9a-f0 <<<"$id")" full
    gcc -g -O2 -Wl,--build-id=none "$SOURCES/sample.c" -o full -pthread
    refuses --build-id "$id" full
    touch -d @1000.000000007 full
    size=$(stat -c %s full)
    knows_audit symbolize --size "$size" --modified 1000000000007 full
    refuses --size "$size" --modified 1000000000008 full
    refuses --size $((size + 1)) --modified 1000000000007 full
}

@test "a path may name anything" {
    mkfifo fifo
    mkdir directory
    ln -s loop loop
    : >empty
    seq 1000 >text
    gcc -c "$SOURCES/bare.c"
    for path in fifo directory loop empty text bare.o missing '' "$(printf '%05000d' 0)"; do
        refuses --build-id 0123456789 "$path"
    done
    build_and_strip
    objcopy --add-gnu-debuglink=app.debug app
    rm app.debug
    mkfifo app.debug
    knows_nothing look_up app
}

@test "a damaged object is read as far as it goes" {
    build_and_strip
    code_addresses full >addresses
    id=$(build_id full)
    for size in 70 1000 5000 $(($(stat -c %s full) - 100)); do
        head -c "$size" full >short
        run symbolize --build-id "$id" short <addresses
        [[ $status == 0 || $output == "no such object" ]]
    done
    seq 100 >junk
    for section in info abbrev line rnglists; do
        objcopy --update-section .debug_$section=junk full damaged 2>/dev/null || continue
        look_up damaged <addresses >answers
        grep -q '^audit+0' answers
    done
}

@test "open objects hold no file descriptors" {
    build_and_strip
    install_by_build_id app.debug "$(build_id app)"
    address full audit | (ulimit -n 32 && look_up app --copies 100) >answers
    same "$(grep -c 'sample\.c' answers)" 100
}
