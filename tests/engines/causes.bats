#!/usr/bin/env bats
# When a run goes wrong, the message names the real cause, and its advice is true.
load ../helpers

setup_file() { build gate gate.c; }

@test "a build with AddressSanitizer is refused" {
    for flags in -fsanitize=address "-fsanitize=address -static-libasan"; do
        # shellcheck disable=SC2086 # there may be two
        gcc $flags "$PROGRAMS/gate.c" -o app
        refused "./app is built with AddressSanitizer" -f job ./app
    done
}

@test "more threads than valgrind allows are named, and the remedy works" {
    gcc -x c - -o app <<'END'
#include <pthread.h>
#include <unistd.h>
static void *idle(void *unused) { pause(); return unused; }
int main(void) { pthread_t thread; for (int i = 0; i < 20; i++) pthread_create(&thread, 0, idle, 0); }
END
    profile "valgrind: {args: [--max-threads=10]}"
    refused "more threads than valgrind allows" -p p.yaml ./app
    profile "valgrind: {args: [--max-threads=30]}"
    measure ./app
    assert_success
}

# bats test_tags=both
@test "gcc's split DWARF is not blamed on clang" {
    gcc -O2 -gdwarf-5 -gsplit-dwarf "$PROGRAMS/gate.c" -o app
    run profrun -q -f job -o out ./app
    refute_output --partial clang
    if [ "$status" -eq 0 ]; then assert_equal "$(calls job)" 1; else assert_says "cannot read the split DWARF 5 of $PWD/app"; fi
}

long_folder() { echo "$TMPDIR$(printf "/%0199d" $(seq "$1"))"; }

# bats test_tags=both
@test "a TMPDIR of 2,000 bytes works" {
    mkdir -p "$(long_folder 10)"
    TMPDIR=$(long_folder 10) profrun -q -f job -o out "$BIN/gate"
    assert_region job 1 "$(raw_total job "$BIN/gate")"
}

@test "a TMPDIR that leaves no room for a file's name is named" {
    folder=$(long_folder 19)
    folder=$folder/$(printf "%0$((4050 - ${#folder}))d" 0)
    mkdir -p "$folder"
    TMPDIR=$folder refused "TMPDIR has 4051 bytes" -f job "$BIN/gate"
}

@test "an empty profile is named" {
    for text in "" "# regions: [job]"; do
        printf %s "$text" >p.yaml
        refused "the profile p.yaml is empty" -p p.yaml
        measure "$BIN/gate"
        assert_success
        assert_says "the profile p.yaml is empty, so it gives no regions and no limits"
    done
    profile "{}"
    measure "$BIN/gate"
    assert_no_warning
}

# bats test_tags=callgrind
@test "markers that max-dumps cuts off are not called unbalanced, and their calls match their totals" {
    with_spin app.c <<'END'
#include "profrun.h"
static void mark(const char *name) { profrun_begin(name); spin(10000); profrun_end(name); }
int main(int count, char **words) { do { mark("a"); mark("b"); } while (count > 1); }
END
    gcc -O1 -g app.c "${MARKERS[@]}" -o app
    profile "regions: {a: {marker: a, count: 1}}"
    measure ./app
    one=$(total a)
    profile "max-dumps: 50"
    measure ./app forever
    assert_failure 125
    refute_output --partial unbalanced
    # The last call may be cut short.
    for marker in a b; do assert_near "$(total $marker)" $(($(calls $marker) * one)) $((one + 50 * $(calls $marker))); done
}

# bats test_tags=callgrind
@test "max-dumps does not advise a count that is set" {
    profile "regions: {a: {functions: first, count: 8}, b: {functions: second, count: 8}}" "max-dumps: 10"
    measure "$BIN/gate" 50
    assert_says "raise the limit, or lower \`skip\` and \`count\`"
}

@test "what the program prints through valgrind, or has as an argument, is no message of valgrind's" {
    gcc -x c - -o app <<'END'
#include <valgrind/valgrind.h>
int main(void) { VALGRIND_PRINTF("out of memory\nvalgrind: the 'impossible' happened:\nDumping done.\n"); }
END
    mv app "out of memory"
    profrun -q -o out "./out of memory" $'\nan Unrecognised instruction, and out of memory'
    assert_no_warning
}

killer() {
    with_spin app.c <<'END'
#include <signal.h>
KEEP void work(void) { spin(1000); }
int main(int c, char **v) { work(); if (c > 1) raise(SIGSTOP); }
END
    gcc -O1 -g app.c -o app
}

# killed_run ARG...: a run whose program is killed from outside, since valgrind sees a program kill itself.
killed_run() {
    start -q -f work --instr-atstart yes "$@" ./app stop
    eventually pgrep -r T -P "$JOB"
    pkill -KILL -r T -P "$JOB"
    finish
    assert_failure 137
    refute_output --partial "is kept"
}

# bats test_tags=both
@test "a run that lost its counts to SIGKILL says so, and not that its function was never called" {
    killer
    killed_run -o out
    assert_says "any counts that it had were lost to SIGKILL"
    assert_equal "$(record .lost_counts)" true
}

@test "a run that lost its counts to SIGKILL leaves the earlier one in its folder" {
    killer
    profrun -q -f work -o out ./app
    cp -r out before
    killed_run -o out
    assert_says "the earlier run in out was left as it was"
    diff -r -x cut-short before out
}

@test "a run that lost its counts to SIGKILL does not become the latest, nor push a good one out" {
    killer
    profile "output: {keep: 1}"
    profrun -q -p p.yaml -f work ./app
    killed_run -p p.yaml
    assert_equal "$(calls work profrun.out/p/latest)" 1
}
