#!/usr/bin/env bats
# Kills, full disks, crowds and planted links.
load ../helpers
# bats file_tags=both

setup_file() { build scenes scenes.c; }

all_finished_runs_are_whole() {
    for file in profrun.out/p/2*/run.json; do
        assert_equal "$(profrun report --format json "$(dirname "$file")" | jq .regions.region.calls)" 4
    done
}

@test "killed at random moments, it damages nothing and leaves nothing running" {
    profile "regions: [region]" "command: [$BIN/scenes, forks_first]"
    began=$(date +%s%N)
    profrun -q -p p.yaml --save-baseline b.json
    milliseconds=$((($(date +%s%N) - began) / 1000000))
    profrun -q -p p.yaml -o fixed
    baseline=$(<b.json)
    RANDOM=1
    for i in $(seq "${KILLS:-20}"); do
        start -q -p p.yaml --save-baseline b.json "$( ((i % 2)) && echo --quiet || echo --output=fixed)"
        sleep "$((RANDOM % (milliseconds * 6 / 5)))e-3"
        kill -KILL "$JOB" 2>/dev/null || true
        finish 2>/dev/null
        eventually is_clean
        assert_equal "$(<b.json)" "$baseline"
        [ ! -e fixed/run.json ] || profrun report fixed >/dev/null
    done
    all_finished_runs_are_whole
    profrun -q -p p.yaml -o fixed
}

@test "the files of a valgrind that was killed as it started are removed, and no others" {
    start -f region "$BIN/scenes" waits
    eventually grep -q ready job.out
    dead=$(sh -c 'echo $$')
    touch "$TMPDIR/valgrind_proc_${dead}_auxv_1" "$TMPDIR/valgrind_proc_$$_auxv_1"
    touch -d yesterday "$TMPDIR/valgrind_proc_${dead}_cmdline_1"
    kill -KILL "$JOB"
    finish 2>/dev/null
    eventually test ! -e "$TMPDIR/valgrind_proc_${dead}_auxv_1"
    rm "$TMPDIR/valgrind_proc_$$_auxv_1" "$TMPDIR/valgrind_proc_${dead}_cmdline_1"
    eventually is_clean
}

@test "a cut file is an error, and no run looks finished" {
    run bash -c 'ulimit -f 4; exec profrun -o out "$@"' - ${ENGINE:+--engine "$ENGINE"} "$BIN/scenes" plain
    assert_failure
    [ ! -e out/run.json ]
    is_clean
}

@test "a full disk is explained, and spares the earlier run and the baseline" {
    mkdir small
    mount -t tmpfs -o size=400k none small 2>/dev/null || skip "no file system can be mounted"
    # shellcheck disable=SC2034 # for teardown
    MOUNTED=$PWD/small
    profrun -q -o small/out --save-baseline small/b.json "$BIN/scenes" plain
    before=$(cat small/b.json small/out/* | cksum)
    for room in 0 8 24; do
        head -c 1M /dev/zero >small/filler 2>/dev/null || truncate -s "-${room}K" small/filler
        refused "full" -o small/out "$BIN/scenes" plain
        refused "full" -o elsewhere --save-baseline small/b.json "$BIN/scenes" plain
        TMPDIR=$PWD/small run profrun -o temporary "$BIN/scenes" plain
        assert_failure 125
        assert_output --regexp "full|No space"
        [ ! -e temporary/run.json ]
        assert_equal "$(cat small/b.json small/out/* | cksum)" "$before"
    done
}

@test "twenty runs at once in one folder all arrive whole" {
    profile "regions: [region]" "command: [$BIN/scenes, forks_first]"
    seq 20 | xargs -P 20 -I{} profrun -q -p p.yaml
    assert_equal "$(find profrun.out -name run.json | wc -l)" 20
    all_finished_runs_are_whole
    [ -f profrun.out/p/latest/run.json ]
    is_clean
}

@test "keep removes only finished runs, and only what profrun wrote" {
    profile "regions: [region]" "output: {keep: 2}"
    start -p p.yaml "$BIN/scenes" waits
    eventually grep -q ready job.out
    running=$(echo profrun.out/p/2*)
    touch -d yesterday "$running"
    mkdir profrun.out/p/{mine,19990101-000000.000}
    profrun -q -p p.yaml "$BIN/scenes" plain
    notes=$(realpath profrun.out/p/latest)/notes
    touch "$notes"
    for _ in 1 2 3; do profrun -q -p p.yaml "$BIN/scenes" plain; done
    assert_equal "$(find profrun.out -name run.json | wc -l)" 2
    ls "$notes" profrun.out/p/{mine,19990101-000000.000}
    assert_equal "$(stat -c %a "$TMPDIR"/profrun-*)" 700
    stop
    [ -f "$running/run.json" ]
}

@test "a stranger's file is not overwritten" {
    mkdir out
    echo precious >out/callgrind.out.region
    refused "profrun did not write it" -f region -o out "$BIN/scenes" plain
    assert_equal "$(<out/callgrind.out.region)" precious
}

@test "a link that is planted as the hidden folder is refused" {
    mkdir out victims
    ln -s ../victims out/.profrun
    refused ".profrun" -f region -o out "$BIN/scenes" plain
    assert_equal "$(ls -A victims)" ""
}

@test "links and paths that are planted in an earlier run are not followed" {
    mkdir victims
    echo precious >victims/file
    profrun -q -f region -o out "$BIN/scenes" plain
    ln -sf ../victims/file out/callgrind.out.region
    ln -sf ../victims/file out/valgrind.log
    jq '.engine_files += ["../victims/file"]' out/run.json >edited && mv edited out/run.json
    profrun -q -f region -o out "$BIN/scenes" plain
    assert_equal "$(ls -A victims) $(<victims/file)" "file precious"
}

@test "a folder that another run is writing to is refused" {
    start -f region -o out "$BIN/scenes" waits
    eventually grep -q ready job.out
    refused "another run is writing" -f region -o out "$BIN/scenes" plain
    stop
    is_clean
}

@test "a kill leaves none of uftrace's buffers in /dev/shm" {
    unshare -m true 2>/dev/null || skip "no file system can be mounted"
    with_spin waits.c <<<'#include <unistd.h>
    KEEP void work(void) { spin(10); }
    int main(void) { work(); return write(1, "waiting", 7) != 7 || pause(); }'
    gcc -O1 -g -fpatchable-function-entry=5 waits.c -o waits
    # shellcheck disable=SC2016 # the inner shell expands it
    unshare -m sh -c 'mount -t tmpfs none /dev/shm && { profrun --engine uftrace -f work ./waits >job.out & echo $! >pid; exec sleep 300; }' 3>&- &
    JOB=$!
    has_buffers() { [ -n "$(ls "/proc/$JOB/root/dev/shm")" ]; }
    has_none() { ! has_buffers; }
    eventually grep -q waiting job.out
    has_buffers
    kill -KILL "$(<pid)"
    eventually has_none
}
