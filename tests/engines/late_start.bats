#!/usr/bin/env bats
# Under `auto`, totals and calls equal those under `yes`. tests/stress repeats these.
load ../helpers
# bats file_tags=both

setup_file() {
    build scenes scenes.c
    build fixed scenes.c -no-pie
    build static scenes.c -static 2>/dev/null
    build libplugin.so plugin.c -shared -fPIC
    build linked scenes.c -Wl,--no-as-needed "$BIN/libplugin.so"
}

figures() { echo "$(record '.regions | map_values([.calls, .totals]) | tojson' "$1") $(record '.exit | tojson' "$1")"; }

# same_as_yes WHERE COMMAND...: WHERE is a pattern for where instrumentation must begin.
same_as_yes() {
    profrun -q -p p.yaml -o yes --instr-atstart yes "${@:2}" <<<abc >/dev/null 2>&1 || true
    [[ $1 == never ]] || (($(record '[.regions[].totals.Ir] | min' yes) > 0))
    for _ in $(seq "${LATE_START_ROUNDS:-1}"); do
        rm -rf out
        measure "${@:2}" <<<abc
        assert_equal "$(figures out)" "$(figures yes)"
        [[ $(record .instrumentation.began) =~ ^($1)$ ]] || fail "it began at $(record .instrumentation.began)"
    done
    is_clean
}

@test "in a PIE, a fixed and a static executable" {
    profile "regions: [region]"
    for program in scenes fixed static; do same_as_yes region "$BIN/$program" plain; done
    assert_region region 3 "$(raw_total region "$BIN/static" plain)"
}

@test "with many regions, within and a window" {
    profile "regions: {a: region, b: second, c: [inner, second], d: {functions: inner, within: second}, e: {from: second, to: region}}"
    same_as_yes "region|the start" "$BIN/scenes" plain
}

@test "in a linked library" {
    profile "regions: [plugin_work]"
    same_as_yes plugin_work "$BIN/linked" loads "$BIN/libplugin.so"
}

@test "in a plug-in that is loaded twice" {
    profile "regions: {p: {functions: plugin_work, object: $BIN/libplugin.so}}"
    same_as_yes plugin_work "$BIN/scenes" loads "$BIN/libplugin.so"
    assert_equal "$(calls p)" 2
}

@test "when the first entry is on another thread" {
    profile "regions: [region]"
    same_as_yes "region|.*a thread" "$BIN/scenes" threads
    assert_equal "$(calls region)" 8
}

@test "when a thread loses its turn between the call and the entry, to another thread or to a signal" {
    build descheduled descheduled.c
    profile "regions: [region]" "valgrind: {args: [--fair-sched=yes]}"
    for rival in thread signal; do
        same_as_yes "region|a signal.*" "$BIN/descheduled" $rival
        assert_equal "$(calls region)" 48
    done
}

@test "with a fork" {
    profile "regions: [region]"
    same_as_yes region "$BIN/scenes" forks_first
    assert_equal "$(calls region)" 4
}

@test "with a spawn" {
    profile "regions: [region]"
    same_as_yes region "$BIN/scenes" spawns
}

@test "with an exec" {
    profile "regions: [region]" "children: yes"
    same_as_yes region "$BIN/scenes" execs plain
}

@test "with a crash after the region" {
    profile "regions: [region]"
    same_as_yes region "$BIN/scenes" crash
}

@test "with a crash just after start-up" {
    profile "regions: [start_up]"
    same_as_yes start_up "$BIN/scenes" crash_first
}

@test "a signal makes it begin early, since its handler may enter the region" {
    profile "regions: [region]"
    same_as_yes "a signal.*" "$BIN/scenes" in_handler
    same_as_yes "a signal.*" "$BIN/scenes" timers
}

# bats test_tags=callgrind
@test "a region that runs only as a signal handler is told why it is empty" {
    run profrun -f call_region "$BIN/scenes" in_handler
    assert_failure 123
    assert_says "running as a signal handler is not a call"
}

@test "with a program that reads its input" {
    profile "regions: [region]"
    same_as_yes region "$BIN/scenes" reads
}

@test "with a program that never reaches the region" {
    profile "regions: [region]"
    same_as_yes never "$BIN/scenes" nothing
    assert_failure 123
}

@test "with skip and count, on one thread and on many" {
    profile "regions: {r: {functions: region, skip: 2, count: 3}}"
    same_as_yes region "$BIN/scenes" loop 100000
    same_as_yes "region|.*a thread" "$BIN/scenes" threads
    assert_region r 3 "$(raw_total region "$BIN/scenes" loop 3)"
}

@test "once every region has its count, instrumentation goes off" {
    profile "regions: {r: {functions: region, count: 1}}"
    start -p p.yaml -o out "$BIN/scenes" waits
    eventually grep -q ready job.out
    eventually sh -c 'profrun ctl status out | grep "instrumentation is off"'
    stop
    assert_equal "$(calls r)" 1
}

@test "the first call has its real caller" {
    for scene in plain indirect; do
        profrun -q -f region -o out "$BIN/scenes" $scene
        profrun -q -f region -o yes --instr-atstart yes "$BIN/scenes" $scene
        assert_equal "$(profrun report --callers region --format csv out | sort)" "$(profrun report --callers region --format csv yes | sort)"
    done
    profrun report --callers region out | grep -q indirect
}

@test "a function as the start skips warm-up calls, and names a region that is open" {
    profile "regions: [region, holder]" "instr-atstart: {function: warmed_up}"
    measure -v "$BIN/scenes" warm_up
    assert_region region 1 "$(raw_total region "$BIN/scenes" loop 1)"
    assert_says "was already open when"
    assert_says "warning: region 'holder'"
    assert_says "instrumentation began at: warmed_up"
    refute_output --partial "region 'region'"
}

# bats test_tags=callgrind
@test "a start that cannot be honoured is an error" {
    profile "regions: [region]" "instr-atstart: {function: region}"
    refused "while a signal handler ran" -p p.yaml "$BIN/scenes" in_handler
}

# bats test_tags=callgrind
@test "without a usable vgdb, auto begins at the start, and the program still runs once" {
    mkdir tools
    printf '#!/bin/sh\nexec %s "$@"\n' "$(profrun -qn true | cut -d' ' -f1)" >tools/valgrind
    printf '#!/bin/sh\nexit 1\n' >tools/vgdb
    chmod +x tools/*
    profile "regions: [region]" "valgrind: {path: tools/valgrind}"
    measure "$BIN/scenes" serves <<<once
    assert_success
    assert_equal "$(grep -c 'served once' <<<"$output") $(calls region)" "1 1"
    assert_equal "$(record .instrumentation.reason)" "no usable vgdb was found"
    refused "no usable vgdb" -p p.yaml --instr-atstart function:region "$BIN/scenes" plain
}

@test "SIGKILL leaves nothing hanging, even while late start waits" {
    start -f second "$BIN/scenes" waits
    eventually grep -q ready job.out
    kill -KILL "$JOB"
    eventually is_clean
}

@test "a child takes its call's number from its own parent, though another process forked at the same count of blocks" {
    with_spin app.c <<'EOF'
#include <sys/wait.h>
#include <unistd.h>
KEEP void job(void) { if (fork()) wait(0); else { spin(100000); _exit(0); } spin(1); }
int main(void) { for (int i = 0; i < 3; i++) { if (!fork()) { job(); _exit(0); } wait(0); } }
EOF
    gcc -O2 -Wl,-z,now app.c -o app
    profile "regions: {job: {functions: job, count: 1}}"
    profrun -q -p p.yaml --instr-atstart yes -o on ./app
    measure ./app
    assert_near "$(total job)" "$(total job on)" 50
    (($(total job) > 100000))
}
