#!/usr/bin/env bats
# What each suite's tests are called and count, and how they are chosen. suite_gates.bats has the gate itself.
load ../helpers
# bats file_tags=both
load ../suites

setup_file() {
    build bench suites/google_benchmark.cpp -lbenchmark -DODD
    cd "$BIN" || return
    profrun -q --harness auto -j 2 -o all --save-baseline all.json ./bench 2>errors
}

# turns NAME TURNS [RUN]: a turn takes two instructions, or three if their number is no constant. The suite adds a few.
turns() {
    local total
    total=$(total "$1" "${3:-out}")
    assert_near "$total" $(((total < 3 * $2 ? 2 : 3) * $2 + 50)) 50
}

odd_run() {
    suite_project "$1"
    echo "$ODD" >flags
    make -s
    run profrun --harness auto --one-process -o out ./suite
    assert_success
}

@test "each benchmark is a region under its own name, without set-up, fixtures or paused code" {
    assert_equal "$(names "$BIN/all" | sed 's/ (2)$//')" "$("$BIN/bench" --benchmark_list_tests)"
    turns BM_steady/10000 10000 "$BIN/all"
    turns '-odd <a|b> (c*)+[d]? $\é/20000' 20000 "$BIN/all"
    turns Prepared/fixture 10000 "$BIN/all"
    assert_equal $(($(total BM_steady/100000 "$BIN/all") - $(total BM_steady/10000 "$BIN/all"))) 270000
    turns BM_pauses/iterations:3 60000 "$BIN/all"
    assert_equal "$(calls BM_pauses/iterations:3 "$BIN/all") $(calls BM_grows "$BIN/all")" "3 1"
}

@test "one process gives each benchmark the count that its own does" {
    chosen=(-r 'BM_steady/*' -r BM_grows -r 'BM_pauses*' -r Prepared/fixture -r 'threaded*' -r 'timed*')
    profrun -q --harness auto --one-process -o out "${chosen[@]}" "$BIN/bench"
    assert_equal "$(record '.warnings[]' | grep -v "several tests\|min_time.*cannot be warmed up")" ""
    while read -r name; do
        [[ $name = threaded* ]] || assert_equal "$name: $(total "$name")" "$name: $(total "$name" "$BIN/all")"
    done < <(names)
    assert_equal "$(names | wc -l)" 7
}

@test "a benchmark with a time, repetitions or threads of its own still has fixed iterations" {
    for name in timed/10000/min_time:0.010 repeated/10000/repeats:3 threaded/10000/threads:3; do
        turns "$name" $((10000 * $(calls "$name" "$BIN/all"))) "$BIN/all"
    done
}

@test "a benchmark's repetitions do not count for the one that is forked after it" {
    profrun -q --harness auto -o out -r 'repeated*' -r next/10000 "$BIN/bench"
    turns repeated/10000/repeats:3 10000
    turns next/10000 10000
}

@test "two benchmarks of one name are numbered, with a warning" {
    turns twice/10000 10000 "$BIN/all"
    turns "twice/10000 (2)" 20000 "$BIN/all"
    grep -q "several tests are named 'twice/10000'" "$BIN/errors"
}

@test "googletest: a body's count is plain callgrind's, with its threads, and a skipped test is no fault" {
    odd_run googletest
    assert_region Plain.grows 1 "$(raw_total 'Plain_grows_Test::TestBody()' ./suite --gtest_filter=Plain.grows)"
    turns Typed/1.scaled 20000
    turns Some/Sized.steady/1 100000
    assert_near "$(total Plain.threaded)" 2005000 5000
    assert_equal "$(record '.regions["Unready.skipped"].empty')" "the suite skipped it"
    refute_output --regexp "never|failed"
}

cases_count() {
    odd_run "$1"
    turns '-odd, [a] *b* ~c? "d" \é' 20000
    turns "#1" 30000
    turns "it *" 40000
    turns "It Grows" 50000
    assert_near "$(total sections)" 6010000 10000
    refute_output --partial never
    profrun -q --harness auto -o out -r "it *" -r "#1" ./suite
    assert_equal "$(totals | jq -c 'map_values(. / 2000 | floor)')" '{"#1":30,"it *":40}'
}

@test "doctest: names with any characters, and subcases" { cases_count doctest; }
@test "Catch2: names with any characters, and sections" { cases_count catch2; }
@test "a newer Catch2: names with any characters, and sections" { cases_count newer-catch2; }

@test "doctest: a test with no name, or with two lines in it, runs and fails like any other" {
    suite_project doctest
    printf 'TEST_CASE("") { TURN(20000); CHECK(!getenv("FAIL")); }\nTEST_CASE("<two>\\n&lines") { TURN(30000); }\n' >>test_cases.cpp
    make -s
    profrun -q --harness auto -o out -r '(unnamed)' -r '<two>*' ./suite
    assert_near "$(total "(unnamed)")" 42000 2000
    turns $'<two>\n&lines' 30000
    FAIL=1 run -1 profrun --harness auto -r '(unnamed)' ./suite
}

@test "Catch2: the user's own options do not collide with profrun's" {
    suite_project catch2
    make -s
    profrun -q --harness auto -o out -r "it grows" ./suite --rng-seed 5 --order rand -d no
    turns "it grows" 10000
    grep -q -- "--rng-seed 5" out/callgrind.out.*
}

@test "libtest: a test that should panic, one with a thread, and one that is ignored" {
    RUST_BACKTRACE=0 odd_run libtest
    assert_equal "$(names | xargs)" "fails grows nested::grows_not panics threaded"
    assert_near "$(total panics)" 2030000 30000
    if [ "$ENGINE" = callgrind ]; then
        assert_says "region 'threaded' starts threads"
    else
        assert_near "$(total threaded)" 2020000 20000
    fi
    profrun -q --harness auto -o out -r threaded ./suite
    assert_near "$(total threaded)" 2020000 20000
}

@test "the suite's own filter chooses tests, and a baseline's others are not missed" {
    run profrun --harness google-benchmark -o out --baseline "$BIN/all.json" --limit Ir:+0% "$BIN/bench" --benchmark_filter=BM_steady
    assert_success
    assert_equal "$(names | xargs)" "BM_steady/10000 BM_steady/100000"
    profrun diff --limit Ir:+0% "$BIN/all.json" out
    run -123 profrun --harness auto "$BIN/bench" --benchmark_filter=nothing
    assert_says "lists no tests with that filter"
}

@test "-r takes a name or a pattern, and a wrong one gets a hint" {
    profrun -q --harness auto -o out -r 'BM_steady/*' -r BM_grows "$BIN/bench"
    assert_equal "$(names | xargs)" "BM_steady/10000 BM_steady/100000 BM_grows"
    refused "did you mean 'BM_grows'?" --harness auto -r BM_gorws "$BIN/bench"
}

@test "shards share the tests, and merge into the whole run" {
    for i in 3 1 2; do profrun -q --harness auto -o "shard-$i" --shard "$i/3" -r BM_grows -r Prepared/fixture "$BIN/bench"; done
    run profrun merge -o out --baseline "$BIN/all.json" --limit Ir:+0% shard-3 shard-1 shard-2
    assert_line "passed: 2 limits held"
    refute_output --partial ranks
    assert_equal "$(record '[.harness, .fingerprint.libc] | tojson')" "$(record '[.harness, .fingerprint.libc] | tojson' "$BIN/all")"
    run -125 profrun merge -o out shard-1 shard-3
    assert_says "shard 2 is missing"
}

@test "a region that is named like a test gives it limits" {
    profile "harness: auto" "regions: {BM_grows: {limits: {Ir: 100}}}" "limits: {Ir: 1M}" "reproducible: yes"
    measure -r BM_grows -r BM_steady/10000 "$BIN/bench"
    assert_failure 122
    assert_line "failed: 1 limit exceeded, in 'BM_grows'"
}

@test "every report works on a suite's run" {
    for format in text json csv markdown; do profrun report -q --format $format "$BIN/all" | grep -q BM_grows; done
    for format in html speedscope bencher github; do profrun export -q --format $format "$BIN/all" 2>/dev/null | grep -c BM_grows >/dev/null; done
    profrun annotate -q -r BM_grows "$BIN/all" | grep -q "20,00.*grows"
    assert_equal "$(file_total "$BIN/all/callgrind.out.BM_grows")" "$(total BM_grows "$BIN/all")"
}

@test "--dry-run prints a command for each test, and runs none" {
    run --separate-stderr profrun -qn --harness auto -r 'BM_steady/*' "$BIN/bench"
    assert_equal "${#lines[@]}" 2
    assert_line --index 1 --partial 'BM_steady/100000'
    [ ! -e profrun.out ]
}

@test "a program that is not that suite, or none, is refused" {
    refused "has no tests of googletest" --harness googletest "$BIN/bench"
    refused "did you mean 'doctest'?" --harness doktest "$BIN/bench"
    build gate gate.c
    refused "for another, use \`each\`" --harness auto "$BIN/gate"
    strip "$BIN/gate"
    refused "it is stripped" --harness auto "$BIN/gate"
}

home_made() {
    with_spin app.cpp <<END
__attribute__((noipa)) void bench_small() { spin(1000); }
__attribute__((noipa)) void bench_sized(int) { spin(2000); }
__attribute__((noipa)) void bench_sized(long) { spin($1); }
static inline void bench_inlined() { spin(4000); }
int main() { bench_small(); bench_sized(1); bench_sized(1L); bench_inlined(); }
END
    g++ -O2 -g app.cpp -o app
}

@test "each makes a region of every matching function, with the limits of its group" {
    home_made 3000
    profile "regions: {all: {each: 'bench_*', limits: {Ir: +1%}}}" "reproducible: yes"
    measure --save-baseline b.json ./app
    assert_equal "$(names | xargs)" "bench_inlined bench_sized(int) bench_sized(long) bench_small"
    for name in "bench_sized(int)" "bench_sized(long)"; do assert_region "$name" 1 "$(raw_total "$name" ./app)"; done
    assert_near "$(total bench_inlined)" $((2 * $(total "bench_sized(int)"))) 20
    assert_equal "$(profrun report -r all --format json out | jq '.regions | length')" 4
    home_made 3060
    measure --baseline b.json ./app
    assert_line "failed: 1 limit exceeded, in 'bench_sized(long)'"
    measure --baseline b.json -r bench_small ./app
    assert_success
    profile "regions: {all: {each: 'bnech_*'}}"
    refused "no function of ./app matches 'bnech_*'" -p p.yaml ./app
}

@test "under each, a function that never runs voids no baseline, but one that has stopped running passes no limit" {
    with_spin app.c <<'END'
__attribute__((noipa)) void bench_used(void) { spin(1000); }
__attribute__((noipa)) void bench_rare(void) { spin(2000); }
__attribute__((noipa)) void bench_unused(void) { spin(3000); }
int main(int count, char **words) { if (count > 1) bench_used(); if (count > 2) bench_rare(); }
END
    gcc -O2 -g app.c -o app
    profile "regions: {all: {each: 'bench_*', limits: {Ir: +1%}}}" "reproducible: yes"
    measure --save-baseline b.json ./app used rare
    assert_success
    measure --baseline b.json ./app used rare
    assert_success
    measure --baseline b.json ./app used
    assert_failure 122
    assert_says "region 'bench_rare' measured nothing this time"
    measure ./app
    assert_failure 123
}
