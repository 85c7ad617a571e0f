#!/usr/bin/env bats
# Diffs, baselines and limits.
load ../helpers

setup_file() {
    build gate gate.c
    build grown gate.c -DEXTRA=85
    cd "$BIN" || return
    profrun -q -f job -o before --save-baseline before.json ./gate 20
    profrun -q -f job -o after ./grown 20
}

@test "an unchanged program passes a relative limit" {
    profile "regions: [job]" "limits: {Ir: +0.5%}" "reproducible: yes"
    measure --save-baseline perf.json "$BIN/gate" 20
    assert_success
    measure --baseline perf.json "$BIN/gate" 20
    assert_success
}

@test "1% more in one function fails a 0.5% limit, and is named first, with its line" {
    profile "regions: [job]" "limits: {Ir: +0.5%}"
    before=$(total job "$BIN/before")
    measure --baseline "$BIN/before.json" "$BIN/grown" 20
    assert_failure 122
    assert_near "$(total job)" $((before + before / 100)) $((before / 500))
    line=$(grep -n '/\* grows' "$PROGRAMS/gate.c" | cut -d: -f1)
    [[ $(first_culprit) =~ ^\ \ gate.c:($line|$((line - 1)))\ .*in\ second ]]
    assert_line "    line: $(sed -n "${BASH_REMATCH[1]}s/^ *//p" "$PROGRAMS/gate.c")"
}

@test "a run that exceeds a limit leaves the baseline as it was" {
    profile "regions: [job]" "limits: {Ir: +0.5%}"
    cp "$BIN/before.json" perf.json
    run -122 profrun -p p.yaml --baseline perf.json --save-baseline perf.json "$BIN/grown" 20
    assert_equal "$(jq .regions.job.totals.Ir perf.json)" "$(total job "$BIN/before")"
}

@test "diff names the function that grew, in every format" {
    in_format() { profrun diff --format "$1" "$BIN/before.json" "$BIN/after"; }
    assert_equal "$(in_format json | jq -r '.regions.job | [.total.delta, .functions[0].name] | join(" ")')" \
        "$(($(total job "$BIN/after") - $(total job "$BIN/before"))) second"
    in_format markdown | grep -q '^| .* second |$'
    in_format csv | grep -q '^job,second,gate.c:'
    in_format svg | grep -q 'second.*rgb(245,80,80)'
    in_format html | grep -q '"change":{"old"'
}

@test "diff applies the limits of the profile that it is given" {
    profile "regions: [job]" "limits: {Ir: +0.5%}"
    run -122 profrun diff -p p.yaml "$BIN/before.json" "$BIN/after"
}

@test "the same source, rebuilt in another folder with its lines moved, shows no change" {
    mkdir elsewhere
    cp "$PROGRAMS/spin.h" elsewhere
    { echo && echo && cat "$PROGRAMS/gate.c"; } >elsewhere/gate.c
    (cd elsewhere && gcc -O2 -g gate.c -o gate)
    profrun -q -f job --save-baseline main "$BIN/gate" 3
    profrun -q -f job elsewhere/gate 3
    run profrun diff main
    assert_line "no change"
}

@test "functions are matched across clone suffixes and Rust hashes, and new ones are shown" {
    printf 'events: Ir\nfl=/a/x.c\nfn=f.part.0\n1 5\nfn=m::g::h0123456789abcdef\n1 6\nfn=k(int) [clone .isra.0]\n1 7\nfn=old\n1 8\n' >a.out
    printf 'events: Ir\nfl=/b/x.c\nfn=f\n1 5\nfn=m::g::hfedcba9876543210\n1 6\nfn=k(int)\n1 7\nfn=fresh\n1 9\n' >b.out
    assert_equal "$(profrun diff --format json a.out b.out | jq -r '[.regions[].functions[] | .name + " " + .status] | join(", ")')" "fresh new, old vanished"
}

@test "a limit on cost per call holds when only the number of calls grows" {
    profile "regions:" "  job: {functions: job, limits: {Ir/call: +1%}}" "reproducible: yes"
    measure --save-baseline b "$BIN/gate" 50
    measure --baseline b "$BIN/gate" 100
    assert_success
    assert_says "calls differ: 50 before, 100 now"
}

@test "absolute limits on calls, on a function's calls and on an event" {
    for pair in "calls: 10=0" "calls: 9=122" "calls(malloc): 10=0" "calls(malloc): 9=122" "Ir: 1.5M=0" "ir: 1_000=122"; do
        profile "regions: [job]" "limits: {${pair%=*}}"
        measure "$BIN/gate" 10
        assert_equal "${pair%=*}=$status" "$pair"
    done
    assert_says "add \`reproducible: yes\`"
}

@test "a limit on a function's calls finds it under its other names, in a run and in diff" {
    for pair in "strlen): 2=0" "strlen): 1=122" "first_by_another_name): 1=0" "first_by_another_name): 0=122"; do
        profile "regions: [renamed]" "limits: {calls(${pair%=*}}"
        measure "$BIN/gate"
        assert_equal "${pair%=*}=$status" "$pair"
    done
    run -122 profrun diff -p p.yaml out out
}

@test "merged shards keep the names and the fingerprint, though the first had no case" {
    profile "regions: [renamed]" "limits: {calls(first_by_another_name): 0}"
    printf '%s\n' "command: [$BIN/gate]" "cases: {one: [1]}" >>p.yaml
    profrun -q -p p.yaml --shard 2/2 -o idle
    run -122 profrun -p p.yaml --shard 1/2 -o busy
    run -122 profrun merge -p p.yaml -o merged idle busy
    assert_equal "$(record '[.engine.name, .fingerprint.libc] | tojson' merged)" "$(record '[.engine.name, .fingerprint.libc] | tojson' busy)"
}

@test "a limit on the calls of a name that matches nothing is refused" {
    profile "regions: [job]" "limits: {calls(mallco): 0}"
    refused "did you mean 'malloc'?" -p p.yaml "$BIN/gate"
}

@test "a limit on the calls of an unknown name is only warned of where the program may load more code" {
    profile "regions: [job]" "limits: {calls(mallco): 0}"
    echo "children: yes" >>p.yaml
    measure "$BIN/gate"
    assert_says "calls(mallco) names no function"
}

@test "a missing baseline is refused before the run" {
    refused "is missing" -f job --baseline b.json "$BIN/gate"
    [ ! -e profrun.out ]
}

@test "a relative limit with no baseline is warned of" {
    profile "regions: [job]" "limits: {Ir: +1%}"
    measure "$BIN/gate"
    assert_says "there is no baseline to compare with"
}

@test "a failed run saves no baseline" {
    run -9 profrun -f job --save-baseline b.json "$BIN/gate" -1
    [ ! -e b.json ]
}

@test "a region that the baseline lacks fails the gate" {
    profile "regions: [job, first]" "limits: {Ir: +1%}"
    measure -r job --save-baseline b.json "$BIN/gate"
    measure --baseline b.json "$BIN/gate"
    assert_failure 122
    assert_says "region 'first' is missing from b.json"
}

@test "a region that the new run lacks fails the gate" {
    profile "regions: [job, first]" "limits: {Ir: +1%}"
    for region in first job; do measure -r $region --save-baseline b.json "$BIN/gate"; done
    profile "regions: [job]" "limits: {Ir: +1%}"
    measure --baseline b.json "$BIN/gate"
    assert_failure 122
    assert_says "region 'first' of b.json is missing from the new run"
}

@test "a file that is no baseline is not replaced by one" {
    echo '{"name": "mine"}' >package.json
    refused "replaces only a baseline" -f job --save-baseline package.json "$BIN/gate"
}

@test "a baseline of a newer format is refused" {
    jq '.format += 1' "$BIN/before.json" >newer.json
    refused "newer than this profrun reads" diff newer.json "$BIN/after"
}

@test "a baseline with a field of the wrong type is refused, and the field is named" {
    for edit in 'totals.Ir = "5"' 'calls = 1.5' 'functions[0].self.Ir = []' 'functions[0].calls = null'; do
        jq ".regions.job.$edit" "$BIN/before.json" >edited.json
        refused "of region 'job' is missing or invalid" diff edited.json "$BIN/after"
    done
}

@test "a comparison says what differs in the fingerprint, and what has become inlined" {
    build apart shapes.c "$PROGRAMS/twin.c" -fno-inline
    COMPILER=clang build inlined shapes.c "$PROGRAMS/twin.c"
    profile "regions: {r: {functions: partly_inlined, inlined: no}}"
    measure --save-baseline b.json "$BIN/apart"
    measure --baseline b.json "$BIN/inlined"
    assert_says "the compiler differs"
    assert_says "newly inlined, so no longer counted there: partly_inlined into inliner"
}

@test "the formats of Bencher and github-action-benchmark" {
    profrun -q -f job -o out "$BIN/gate"
    assert_equal "$(profrun export --format bencher out | jq -c .)" "{\"job\":{\"instructions\":{\"value\":$(total job)}}}"
    assert_equal "$(profrun export --format github out | jq -c .)" "[{\"name\":\"job\",\"unit\":\"instructions\",\"value\":$(total job)}]"
}

# hasher TURNS FLAG...: `hash` is called through a pointer once, and directly TURNS times.
hasher() {
    cat >app.c <<END
unsigned hash(const char *s) { unsigned h = 0; while (*s) h = h * 31 + *s++; return h; }
unsigned (*volatile pointer)(const char *) = hash;
int main(int c, char **v) { unsigned t = pointer(""); for (int i = 0; i < $1; i++) v[0][0] = i | 1, t += hash(v[0]); return t == 1; }
END
    gcc -O2 "${@:2}" app.c -o app
    profile "regions: {hash: {functions: hash, inlined: no}}" "reproducible: yes" "limits: {Ir: +1%}"
}

@test "a relative limit does not hold when calls fall and inlining may hide them" {
    hasher 1000 -fno-inline
    measure --save-baseline perf.json ./app
    for flags in -g0 -g; do
        hasher 1000 $flags
        measure --baseline perf.json ./app
        assert_failure 122
        assert_says "the calls of region 'hash' fell from 1,001 to 1"
        run -122 profrun diff -p p.yaml perf.json out
    done
}

@test "a relative limit holds when calls fall and debug information rules inlining out" {
    hasher 1000 -fno-inline -g
    measure --save-baseline perf.json ./app
    hasher 10 -fno-inline -g
    measure --baseline perf.json ./app
    assert_success
}

binder() {
    cat >app.c <<END
#include <stdlib.h>
__attribute__((noipa)) long job(const char *s) { return strtol(s, 0, 10) + 1; }
int main(int c, char **v) { return ($1 ? strtol(v[1], 0, 10) : 1) + job(v[1]) == 0; }
END
    gcc -O1 -g -Wl,-z,lazy app.c -o app
}

@test "under reproducible, a region does not pay for binding what an edit elsewhere no longer calls first" {
    profile "regions: [job]" "reproducible: yes" "limits: {Ir: +0%}"
    binder 1
    measure --save-baseline perf.json ./app 7
    binder 0
    measure --baseline perf.json ./app 7
    assert_success
}

# What the first release stored: format 1, measured with no more than the environment pinned.
first_release_baseline() {
    binder 0
    profile "regions: {job: job, all: {}}" "reproducible: yes" "env: {LD_BIND_NOW: null, MALLOC_ARENA_MAX: null}"
    profrun -q -p p.yaml -o old --save-baseline now.json ./app 7
    jq '.format = 1 | del(.method, (.fingerprint | .pins, .flags))' now.json >perf.json
    profile "regions: {job: job, all: {}}" "reproducible: yes" "limits: {Ir: +0%}"
}

@test "a baseline with other pins passes no relative limit, even where the cost fell" {
    first_release_baseline
    measure -r job --baseline perf.json ./app 7
    assert_failure 122
    (($(total job) < $(total job old)))
    assert_says "profrun accept perf.json out"
}

@test "a run of some regions leaves the others their pins" {
    first_release_baseline
    measure -r job --save-baseline perf.json ./app 7
    measure --baseline perf.json ./app 7
    assert_failure 122
    assert_line --regexp "^limits cannot be checked: region 'all' was measured by another method.* out$"
}

@test "a comparison says when the pins differ" {
    first_release_baseline
    measure ./app 7
    (($(total job) < $(total job old)))
    run profrun diff perf.json out
    assert_says "what \`reproducible\` pins differs"
}

@test "a comparison says when the simulated caches differ" {
    for size in 16384 32768; do
        profile "regions: [job]" "events: cache" "valgrind: {args: ['--D1=$size,8,64']}"
        profrun -q -p p.yaml -o "$size" "$BIN/gate"
    done
    run profrun diff 16384 32768
    assert_output --regexp "the simulated caches differ.*D1 16384 B.* before, .*D1 32768 B"
}

@test "a comparison says when the compiler's flags differ, but not its paths" {
    gcc -O1 -g -ffile-prefix-map="$PWD"=. "$PROGRAMS/gate.c" -o app
    profrun -q -f job -o out ./app
    run profrun diff "$BIN/before" out
    assert_output --regexp "the compiler's flags differ.*-O2.* before, .*-O1"
    refute_output --partial prefix-map
}

@test "other input to the same binary changes only the lines whose cost changed" {
    cat >app.c <<'END'
volatile long s;
void work(int n) {
    if (n & 1)
        s = 1;
    for (int i = 0; i < n; i++)
        s += i * i;
    if (n & 1)
        s = 2;
    if (!(n & 1))
        s = 3;
}
int main(int c, char **v) { work(999 + c); }
END
    gcc -g app.c -o app
    profrun -q -f work -o old ./app
    profrun -q -f work -o new ./app more
    by_number() { profrun annotate --format csv "$1" | awk -F, 'NR > 1 && $3 { print $5, $3 }' | sort; }
    expected=$(join -a1 -a2 -e0 -o0,1.2,2.2 <(by_number old) <(by_number new) | awk '$2 != $3')
    assert_equal "$(profrun diff --format json old new | jq -r '.regions.work.functions[].lines[] | "\(.line) \(.self.old) \(.self.new)"' | sort)" "$expected"
    assert_equal "$(wc -l <<<"$expected")" 5
}

@test "two regions that measured nothing are not said to be unchanged" {
    run -123 profrun -q -f job -o empty "$BIN/gate" 0
    run profrun diff empty empty
    assert_says "region 'job' measured nothing on either side"
    refute_output --partial "no change"
    assert_equal "$(profrun diff --format json empty empty | jq .regions.job.empty)" true
}
