# Programs that change what the recorder depends on, or share their process with other tools.
load recorder

# sanitized COMPILER SANITIZER
sanitized() {
    need "$1"
    { COMPILER=$1 build surroundings "-fsanitize=$2" && ./surroundings lock 1; } ||
        skip "$1's $2 sanitizer is missing"
    unharmed 0 ./surroundings threads 4 30000
    same "$(acquisitions mutex) $(of_run complete)" "120000 true"
    unharmed 0 ./surroundings allocate
    same "$(acquisitions mutex) $(of_run complete)" "2000 true"
}

@test "closed and reused descriptors, and chdir" {
    build surroundings
    unharmed 0 ./surroundings reuse_descriptors
    holds 203036
}

@test "the program gets the descriptors that it would get untraced" {
    build surroundings
    unharmed 0 ./surroundings lowest_descriptors
    holds 200000
}

@test "with every descriptor in use" {
    build surroundings
    for limit in 4 64 1024; do
        unharmed 0 ./surroundings no_descriptor_left "$limit"
        holds 200000 2
    done
}

@test "with a low descriptor limit from the start" {
    build surroundings
    (exec 3>&- 4>&- && ulimit -n 6 && hairline run -q ./surroundings threads 4 50000)
    holds 200000
}

@test "the floating-point flags stay clear" {
    build surroundings
    unharmed 0 ./surroundings floating_point
    holds 120000 2
}

@test "libraries that follow each other at one address keep their own names" {
    build surroundings
    build_plugin first
    build_plugin other
    unharmed 0 ./surroundings plugins ./first.so ./other.so ./first.so
    same "$(cat addresses)" same
    holds 301240
    same "$(query '.sites | map(select(.function == "pthread_mutex_lock") | [.caller, .calls]) |
        sort')" '[["first",200004],["mode_plugins",1234],["other",100002]]'
}

@test "a plugin is found through \$ORIGIN" {
    build surroundings "-Wl,-rpath,\$ORIGIN/plugins"
    build_plugin first
    mkdir plugins
    mv first.so plugins
    unharmed 0 ./surroundings plugins first.so
    holds 101235
}

@test "dlerror keeps its message" {
    build surroundings
    unharmed 0 ./surroundings dlerror
    holds 100001
}

@test "a program that probes for MPI, OpenMP or OpenCL finds none" {
    build surroundings
    unharmed 0 ./surroundings probes
    holds 10
}

@test "an OpenMP program" {
    build surroundings -fopenmp
    unharmed 0 ./surroundings openmp
    holds 4000
    same "$(of_run threads)" 4
}

@test "another preloaded library sees the calls that the program made" {
    build surroundings
    build lock_counter -shared -fPIC
    LD_PRELOAD=./lock_counter run -0 hairline run -q ./surroundings threads 2 500
    same "$output" $'locks=1000\nseen: 1000 locks, 0 tries'
    holds 1000
}

@test "a library that is preloaded ahead of the recorder" {
    build surroundings
    build lock_counter -shared -fPIC
    # shellcheck disable=SC2016 # for the inner shell
    unharmed 0 sh -c 'LD_PRELOAD="./lock_counter $LD_PRELOAD" ./surroundings threads 2 500'
    holds 1000
}

@test "jemalloc" {
    build surroundings
    [[ -z $(LD_PRELOAD=libjemalloc.so.2 ./surroundings lock 0 2>&1 >/dev/null) ]] ||
        skip "jemalloc is missing"
    unharmed 0 env LD_PRELOAD=libjemalloc.so.2 ./surroundings allocate
    same "$(acquisitions mutex) $(of_run complete)" "2000 true"
}

@test "GCC's AddressSanitizer" {
    sanitized gcc address
}

@test "Clang's AddressSanitizer" {
    sanitized clang address
}

@test "GCC's ThreadSanitizer" {
    sanitized gcc thread
}

@test "Clang's ThreadSanitizer" {
    sanitized clang thread
}

@test "a program built for gprof still writes its profile" {
    build surroundings -pg
    build_plugin first
    unharmed 0 ./surroundings plugins ./first.so
    rm gmon.out
    hairline run -q ./surroundings plugins ./first.so
    [[ -s gmon.out ]]
    holds 101235
    same "$(query '.locks | map(.name) | sort')" '["mutex","plugin_mutex"]'
}

@test "spaces, quotes and accents in the paths of the program, the trace and Hairline" {
    build surroundings
    odd="l'été \"à\" \$x, 100%"
    mkdir -p "$odd/bin" "$odd/lib/hairline"
    cp "$BUILD/bin/hairline" "$odd/bin"
    cp "$BUILD"/lib/hairline/libhairline.so "$odd/lib/hairline"
    cp surroundings "$odd/$odd"
    run -0 "$odd/bin/hairline" run -q -o "$odd/$odd trace" "$odd/$odd" between_locks \
        'env -i ./surroundings lock 7'
    same "$output" $'locks=7\nlocks=301000'
    holds 301007 2 "$odd/$odd trace"
    same "$(query '.locks | map(.name)' "$odd/$odd trace")" '["mutex","mutex"]'

    build processes
    run -0 "$odd/bin/hairline" run -q -o "$odd/cleared" ./processes shell cleared './processes lock 50'
    holds 1109 3 "$odd/cleared"
}

@test "a trace holds neither the environment nor the command line" {
    build surroundings
    TOKEN=confidential hairline run -q ./surroundings between_locks ': confidential'
    run -1 grep -rc confidential surroundings.hairline
    holds 301000
}
