# The pthread module: every function, every kind of lock, and the times that it records.
load recorder

# lock NAME FILTER
lock() {
    query ".locks[] | select(.name == \"$1\") | $2"
}

# The program's own bounds on the time for which it held its mutex, less 1% for the clocks.
hold_is_within() {
    same "$(lock mutex "$1 as [\$least, \$most] |
        .hold_ns | . >= \$least * 0.99 and . <= \$most * 1.01")" true
}

@test "four threads each have their locks" {
    build calls
    unharmed 0 ./calls threads 4 12345
    holds 49380
    same "$(hairline print | awk '/pthread_mutex_lock/ && !/leave/ { n[$2 $3 $4]++ }
        END { for (thread in n) print n[thread] }' | xargs)" "12345 12345 12345 12345"
    same "$(find trace -name '*.live')" ""
}

@test "every function of the module is recorded, with its result and errno" {
    build calls
    unharmed 0 ./calls every_function
    expected=$(sed -n 's/^FUNCTION(\([a-z_]*\),.*/\1 1/p' "$ROOT/modules/pthread/functions.def" |
        sed 's/mutex_unlock 1/mutex_unlock 2/; s/rwlock_unlock 1/rwlock_unlock 4/' | sort)
    same "$(query '.functions[] | "\(.name) \(.calls)"' | sort)" "$expected"
    same "$(lock mutex '[.acquisitions, .contended, .misses]')" "[2,0,2]"
    same "$(lock rwlock '[.acquisitions, .contended, .misses]')" "[5,0,3]"
    same "$(lock spinlock '[.acquisitions, .contended, .misses]')" "[1,0,1]"
}

@test "contention is counted, with its wait and hold" {
    build calls
    unharmed 0 ./calls contention
    times='.wait_ns >= 49e6, .hold_ns >= 49e6'
    same "$(lock mutex "[.acquisitions, .contended, $times]")" "[12,1,true,true]"
    same "$(lock rwlock "[.acquisitions, .contended, $times]")" "[2,1,true,true]"
}

@test "recursive, error-checking, robust and priority-inheriting mutexes behave as untraced" {
    build calls
    for expected in "recursive 1 [3,0]" "error_checking 2 [1,0]" "robust 7 [4,0]" \
        "priority_inheritance 3 [3,1]"; do
        read -r mode locks outcome <<<"$expected"
        unharmed 0 ./calls "$mode"
        holds "$locks"
        same "$mode $(lock special '[.acquisitions, .contended]')" "$mode $outcome"
    done
}

@test "a free mutex with a priority ceiling is not contended" {
    chrt -f 1 true || skip "real-time scheduling is missing"
    build calls
    unharmed 0 chrt -f 1 ./calls priority_ceiling
    same "$(lock special '[.acquisitions, .contended]')" "[2,0]"
}

@test "a condition keeps its monotonic clock" {
    build calls
    unharmed 0 ./calls monotonic_condition
    holds 7778
    same "$(calls pthread_cond_timedwait)" 1
}

@test "the old versions of the condition functions stay old" {
    need_x86_64
    build old_versions
    unharmed 0 ./old_versions conditions
    same "$(query '.functions | map(select(.name | test("cond")).calls)')" "[1,1,1,1]"
}

@test "the old posix_spawn still runs a script without an interpreter line" {
    need_x86_64
    build old_versions
    echo './old_versions lock 77' >script
    chmod +x script
    unharmed 0 ./old_versions spawn ./script
    holds 77
}

@test "threads have the latest name that was set" {
    build calls
    unharmed 0 ./calls names
    events=$(hairline print)
    contains "$events" "/élève"
    contains "$events" "/cut after fifte"
    [[ $events != *"/first"* && $events != *"too long"* ]]
}

@test "a thread that could not be created is no thread" {
    build calls
    unharmed 0 ./calls failed_creation
    holds 5
    same "$(calls pthread_create) $(of_run threads)" "2 2"
}

@test "locks are no cancellation points, and sem_wait is one even where it need not wait" {
    build calls
    unharmed 0 ./calls pending_cancellation
    holds 200000
    same "$(calls sem_wait)" 1
}

@test "times agree with the program's own clock" {
    build calls
    hold_is_within "$(hairline run -q ./calls sleep)"
}

@test "times agree with it after SIGKILL too" {
    build calls
    run -137 hairline run -q ./calls sleep kill
    hold_is_within "$output"
}

@test "where the kernel does not trust the counter, the monotonic clock is used" {
    need_mounts
    build calls
    echo hpet >clock
    bounds=$(isolated 'mount --bind clock /sys/devices/system/clocksource/*0/current_clocksource
        hairline run -q ./calls sleep')
    same "$(od -An -td4 -j56 -N4 calls.hairline/*.litl | xargs)" 0 # the header's clock
    hold_is_within "$bounds"
}

@test "pigz writes the same bytes, and its locks are ranked by their wait" {
    need pigz
    seq 1000000 >numbers
    same "$(hairline run -q pigz -p4 -c numbers | cksum)" "$(pigz -p4 -c numbers | cksum)"
    same "$(query '.locks | map(.wait_ns) | [length > 4, . == (sort | reverse)]')" "[true,true]"
    same "$(calls pthread_mutex_lock)" "$(calls pthread_mutex_unlock)"
    same "$(of_run complete)" true
}
