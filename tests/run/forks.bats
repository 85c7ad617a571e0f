#!/usr/bin/env bats
# A suite's program starts once, and forks for each test. Each count is that of the test that ran.
load ../helpers
load ../projects

setup_file() { build forks suites/forks.cpp -lgtest; }

starts() { grep -c "under valgrind" starts; }

@test "the program starts once, and each test has the count that a fresh process gives it" {
    auto "$BIN/forks"
    assert_success
    assert_equal "$(starts) $(names)" "1 Sizes.small, Sizes.large, Sizes.first_to_allocate, Sizes.second_to_allocate, Other.knows_itself, Other.waits"
    assert_equal "$(total Sizes.first_to_allocate)" "$(total Sizes.second_to_allocate)"
    assert_region Sizes.small 1 "$(raw_total 'Sizes_small_Test::TestBody()' "$BIN/forks")"
    forked=$(totals)
    rm starts
    auto --repeat 2 "$BIN/forks"
    assert_equal "$(totals)" "$forked"
    assert_equal "$(starts)" 14
    auto -j 3 "$BIN/forks"
    assert_equal "$(totals)" "$forked"
}

@test "a program with a thread, a child, a shared mapping or an open file starts for each test" {
    for hold in thread child mapping file; do
        rm -f starts
        HOLD=$hold auto "$BIN/forks" --gtest_filter='Sizes.*l*e'
        assert_success
        assert_equal "$hold: $(starts)" "$hold: 3"
    done
}

@test "a test that fails only in a fork passes, since a process of its own decides" {
    HOLD=folder auto "$BIN/forks" --gtest_filter='Sizes.*'
    assert_success
    spins Sizes.large 100000
}

# bats test_tags=long
@test "a test that prints more than profrun reads fails no test" {
    LOUD=1 auto "$BIN/forks" --gtest_filter=Sizes.small:Sizes.large
    assert_success
    spins Sizes.small 10000
    spins Sizes.large 100000
}

@test "a test that needs an earlier one is measured in a run of the whole suite" {
    NEEDS_SMALL=1 auto "$BIN/forks" --gtest_filter='Sizes.*'
    assert_success
    assert_no_warning
    spins Sizes.large 100000
    NEEDS_SMALL=1 auto "$BIN/forks" --gtest_filter='Sizes.*-*small'
    assert_failure 134
    assert_equal "$(failed_tests)" Sizes.large
}

@test "a program that takes its arguments from /proc gets its filter there" {
    FROM_PROC=1 auto "$BIN/forks" --gtest_filter='Sizes.*l*e'
    assert_success
    spins Sizes.large 100000
}

# bats test_tags=long
@test "the time-out holds for each test, and ends only the one that hangs" {
    WAIT=600 auto --timeout 3 "$BIN/forks" --gtest_filter='Other.waits:Sizes.small'
    assert_failure 124
    assert_equal "$(failed_tests)" Other.waits
    spins Sizes.small 10000
}

@test "a signal ends the fork and its parent, and what was measured is kept" {
    WAIT=600 start --harness auto -o out "$BIN/forks"
    eventually test -e waiting
    stop
    assert_failure 143
    spins Sizes.large 100000
    eventually is_clean
}

@test "at a terminal there is one line of progress, and elsewhere none for each test" {
    auto "$BIN/forks"
    refute_output --partial "done"
    tmux -S tmux new-session -d -x 100 -y 20 "WAIT=600 profrun --harness auto $BIN/forks"
    eventually screen_has "6 of 7 tests done, 1 running"
    assert_equal "$(screen | grep -c .)" 1
}

# bats test_tags=both
@test "no shuffling gives a test the count of another" {
    echo --gtest_shuffle >flags
    GTEST_SHUFFLE=1 GTEST_RANDOM_SEED=3 auto --one-process "$BIN/forks" --gtest_filter='Sizes.*' --gtest_flagfile=flags
    spins Sizes.small 10000
    spins Sizes.large 100000
    SHUFFLE_IN_MAIN=1 auto --one-process "$BIN/forks" --gtest_filter='Sizes.*'
    assert_equal "$(starts)" 2
    grep -m1 "RUN " out/suite.log | grep -qv Sizes.small
    spins Sizes.small 10000
    spins Sizes.large 100000
    SILENT=1 auto --one-process "$BIN/forks" --gtest_filter='Sizes.*'
    assert_says "does not report which of its tests ran"
    spins Sizes.large 100000
}

@test "googletest's shards drop no test, and a disabled one runs however that is asked for" {
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 auto "$BIN/forks" --gtest_filter='*small' --gtest_also_run_disabled_tests=1
    assert_equal "$(names)" "Sizes.small, Sizes.DISABLED_small"
    GTEST_ALSO_RUN_DISABLED_TESTS=1 auto "$BIN/forks" --gtest_filter='*small'
    spins Sizes.DISABLED_small 20000
}

@test "-f measures a function in each test of a suite" {
    auto -f malloc "$BIN/forks" --gtest_filter='Sizes.*'
    assert_equal "$(names)" "Sizes.first_to_allocate/malloc, Sizes.second_to_allocate/malloc"
    assert_equal "$(calls Sizes.first_to_allocate/malloc)" 100
}
