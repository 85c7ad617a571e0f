#!/usr/bin/env bats
# One judge for every verb: what it makes of lost work, of another method, and of several programs.
load ../helpers

setup_file() { build jobs jobs.c; }

@test "run, diff and merge give one verdict on random work, from runs and from baselines" {
    run -0 python3 -B "$ROOT/tests/random/verdicts.py" "$BIN/jobs" 1 "${SEEDS:-24}"
    assert_output --regexp '^[1-9][0-9]* must pass and [1-9][0-9]* must fail$'
}

@test "the limits of an each hold a baseline as they hold its run" {
    profile 'regions: {w: {each: [work_a, "*_b"], limits: {Ir: +2%}}}'
    profrun -q -p p.yaml --save-baseline old.json "$BIN/jobs" a1 b1
    profrun -q -p p.yaml -o new --save-baseline new.json "$BIN/jobs" a5 b1
    jq 'del(.regions[].group)' new.json >ungrouped.json
    for new in new new.json ungrouped.json; do
        run -122 profrun diff -p p.yaml old.json $new
        assert_line "failed: 1 limit exceeded, in 'work_a'"
    done
}

# bats test_tags=both
@test "a limit that comes after the run knows memcpy by its implementation" {
    profile "regions: [work_c, work_a]" "limits: {calls(memcpy): 5}"
    profrun -q -f work_c -f work_a -o plain --save-baseline plain.json "$BIN/jobs" a1 c1x7
    for side in plain plain.json; do
        run -122 profrun diff -p p.yaml $side $side
        assert_says "calls(memcpy) is 7; the limit is 5"
    done
}

@test "a run of one region is not missing the others, whichever verb looks" {
    profile "regions: [work_a, work_b]" "limits: {Ir: +2%}"
    profrun -q -p p.yaml --save-baseline two.json "$BIN/jobs" a1 b1
    profrun -q -p p.yaml -r work_a -o one --baseline two.json "$BIN/jobs" a1 b1
    run -0 profrun diff -p p.yaml two.json one
    assert_line "passed: 1 limit held"
    profrun merge -q -p p.yaml --baseline two.json -o merged one
}

# bats test_tags=callgrind
@test "a region whose threads' work is missing passes no limit, and says so once" {
    profile "regions: [work_t, work_a]" "limits: {Ir: 1M}" "reproducible: yes"
    run -122 profrun -p p.yaml -o out "$BIN/jobs" t900 a1
    assert_line --regexp "^limits cannot be checked: region 'work_t' starts threads.*threads: all.*threads: own"
    assert_equal "$(grep -c "starts threads" <<<"$output")" 1
    assert_equal "$(record '.regions | map_values([.caveats[]?.kind]) | tojson')" '{"work_t":["lost-threads"],"work_a":[]}'
    profrun accept -q lossy.json out
    run -122 profrun diff -p p.yaml lossy.json lossy.json
    assert_says "region 'work_t' may lack work that other threads did for it"
}

# bats test_tags=callgrind
@test "either choice of threads ends that, and so does a limit only on another region" {
    profile "regions: {work_t: {functions: work_t, threads: own}}" "limits: {Ir: 1M}" "reproducible: yes"
    profrun -q -p p.yaml -o out "$BIN/jobs" t900
    assert_no_warning
    sed -i s/own/all/ p.yaml
    run -122 profrun -p p.yaml "$BIN/jobs" t900
    assert_line "failed: 1 limit exceeded, in 'work_t'"
    profile "regions: {work_t: work_t, work_a: {functions: work_a, limits: {Ir: 1M}}}"
    run -0 profrun -p p.yaml "$BIN/jobs" t900 a1
    assert_says "warning: region 'work_t' starts threads"
}

# bats test_tags=callgrind
@test "an OpenMP section that has only one thread loses nothing" {
    with_spin team.c <<<'__attribute__((noinline)) void solve(void) {
        _Pragma("omp parallel") spin(1000);
    }
    int main(void) { solve(); return 0; }'
    gcc -O2 -g -fopenmp team.c -o team
    OMP_NUM_THREADS=1 run -0 profrun -f solve --limit Ir:100M ./team
    OMP_NUM_THREADS=2 run -122 profrun -f solve --limit Ir:100M ./team
}

# bats test_tags=both
@test "nor does a region pass that lacks a program that it started, or whose child is killed" {
    with_spin lossy.c <<<'#include <signal.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    __attribute__((noinline)) int starts(void) { return system("true"); }
    __attribute__((noinline)) void forks(void) {
        int ends[2];
        char byte;
        pid_t child = pipe(ends) ? -1 : fork();
        if (child == 0 && write(ends[1], "x", 1) == 1) pause();
        if (read(ends[0], &byte, 1) == 1) kill(child, SIGKILL);
        wait(NULL);
    }
    int main(int count, char **words) { if (count > 1) forks(); else starts(); return 0; }'
    gcc -O1 -g lossy.c -o lossy
    run -122 profrun --engine callgrind -f starts --limit Ir:100M ./lossy
    assert_says "limits cannot be checked: region 'starts' starts another program"
    profile "children: no"
    run -0 profrun -p p.yaml -f starts --limit Ir:100M ./lossy
    run -122 profrun -f forks --limit Ir:100M ./lossy kill
    assert_line --regexp "^limits cannot be checked: process [0-9]+ was killed by SIGKILL"
}

@test "what is only possible lets a limit hold" {
    gcc -O2 -pthread "$PROGRAMS/jobs.c" -o bare
    run -0 profrun -f work_a --limit Ir:1M ./bare a1
    assert_line "passed: 1 limit held"
}

@test "another choice of threads passes no relative limit, up or down, until it is accepted" {
    for threads in own all; do
        echo "{regions: {work_t: {functions: work_t, threads: $threads}}, limits: {Ir: +900%}, reproducible: yes}" >p.yaml
        profrun -q -p p.yaml -o $threads --save-baseline $threads.json "$BIN/jobs" t1
    done
    run -122 profrun diff -p p.yaml all.json own
    assert_says 'its threads: "all" before, "own" now); if that is meant: profrun accept all.json own'
    run -122 profrun diff -p p.yaml own.json all
    refute_output --partial "limit exceeded"
    profrun accept -q own.json all
    run -0 profrun diff -p p.yaml own.json all
}

@test "a method that moves nothing is no obstacle" {
    profile "regions: {work_a: {functions: work_a, threads: all}}" "reproducible: yes"
    profrun -q -f work_a --save-baseline b.json "$BIN/jobs" a2
    run -0 profrun -p p.yaml --baseline b.json --limit Ir:+0% "$BIN/jobs" a2
    profile "regions: [work_a]" "reproducible: yes"
    run -0 profrun -p p.yaml --baseline b.json --limit Ir:+0% "$BIN/jobs" a1
    run -122 profrun -p p.yaml --baseline b.json --limit Ir:+0% "$BIN/jobs" a3
    assert_line "failed: 1 limit exceeded, in 'work_a'"
}

@test "pins that move a library's cost are one" {
    echo '#include <stdlib.h>
    __attribute__((noinline)) long parse(char *text) { return strtol(text, NULL, 10) + 1; }
    int main(int count, char **words) { return parse(words[0]) > count; }' >lazy.c
    gcc -O1 -g -Wl,-z,lazy lazy.c -o lazy
    profrun -q -f parse --save-baseline b.json ./lazy
    profile "reproducible: yes"
    run -122 profrun -p p.yaml -f parse -o out --baseline b.json --limit Ir:+1% ./lazy
    assert_line --regexp 'pins: "none" before, "environment binding arenas" now\); if that is meant: profrun accept b.json out$'
}

@test "a baseline keeps programs apart" {
    profile "regions: [work_a]" "reproducible: yes" "limits: {Ir: +1%}"
    for name in small-0123456789abcdef big small-fedcba9876543210 third; do cp "$BIN/jobs" $name; done
    profrun -q -p p.yaml --save-baseline b.json ./small-0123456789abcdef a1
    run -0 profrun -p p.yaml --baseline b.json ./third a1
    profrun -q -p p.yaml --save-baseline b.json ./big a4
    assert_equal "$(jq -c '.regions | keys' b.json)" '["work_a (big)","work_a (small)"]'
    run -122 profrun -p p.yaml --baseline b.json ./small-fedcba9876543210 a3
    assert_line "failed: 1 limit exceeded, in 'work_a'"
    run -0 profrun -p p.yaml --baseline b.json ./big a4
    assert_line "passed: 1 limit held"
    run -122 profrun -p p.yaml --baseline b.json ./third a1
    assert_says "has only the programs big, small, and not third"
}

@test "each cause is printed once, with the number of its regions" {
    for i in $(seq 40); do
        echo "__attribute__((noinline)) int test_$i(int x) { try { if (x) throw $i; } catch (int e) { return e; } return 0; }"
    done >t.cpp
    echo "int main(int count, char **) { return !(0 $(seq -f '+ test_%g(count)' 40)); }" >>t.cpp
    g++ -O1 -g t.cpp -o t
    profile 'regions: {t: {each: "test_*"}}' "reproducible: yes" "limits: {Ir: +1%}"
    run -0 profrun -q -p p.yaml -o out ./t
    assert_line --regexp "the limit on Ir was not checked: .*\(in 40 regions: 'test_1', 'test_10', 'test_11' and 37 more\)$"
    ((${#lines[@]} <= 2))
    profile "regions: [work_t]" "cases: {a: [t1], b: [t2], c: [t3]}" "engine: callgrind"
    run -0 profrun -q -p p.yaml "$BIN/jobs"
    assert_output --regexp "^profrun: warning: case 'a': region 'work_t' starts threads.*\(in 3 regions: 'a/work_t', 'b/work_t', 'c/work_t'\)$"
}

@test "a comparison of two baselines lists each program's region" {
    for name in small big; do cp "$BIN/jobs" $name; done
    profrun -q -f work_a --save-baseline old.json ./small a1
    profrun -q -f work_a --save-baseline old.json ./big a4
    cp old.json new.json
    profrun -q -f work_a --save-baseline new.json ./big a8
    run -122 profrun diff --limit Ir:+1% --format json old.json new.json
    assert_equal "$(jq -c '.regions | map_values(.status)' <<<"$output")" '{"work_a (big)":"changed","work_a (small)":"same"}'
    assert_equal "$(jq -c '[.limits[] | select(.result == "exceeded") | .region]' <<<"$output")" '["work_a (big)"]'
}

@test "a Rust test whose file has moved is still the base's test" {
    new_repository
    printf 'suite\nprofrun.out\n' >.gitignore
    echo '#[test] fn sums() { for i in 0..1000u32 { unsafe { std::ptr::read_volatile(&i) }; } }' >before.rs
    profile "harness: auto" "reproducible: yes" "limits: {Ir: +5%}" "build: [sh, -c, 'rustc --test -g -O --crate-name sums *.rs -o suite']"
    commit_all
    git mv before.rs after.rs
    run -0 profrun -p p.yaml --against main ./suite
    assert_line "passed: 1 limit held"
}
