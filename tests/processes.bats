# Tracing follows every way of making or replacing a process, and no call is counted twice.
load recorder

@test "fork, _Fork, clone and the bare system call" {
    build processes
    for way in fork _Fork clone raw_clone; do
        unharmed 0 ./processes fork "$way"
        holds 131021 2
        same "$(query '.locks | map(.acquisitions) | sort')" "[60007,71014]"
    done
}

@test "fork from a thread" {
    build processes
    unharmed 0 ./processes fork_in_thread fork
    holds 131021 2
}

@test "fork handlers are recorded" {
    build processes
    unharmed 0 ./processes fork_with_handlers fork
    holds 130021 2
}

@test "fork while other threads are inside the recorder" {
    build processes
    unharmed 0 ./processes fork_among_threads
    holds 500 51
}

@test "every form of exec, failing and succeeding, with an environment of the program's own" {
    build processes
    for way in execl execlp execle execv execvp execvpe execve fexecve execveat; do
        unharmed 0 ./processes exec "$way"
        holds 2425
        same "$(of_run killed_processes)" 0
    done
}

@test "execs that keep failing do not make a file each" {
    build processes
    unharmed 0 ./processes exec_fails_often
    holds 500
    same "$(find trace -name '*.litl' | wc -l)" 2
}

@test "exec from a thread, with no environment at all" {
    build processes
    unharmed 0 ./processes exec_in_thread execve
    holds 2425
}

@test "fork and exec" {
    build processes
    unharmed 0 ./processes fork_and_exec execve
    holds 7151 2
}

@test "vfork, whose child fails or execs" {
    build processes
    unharmed 0 ./processes vfork execve
    holds 7131 2
    same "$(of_run killed_processes)" 0
}

@test "posix_spawn and posix_spawnp" {
    build processes
    for way in posix_spawn posix_spawnp; do
        unharmed 0 ./processes spawn "$way"
        holds 7131 2
    done
}

@test "system and popen, with the environment kept, cleared or replaced" {
    build processes
    for environment in kept cleared replaced; do
        unharmed 0 ./processes shell "$environment" "./processes lock 50; echo 'it'\''s' # done
            exit 3"
        holds 1109 3
    done
}

@test "daemons" {
    build processes
    for way in daemon double_fork; do
        unharmed 0 ./processes daemon "$way"
        holds 61009 2
        same "$(of_run killed_processes)" 0
    done
}

@test "shell scripts, with pipes, subshells and exec" {
    build processes
    for shell in sh bash; do
        # shellcheck disable=SC2016 # for the script
        printf '%s\n' "#!/usr/bin/env $shell" './processes lock 1 | cat' \
            '(cd /; "$OLDPWD/processes" lock 10) & wait' 'exec ./processes lock 100' >script
        chmod +x script
        unharmed 0 ./script
        same "$(calls pthread_mutex_lock) $(of_run complete)" "111 true"
    done
}

@test "env -i, and a removed or replaced LD_PRELOAD, which the next program sees as it was set" {
    build processes
    unharmed 0 env -i ./processes show
    holds 2103
    unharmed 0 env -i LD_PRELOAD=libm.so.6 ASAN_OPTIONS=help=0 env A=b ./processes show
    holds 2103
    unharmed 0 env -u LD_PRELOAD ./processes lock 5
    holds 5
}

@test "Python's subprocess and multiprocessing" {
    need python3
    build processes
    unharmed 0 "$(python3 -c 'import sys; print(sys.executable)')" -c '
import multiprocessing, subprocess
subprocess.run(["./processes", "lock", "1"], env={}, check=True)
subprocess.run("./processes lock 10", shell=True, close_fds=False, check=True)
child = multiprocessing.get_context("fork").Process(
    target=subprocess.run, args=(["./processes", "lock", "100"],))
child.start()
child.join()'
    same "$(query '.locks | map(select(.name == "mutex").acquisitions) | sort')" "[1,10,100]"
    same "$(of_run complete)" true
}

@test "a program started after a change of user is reported as untraced" {
    need setpriv
    setpriv --reuid 65534 true 2>/dev/null || skip "the right to change the user is missing"
    hairline run -o trace setpriv --reuid 65534 true
    run -0 --separate-stderr query '.run[0].complete' trace
    same "$output" false
    # shellcheck disable=SC2154 # set by run
    contains "$stderr" '1 of the programs started on'
}
