#!/usr/bin/env bats
# cmocka, Check and Unity, whose tests are named as they run.
load ../helpers
load ../projects

# gate_holds NAMES FLAG...
gate_holds() {
    local source=$PROGRAMS/suites/c_tests.c
    gcc -O2 -g "$source" "${@:2}" -o suite
    auto --save-baseline b.json ./suite
    assert_success
    assert_equal "$(names)" "$1"
    spins test_grows 10000 100
    FAIL=1 run profrun --harness auto -o failed ./suite
    assert_failure
    assert_says "it went wrong"
    gcc -O2 -g -DRISE=2 -DSETUP=90000 "$source" "${@:2}" -o suite
    auto --baseline b.json --limit Ir:+1% ./suite
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in 'test_grows'"
    assert_regex "$(first_culprit)" "^  c_tests.c:$(grep -n '\* grows' "$source" | cut -d: -f1)  \+400 "
}

@test "cmocka: a function that is several tests has each one's count, and a namesake has its group" {
    gate_holds "test_grows, test_fails, first/test_sized, second/test_sized" -lcmocka
    spins first/test_sized 30000 100
    spins second/test_sized 40000 100
    assert_region test_grows 1 "$(raw_total test_grows ./suite)"
    auto -r 'second/*' ./suite
    assert_equal "$(names)" second/test_sized
    refused "cannot tell apart the tests of cmocka" --engine callgrind --harness auto ./suite
}

@test "Check: each test counts in its own fork, with loops and a test that is to exit" {
    read -ra libraries < <(pkg-config --libs check)
    gate_holds "test_grows, test_fails, test_sized, test_sized (2), test_exits" -DCHECK "${libraries[@]}"
    spins "test_sized (2)" 40000 100
    spins test_exits 50000 10000
}

# Debian has Unity only in the sources of projects that use it.
find_unity() {
    local folder=$ROOT/build/unity
    mkdir -p "$folder"
    (cd "$ROOT/tests/real" && flock "$folder" python3 -B -c 'import pathlib, projects, sys; projects.download(pathlib.Path(sys.argv[1]), ["cjson"])' "$folder") ||
        skip "Debian's source of cJSON cannot be fetched"
    UNITY=$(echo "$folder"/cjson-*/tests/unity)
}

# bats test_tags=long
@test "Unity: with RUN_TEST, and with the runner that its script writes" {
    find_unity
    gate_holds "test_grows, test_fails" -DUNITY -I"$UNITY/src" "$UNITY/src/unity.c"
    rm b.json
    printf 'void test_grows(void) {}\nvoid test_fails(void) {}\n' >names.c
    ruby "$UNITY/auto/generate_test_runner.rb" names.c runner.c
    gate_holds "test_grows, test_fails" -DUNITY -DGENERATED -I"$UNITY/src" "$UNITY/src/unity.c" runner.c
}

@test "no limit passes if the function that reveals the tests has an inlined copy, as after LTO" {
    read -ra libraries < <(pkg-config --libs check)
    echo 'volatile int added; static inline void _tcase_add_test(void) { added = 1; } void add(void) { _tcase_add_test(); }' >copy.c
    gcc -O2 -g -DCHECK "$PROGRAMS/suites/c_tests.c" copy.c "${libraries[@]}" -o suite
    run -122 profrun --harness auto --limit Ir:1G ./suite
    assert_says "so tests are missed; build the suite without LTO"
}
