#!/usr/bin/env bats
# Real time: `inner: no`, the engines' own work, and --repeat. No test here depends on how fast the machine is.
load ../helpers

XRAY=(-fxray-instrument -fxray-instruction-threshold=1)

setup_file() {
    build uftrace timed.c
    build padded timed.c -fpatchable-function-entry=5
    build hooked timed.c -pg
    COMPILER=clang build xray timed.c "${XRAY[@]}"
}

ns() { record ".regions.$1.totals.ns" "${2:-out}"; }
functions_of() { profrun report --format json out | jq -r --arg r "$1" '[.regions[$r].functions[].name] | sort | join(" ")'; }

@test "inner: no times a region's own entry and exit, inside the program's own timer" {
    for engine in xray uftrace; do
        profile "engine: $engine" "inner: no" "regions: [work]"
        run --separate-stderr profrun -p p.yaml -o out "$BIN/$engine" 1000
        assert_success
        assert_equal "$engine $(calls work) $(functions_of work)" "$engine 1 work"
        (($(ns work) > 500000 && $(ns work) <= output)) # a million calls take half a millisecond at the least
        assert_no_warning
    done
}

@test "inner: no keeps within, exclude, tail calls and the whole program" {
    for pair in xray:xray uftrace:padded; do
        engine=${pair%:*} program=$BIN/${pair#*:}
        profile "engine: $engine" "inner: no" "regions:" "  all: {}" "  both: both" "  busy: {functions: both, exclude: rest}" \
            "  under: {functions: work, within: both}" "  tail: by_tail_call" "  rest: rest"
        measure "$program" 1000 both
        assert_success
        assert_equal "$engine $(calls under) $(($(ns busy) + $(ns rest)))" "$engine 1 $(ns both)"
        (($(ns rest) >= 20000000 && $(ns tail) >= $(ns under) && $(ns all) > $(ns both)))
        assert_no_warning
        profrun -q --engine "$engine" --inner no -f by_tail_call -o out "$program" 1000 both
        (($(ns by_tail_call) > 500000))
    done
}

@test "inner: no times markers, and a D program" {
    build marked marked.c "${MARKERS[@]}"
    COMPILER=clang build marked-xray marked.c "${XRAY[@]}" "${MARKERS[@]}"
    ldc2 -O -g "$PROGRAMS/marked.d" "$ROOT/share/markers/bindings/d/profrun.d" "$PROFRUN_BUILD/libprofrun.a" "${XRAY[@]}" -of=d
    for pair in uftrace:marked xray:marked-xray; do
        profrun -q --engine "${pair%:*}" --inner no -o out "$BIN/${pair#*:}" plain 3
        assert_equal "$pair $(calls a) $(of_function a leaf calls)" "$pair 3 0"
        (($(ns a) > 0))
    done
    profrun -q --engine xray --inner no -f work -o out ./d
    assert_equal "$(calls work) $(of_function work 'app.leaf(uint)' calls)" "3 0"
}

@test "with hooks, inner: no records only the region, and says that they still cost" {
    run profrun --engine uftrace --inner no -f work -o out "$BIN/hooked"
    assert_equal "$(functions_of work)" work
    assert_says "cannot give it its full speed"
    assert_line --regexp "^work: 1 call, .*s traced$"
    refused "build the program without -pg" --engine uftrace -f work --limit ns:1000s "$BIN/hooked"
}

@test "XRay says when a region ends where it cannot see" {
    with_spin app.c <<<'int usleep(unsigned); KEEP int nap(void) { return usleep(1000); } int main(void) { nap(); }'
    clang -O2 "${XRAY[@]}" app.c -o app
    for inner in yes no; do
        run profrun --engine xray --inner $inner -f nap -o out ./app
        assert_says "'nap' ended with a tail call that XRay could not follow"
    done
    clang -O2 "${XRAY[@]}" -fno-optimize-sibling-calls app.c -o app
    profrun -q --engine xray --inner no -f nap -o out ./app
    assert_no_warning
    (($(ns nap) >= 1000000))

    echo '__attribute__((noinline)) void fails(int n) { if (n) throw n; } int main(int n, char **) { try { fails(n); } catch (int) {} }' >app.cpp
    clang++ -O2 "${XRAY[@]}" app.cpp -o app
    run profrun --engine xray --inner no -f fails -o out ./app
    assert_says "a call of 'fails' never returned"
}

@test "the engine's own work is named when it is much of the time, and only then" {
    for pair in xray:xray uftrace:hooked; do
        run profrun --engine "${pair%:*}" --inner yes -f work -f rest -o out "$BIN/${pair#*:}" 100 both
        assert_says "region 'work': over a tenth of its time is likely the engine's own work, in timing 200,002 calls; set \`inner: no\`"
        refute_output --partial "region 'rest': over"
    done
    run profrun --engine xray --inner no -f tiny -o out "$BIN/xray"
    assert_says "its calls are too short for that"
}

@test "inner calls are timed only where the profile needs them" {
    COMPILER=clang build marked-xray marked.c "${XRAY[@]}" "${MARKERS[@]}"
    method() {
        profrun -q -o out "$@" >/dev/null 2>&1
        record '"\(.method.inner) \(.regions[].traced // false)"' | sort -u
    }
    profile "stacks: 8"
    for engine in xray uftrace; do
        assert_equal "$(method --engine $engine -f work "$BIN/$engine" 100) $(functions_of work)" "left out false work"
        assert_equal "$(method --engine $engine -f work -p p.yaml "$BIN/$engine" 100)" "counted true"
        assert_equal "$(method --engine $engine "$BIN/$engine" 100)" "counted true"
        assert_equal "$(method --engine $engine --limit ns:1000s "$BIN/$engine" 100)" "left out false"
    done
    assert_equal "$(method --engine xray -f work --limit "calls(tiny):1G" "$BIN/xray" 100) $(of_function work tiny calls)" "counted true 100000"
    assert_equal "$(method --engine xray "$BIN/marked-xray" plain 3)" "left out false"
}

@test "that default keeps no other engine from being ready" {
    run profrun check --engine xray -f work "$BIN/xray"
    assert_line "profgrind: ready"
}

@test "a traced time says so in every view, and takes no limit" {
    run profrun --engine xray --inner yes -f work -o out --save-baseline traced.json "$BIN/xray" 100
    assert_line --regexp "^work: 1 call, .*s traced$"
    for view in "report out" "report --format markdown out" "annotate out" "diff traced.json out" "export --format html out" \
        "export --format svg out" "export --format dot out" "export --format speedscope out"; do
        # shellcheck disable=SC2086 # a verb and its options
        profrun $view | grep -Eq "traced time|s traced" || fail "$view does not say it"
    done
    refused "is a traced time" --engine xray --inner yes -f work --limit ns:1000s "$BIN/xray" 100
    refused "is a traced time" --engine xray -f work --limit ns/call:1000s --limit "calls(tiny):1G" "$BIN/xray" 100
    refused "is a traced time" diff --limit ns:+900% traced.json out
    run -122 profrun --engine xray -f work --baseline traced.json --limit ns:+900% "$BIN/xray" 100
    assert_says "profrun accept"
}

@test "inner: no is refused where it cannot hold" {
    for engine in callgrind dhat gprof; do refused "only xray and uftrace can" --engine $engine --inner no "$BIN/hooked"; done
    refused "calls(tiny) cannot be limited" --engine xray --inner no -f work --limit "calls(tiny):0" "$BIN/xray"
    refused "--inner takes yes or no" --inner maybe "$BIN/xray"
    profrun -q --engine xray --inner no -f work -o out "$BIN/xray"
    run -122 profrun diff --limit "calls(tiny):0" out out
    assert_says "was not checked: with \`inner: no\`, those calls were not counted"
}

@test "uftrace is not ready for a function that it cannot patch, and its remedy works" {
    with_spin app.c <<'END'
#include <stdio.h>
KEEP int same(int n) { return n; }
KEEP void longer(void) { spin(9); }
__attribute__((constructor)) void begin(void) { fclose(fopen("ran", "w")); }
int main(void) { longer(); return same(0); }
END
    gcc -O2 -fcf-protection=none app.c -o app
    run profrun check -f longer ./app
    assert_line "uftrace: ready"
    run profrun check -f same -f longer ./app
    assert_success
    assert_line --regexp "^uftrace: not ready; uftrace cannot patch 'same': "
    refused "uftrace cannot patch 'same'" check --engine uftrace -f same ./app
    refute_line "uftrace: ready"
    refused "uftrace cannot patch 'same'" --engine uftrace -f same ./app
    [ ! -e ran ]
    profile "engine: uftrace" "regions: {r: [same, longer]}"
    run profrun check -p p.yaml ./app
    assert_line --regexp "^uftrace: not ready; uftrace cannot patch 'same': "
    measure ./app
    assert_success
    assert_says "Those calls are not seen"
    run -122 profrun diff --limit calls:100 out out
    # uftrace by itself is the answer.
    uftrace record -P same -P longer --no-libcall ./app
    assert_equal "$(uftrace report -f call | grep -o 'same\|longer')" longer
    gcc -O2 -fpatchable-function-entry=5 app.c -o app
    profrun -q --engine uftrace --inner no -f same -o out ./app
    assert_equal "$(calls same)" 1
}

# A program that sleeps for the next of the milliseconds in the file "naps", and takes that off.
napper() {
    with_spin app.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
KEEP void nap(int milliseconds) { usleep(1000 * milliseconds); sink++; }
int main(void) { int next; fscanf(fopen("naps", "r"), "%d", &next); nap(next); return system("sed -i 1d naps"); }
END
    clang -O2 -w "${XRAY[@]}" app.c -o app
    profile "engine: xray" "inner: no" "reproducible: no" "regions: [nap]"
}

# naps FOLDER MILLISECONDS...
naps() {
    printf '%s\n' "${@:2}" >naps
    profrun -q -p p.yaml --repeat $(($# - 1)) -o "$1" ./app </dev/null
}

@test "--repeat stores a time's median, with that run's file, and an interval" {
    napper
    naps out 900 1 300 2 600
    median=$(ns nap)
    ((median >= 300000000 && median < $(record .regions.nap.repeat.max) - 100000000))
    assert_equal "$(record '.regions.nap.repeat | [.runs, .median, .interval == [.min, .max]] | @sh')" "5 $median true"
    assert_equal "$(file_total out/callgrind.out.nap)" "$median"
    run profrun report out
    assert_line --regexp "^this is the median of 5 runs; its interval is [0-9.]+ ms to [0-9.]+ m?s$"
}

# with_times FOLDER LOW MEDIAN HIGH: a baseline of the run in "out", with these milliseconds.
with_times() {
    jq --argjson t "[$2, $3, $4]" '($t | map(. * 1e6)) as [$low, $median, $high] |
        .regions.nap |= (.totals.ns = $median | .functions[0].self.ns = $median | .repeat += {$median, interval: [$low, $high]})' base.json >"$1.json"
}

@test "a limit on time does not ask for reproducible, which cannot steady it" {
    run profrun --engine xray --inner no -f work --limit ns:1000s -o out "$BIN/xray" 1000
    assert_line "passed: 1 limit held"
    refute_output --partial reproducible
}

@test "diff and limits say when a change of time is within noise" {
    napper
    naps out 1 1 1 1 1
    profrun accept base.json out >/dev/null
    assert_equal "$(jq -c .regions.nap.repeat.interval base.json)" "$(jq -c .regions.nap.repeat.interval out/run.json)"
    with_times old 48 50 53
    with_times noisy 51 52 55
    with_times slower 54 55 56
    run profrun diff --limit ns:+1% old.json noisy.json
    assert_success
    assert_line --regexp "^50.0 ms +52.0 ms +\+2.00 ms +\+4.00%, within noise +1 +nap$"
    assert_line "no change beyond noise"
    assert_says "the limit is +1%, and the excess is within noise"
    assert_equal "$(profrun diff --limit ns:+1% --format json old.json noisy.json | jq -c '[.regions.nap.within_noise, .limits[0].within_noise]')" "[true,true]"
    profrun diff --format markdown old.json noisy.json | grep -q "1 region is within noise"
    run profrun diff --limit ns:+1% old.json slower.json
    assert_failure 122
    refute_output --partial noise
    for pair in ns:+20%:0 ns:54.5ms:0 ns:53ms:122 ns/call:0.053s:122; do
        run profrun diff --limit "${pair%:*}" old.json slower.json
        assert_equal "${pair%:*}:$status" "$pair"
    done
    run profrun diff --limit ns:-10% old.json noisy.json
    assert_failure 122
}

@test "a change between single runs is said to be perhaps noise" {
    napper
    naps old 1
    naps new 100
    run profrun diff old new
    assert_says "a side has only 1 run, so the change may be noise; measure both with --repeat 9"
}

@test "--against repeats a timed base too, and never takes an old one" {
    new_repository
    with_spin app.c <<<'KEEP void work(void) { spin(1000000); } int main(void) { work(); }'
    printf 'app\nprofrun.out\n' >.gitignore
    commit_all
    profile "reproducible: yes"
    for _ in 1 2; do
        run profrun -p p.yaml --engine uftrace --inner no -f work --repeat 5 --against main --build "gcc -O2 app.c -o app" ./app </dev/null
        assert_says "measuring the base"
    done
    assert_equal "$(jq .regions.work.repeat.runs profrun.out/p/bases/*-*/run.json)" 5
}
