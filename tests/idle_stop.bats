#!/usr/bin/env bats
# Instrumentation goes off between a region's calls, and nothing but the time shows it.
load helpers

setup_file() { build idling idling.c; }

switches() { record .instrumentation.switches; }
one_call() { raw_total region "$BIN/idling"; }
is_resting() { profrun ctl status out | grep -q "rests until"; }

# Starts a run that reads twice, and waits until it rests at the first.
start_resting() {
    profile "regions: [region]" "stdin: input"
    mkfifo input
    exec 8<>input
    start -p p.yaml -o out "$BIN/idling" read read
    eventually grep -q "reading 1" job.out
    is_resting
}

@test "it goes off in each long pause, on any thread, and the counts stay the same" {
    profile "regions: [region]"
    measure -v "$BIN/idling" work thread
    assert_region region 3 $((3 * $(one_call)))
    (($(switches) >= 5))
    assert_says "switches of instrumentation: $(switches)"
    profile "regions: {all: region, some: {functions: region, skip: 1, count: 2}, other: last}"
    measure "$BIN/idling" work work work
    assert_region all 4 $((4 * $(one_call)))
    assert_region some 2 $((2 * $(one_call)))
    (($(switches) >= 7))
}

@test "it stays on in an open window" {
    profile "regions: {w: {from: region, to: last}}"
    PROFRUN_IDLE_STOP=eager measure "$BIN/idling" spin
    profrun -q -p p.yaml -o yes --instr-atstart yes "$BIN/idling" spin 2>/dev/null
    assert_region w 1 "$(total w yes)"
}

@test "it stays on under any other instr-atstart" {
    profile "regions: [region]"
    PROFRUN_IDLE_STOP=eager measure --instr-atstart yes "$BIN/idling" work
    assert_equal "$(switches)" 0
    PROFRUN_IDLE_STOP=eager measure --instr-atstart function:region "$BIN/idling" work
    assert_equal "$(switches)" 1
}

@test "it never wakes a blocked process, not even when every region has its count" {
    for regions in "[region]" "{region: {functions: region, count: 1}}"; do
        profile "regions: $regions"
        PROFRUN_IDLE_STOP=eager measure "$BIN/idling" block work block
        assert_says "0 interruptions"
        (($(switches) >= 2))
    done
}

@test "a process that rests can be dumped and zeroed" {
    start_resting
    run profrun ctl dump first out
    assert_equal "$(file_total "$output")" "$(one_call)"
    echo >&8
    eventually grep -q "reading 2" job.out
    profrun ctl zero out
    echo >&8
    finish
    assert_region region 2 $((2 * $(one_call)))
}

@test "a process that rests can be stopped, and started again" {
    start_resting
    profrun ctl stop out
    profrun ctl status out | grep -q "instrumentation is off"
    echo >&8
    eventually grep -q "reading 2" job.out
    profrun ctl start out
    echo >&8
    finish
    assert_region region 2 $((2 * $(one_call)))
}

@test "SIGKILL loses nothing while it rests, and no warning says that it did" {
    start_resting
    kill -KILL "$(profrun ctl status out | sed 's/process \([0-9]*\):.*/\1/')"
    finish
    assert_region region 1 "$(one_call)"
    refute_output --partial "are lost"
}

@test "a process that ends just as it is asked to stop is no fault" {
    # This relay ends as a newer vgdb does then: it refuses ahead of the answers that are still due, and hangs up.
    mkdir tools
    printf '#!/bin/sh\nexec %s "$@"\n' "$(profrun -qn true | cut -d' ' -f1)" >tools/valgrind
    cat >tools/vgdb <<END
#!/usr/bin/python3
import os, select, subprocess, sys
relay = subprocess.Popen(["$(command -v vgdb)", *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
held = False
while True:
    source = select.select([0, relay.stdout.fileno()], [], [])[0][0]
    data = os.read(source, 65536)
    if not data or (held and b"\$W" in data):
        os.write(1, b"\$E01#a6")
        sys.exit()
    if source == 0:
        held = held or (b"\$z0" in data and b"\$Z0" not in data and data.endswith(b"\$c#63"))
        relay.stdin.write(data)
    elif not held:
        os.write(1, data)
END
    chmod +x tools/*
    profile "regions: [region]" "valgrind: {path: tools/valgrind}" "instr-atstart: {function: region}"
    measure "$BIN/idling"
    assert_success
    assert_region region 1 "$(one_call)"
}
