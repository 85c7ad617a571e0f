#!/usr/bin/env bats
# No run that is interrupted, filtered or foreign replaces or shrinks a good baseline or run.
load ../helpers

setup_file() {
    build jobs jobs.c
    cd "$BIN" || return
    printf '%s\n' '#include <gtest/gtest.h>' 'volatile long sink;' \
        'TEST(A, one) { sink = 1; } TEST(A, two) { sink = 2; } TEST(A, three) { sink = 3; }' >suite.cpp
    g++ -g suite.cpp -o suite -lgtest -lgtest_main -pthread
    with_spin polite.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static volatile sig_atomic_t stops;
static void quit(int number) { stops = number; }
__attribute__((noinline)) void work(void) { spin(1000); }
int main(void)
{
    signal(SIGTERM, quit);
    for (int i = 0; i < 20 && !stops; i++) {
        work();
        if (i == 2 && getenv("WAITS"))
            for (puts("waiting"), fflush(stdout); !stops;)
                usleep(10000);
    }
    return 0;
}
END
    gcc -O1 -g polite.c -o polite
}

regions_of() { jq -r '.regions | keys | join(" ")' "$1"; }

# interrupt ARG...: SIGTERM, which the program takes for a clean end.
interrupt() {
    WAITS=1 start "$@" "$BIN/polite"
    eventually grep -q waiting job.out
    stop
}

# bats test_tags=both
@test "an interrupted run saves no baseline and passes no limit, though the program exits with 0" {
    profrun -q -f work --save-baseline b.json "$BIN/polite"
    cp b.json before
    interrupt -f work --save-baseline b.json
    assert_failure 125
    assert_says "the run was interrupted, so the baseline b.json was left as it was"
    refused "the run was interrupted" accept b.json
    cmp before b.json
    interrupt -f work --baseline b.json --limit Ir:+1%
    assert_failure 122
    interrupt -f work
    assert_success
}

# bats test_tags=both
@test "a run that had finished counting is whole when it is interrupted" {
    profile "regions: {work: {functions: work, count: 2}}"
    interrupt -p p.yaml --save-baseline b.json
    assert_success
    assert_equal "$(jq .regions.work.calls b.json)" 2
    # Here it is the signal that ends the call.
    profile "regions: {main: {functions: main, count: 1}}"
    interrupt -p p.yaml --save-baseline b.json
    assert_failure 125
    WAITS=1 start -f work -o out --limit calls:3 --instr-atstart yes "$BIN/polite"
    eventually grep -q waiting job.out
    profrun ctl -q stop out
    stop
    assert_success
}

@test "an interrupted run goes beside a whole one, until the next replaces both" {
    profile "regions: [work]" "cases: {a: [], b: []}"
    for arguments in "-f work" "-p p.yaml"; do
        read -ra words <<<"$arguments"
        profrun -q "${words[@]}" -o out "$BIN/polite"
        cp -r out before
        interrupt "${words[@]}" -o out
        assert_failure
        assert_says "the earlier run in out was left as it was; this one is in out/cut-short"
        diff -r -x cut-short before out
        assert_equal "$(profrun report --format json out/cut-short | jq '[.regions[].calls] | add')" 3
        refused "the last one there was cut short" merge -o merged out
        profrun -q "${words[@]}" -o out "$BIN/polite"
        assert_equal "$(ls -A out)" "$(ls -A before)"
        rm -r out before
    done
}

@test "ctl finds a case that runs beside an earlier run" {
    profile "regions: [work]" "cases: {a: []}"
    profrun -q -p p.yaml -o out "$BIN/polite"
    WAITS=1 start -p p.yaml -o out "$BIN/polite"
    eventually grep -q waiting job.out
    profrun ctl status out
    profrun ctl status out/a
    stop
}

@test "output.keep removes no whole run for an interrupted one" {
    profile "regions: [work]" "output: {keep: 1}"
    profrun -q -p p.yaml "$BIN/polite"
    interrupt -p p.yaml
    interrupt -p p.yaml
    assert_equal "$(jq -s -c 'map(.regions.work.calls)' profrun.out/p/2*/run.json)" "[20,3]"
}

@test "a suite under a valgrind that cannot start leaves the earlier run whole" {
    profrun -q --harness auto --one-process -o out "$BIN/suite"
    cp -r out before
    TMPDIR=$PWD/missing run -125 profrun -q --harness auto --one-process -o out "$BIN/suite"
    diff -r -x cut-short before out
}

@test "a filter in the environment, or -f, leaves a baseline's other tests" {
    profile "harness: auto" "one-process: yes"
    profrun -q -p p.yaml --save-baseline b.json "$BIN/suite"
    GTEST_FILTER=A.one profrun -q -p p.yaml -o out --save-baseline b.json "$BIN/suite"
    assert_equal "$(regions_of out/run.json), $(regions_of b.json)" "A.one, A.one A.three A.two"
    profrun -q -p p.yaml -f main --save-baseline b.json "$BIN/suite"
    assert_equal "$(regions_of b.json)" "A.one A.three A.two main"
}

@test "accept takes the latest run of the baseline's own profile, and refuses a foreign one" {
    profile "regions: [work_a, work_b]"
    profrun -q -p p.yaml --save-baseline b.json "$BIN/jobs" a1 b1
    profrun -q -p p.yaml "$BIN/jobs" a1x2 b1
    profrun -q -p heap -f work_b "$BIN/jobs" b1
    profrun -q -f work_b "$BIN/jobs" b1
    profrun accept -q b.json
    assert_equal "$(jq -c '[.regions[] | .calls, .events]' b.json)" '[2,"Ir",1,"Ir"]'
    cp b.json before
    refused "counts bytes, and the baseline b.json counts Ir" accept b.json profrun.out/heap
    refused "lacks the region 'work_a'" accept b.json profrun.out/all
    cmp before b.json
}

@test "a baseline that is a link stays one, and keeps its mode" {
    mkdir shared
    profrun -q -f work_a --save-baseline shared/b.json "$BIN/jobs" a1
    ln -s shared/b.json b.json
    chmod 600 shared/b.json
    profrun -q -f work_a -f work_b --save-baseline b.json "$BIN/jobs" a1 b1
    [ -L b.json ]
    assert_equal "$(regions_of shared/b.json) $(stat -c %a shared/b.json)" "work_a work_b 600"
}

@test "saves at the same time lose nothing" {
    profile "regions: [work_a]" "cases: {a: [a1], b: [a2], c: [a3], d: [a4]}"
    for name in a b c d; do profrun -q -p p.yaml --case $name -o $name "$BIN/jobs"; done
    for _ in $(seq 100); do
        rm -f b.json
        printf '%s\n' a b c d | xargs -P 4 -n 1 profrun accept -q b.json
        assert_equal "$(grep -c '"totals"' b.json)" 4
    done
}

@test "a region that a save leaves keeps its own fingerprint" {
    cp "$BIN/jobs" .
    profrun -q -f work_a -f work_b --save-baseline b.json ./jobs a1 b1
    gcc -O0 -g -pthread "$PROGRAMS/jobs.c" -o jobs
    profrun -q -f work_a -f work_b -r work_a --save-baseline b.json ./jobs a1 b1
    run -0 profrun -f work_a -f work_b --baseline b.json ./jobs a1 b1
    assert_line --regexp "^note: the compiler's flags differ.*-O2.* before, .*-O0.* now \(in region 'work_b'\)$"
}

@test "merge with its folder forgotten replaces no shard" {
    profile "regions: [work_a]" "cases: {a: [a1], b: [a2], c: [a3]}"
    for i in 1 2 3; do profrun -q -p p.yaml --shard $i/3 -o shard-$i "$BIN/jobs"; done
    cp -r shard-1 before
    refused "shard-1 holds a run that was measured" merge -o shard-*
    diff -r before shard-1
    for _ in first again; do profrun merge -q -o all shard-*; done
}

@test "merge says when its shards were built differently" {
    profile "regions: [work_a]" "cases: {a: [a1], b: [a1]}"
    for i in 1 2; do
        gcc -O$i -g -pthread "$PROGRAMS/jobs.c" -o jobs
        profrun -q -p p.yaml --shard $i/2 -o shard-$i ./jobs
    done
    run -0 profrun merge -q -o all shard-*
    assert_output --regexp "^profrun: warning: the compiler's flags differ.*-O1.* before, .*-O2.* now$"
}
