# A short run of the fuzzer, which also keeps it building.
load helpers

@test "the reader and the analyses survive 20 s of fuzzing under the sanitizers" {
    need clang perl pkg-config
    clang -fsanitize=fuzzer,address -x c -o probe - <<<'int LLVMFuzzerTestOneInput() { return 0; }' ||
        skip "clang's libFuzzer is missing"
    BUILD=$BUILD FUZZ_DIRECTORY=$PWD run -0 "$ROOT/tests/fuzz/run" 20 -seed=1
    contains "$output" "stat::number_of_executed_units"
}
