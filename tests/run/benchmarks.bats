#!/usr/bin/env bats
# A benchmark's figure is what it times itself, in its steady iteration.
load ../helpers
load ../suites
load ../projects

setup_file() { build steady suites/steady.cpp -lbenchmark; }

figures_hold() {
    auto "$1"
    assert_success
    for name in Static Local Paused Batch Unclocked/manual_time; do spins $name 10000 200; done
    for name in Static/iterations:2 Static/threads:2; do
        spins $name 20000 200
        assert_equal "$(calls $name)" 2
    done
    for name in Named/threads:4 Named/iterations:1000; do
        spins $name 1000000 20000
        assert_equal "$(calls $name)" 1
    done
    assert_near "$(total Manual/1/manual_time)" 40200 200
    assert_near "$(total Manual/3/manual_time)" 120600 600
    assert_equal "$(record '.warnings | length')" 1
    assert_says "'Unclocked/manual_time': it does not read a clock in pairs"
}

@test "what is built in the first iteration, or kept off the benchmark's own clock, does not count" { figures_hold "$BIN/steady"; }

@test "the same with a newer Google Benchmark" {
    newer_project steady.cpp -lbenchmark -pthread
    : >flags
    make -s
    figures_hold ./suite
    sed -i 's/^    long table = 0;/&\n    state.SkipWithMessage("not here");/' steady.cpp
    make -s -B
    auto -r Local -r Static ./suite
    assert_success
    assert_equal "$(record .regions.Local.empty)" "the suite skipped it"
}

@test "warm-up says which iteration counts, and a baseline with another passes no limit" {
    for warm_up in 0 1 3; do
        profile "harness: auto" "warm-up: $warm_up"
        measure -r Counted --save-baseline $warm_up.json "$BIN/steady"
        spins Counted $((10000 * (warm_up + 1))) 100
    done
    run -122 profrun diff --limit Ir:+1% 3.json 1.json
    assert_says 'its iterations of warm-up: "3" before, "1" now'
}

@test "the heap's events are those of the steady iteration too" {
    cat >b.cpp <<'END'
#include <benchmark/benchmark.h>
#include <cstdlib>
static void Keeps(benchmark::State &state) {
    void *table = nullptr;
    for (auto _ : state) {
        if (!table) table = malloc(100000);
        void *kept = malloc(100), *freed = malloc(2000);
        benchmark::DoNotOptimize(table), benchmark::DoNotOptimize(kept), benchmark::DoNotOptimize(freed);
        free(freed);
    }
}
BENCHMARK(Keeps)->Arg(1)->Arg(2);
BENCHMARK_MAIN();
END
    g++ -O2 -g b.cpp -lbenchmark -o b
    profile "harness: auto" "events: [heap]"
    measure ./b
    assert_equal "$(record '[.regions[].totals | [.bytes, .blocks, .peak, .unfreed]] | unique | tojson')" "[[2100,2,2100,100]]"
}

@test "callgrind warms up by a run of the whole benchmark" {
    auto --engine callgrind -r 'Static*' "$BIN/steady"
    spins Static 10000 200
    spins Static/threads:2 20000 200
}

# bats test_tags=long
@test "criterion: a lazy table, iter_custom, another measurement and long names, optimised or not" {
    libraries=$(build_criterion)
    long=$(printf 'long%.0s' {1..25})...
    for flags in "-C opt-level=3" "-C opt-level=1"; do
        # shellcheck disable=SC2086 # two words
        rustc --edition 2021 $flags -g "$PROGRAMS/suites/steady.rs" -L "$libraries" --extern criterion -o suite
        auto ./suite
        assert_success
        assert_equal "$(record '.warnings[]' | grep -v "'one batch': it cannot be warmed up")" ""
        # What a turn costs depends on whose copy of Rust's ranges is linked.
        turn=$(($(total "$long #2") - $(total "$long")))
        ((turn >= 20000 && turn < 1000000))
        for figure in "1 lazy" "2 custom" "3 $long" "5 own" "6 one batch"; do assert_near "$(total "${figure#* }")" $((${figure%% *} * turn)) 600; done
    done
}

@test "random benchmarks have the steady iteration that plain callgrind shows" {
    run python3 -B "$ROOT/tests/random/laps.py" 19 "${LAP_SEEDS:-2}"
    assert_success
    assert_output --regexp "^[1-9][0-9]+ benchmarks, 0 wrong"
}
