#!/usr/bin/env bats
# Counts that lack a part of the work pass no gate, whichever verb looks at them.
load ../helpers

setup_file() {
    build gate gate.c
    build slow_case slow_case.c
    cd "$BIN" || return
    profile "regions: [job]" "limits: {Ir: +1%}" "reproducible: yes"
    profrun -q -p p.yaml --save-baseline b.json ./gate 5
    run -9 profrun -p p.yaml -o failed ./gate -1
    run -123 profrun -p p.yaml -o empty ./gate 0
    PMI_RANK=0 PMI_SIZE=2 profrun -q -p p.yaml -o job ./gate 3
    run -125 profrun merge -o lacking job

    printf '%s\n' "regions: [job]" "command: [./slow_case]" "cases: {one: [], two: []}" "reproducible: no" "limits: {Ir: +1%}" >cases.yaml
    profrun -q -p cases.yaml --save-baseline cases.json
    run -124 env HANG=1 profrun -p cases.yaml --timeout 4 -j 2 -o timed-out
}

# passes_no_limit PROFILE BASELINE RUN
passes_no_limit() {
    run -122 profrun diff -p "$BIN/$1" "$BIN/$2" "$3"
    refute_output --partial "held"
}

@test "a run whose program failed" { passes_no_limit p.yaml b.json "$BIN/failed"; }

@test "a run with an empty region" { passes_no_limit p.yaml b.json "$BIN/empty"; }

@test "a job that lacks a rank" { passes_no_limit p.yaml b.json "$BIN/lacking"; }

@test "a job that lacks a rank, merged again" {
    refused "rank 1 is missing" merge -o again "$BIN/lacking"
    passes_no_limit p.yaml b.json again
}

@test "one rank, against a whole job" {
    passes_no_limit p.yaml b.json "$BIN/job/rank-0"
    PMI_RANK=0 PMI_SIZE=2 run -122 profrun -p "$BIN/p.yaml" -o job --baseline "$BIN/b.json" "$BIN/gate" 3
    assert_says "is one rank"
}

@test "a case that timed out, though its program then exited with 0" {
    assert_equal "$(record '[.exit.code, .timed_out] | tojson' "$BIN/timed-out/one")" "[0,true]"
    passes_no_limit cases.yaml cases.json "$BIN/timed-out"
}

@test "a case that timed out, where only its status says so, as in format 1" {
    cp -r "$BIN/timed-out" old
    jq '.format = 1 | del(.timed_out)' "$BIN/timed-out/run.json" >old/run.json
    passes_no_limit cases.yaml cases.json old
}

@test "a case that timed out, after merge" {
    run -124 profrun merge -p "$BIN/cases.yaml" --baseline "$BIN/cases.json" -o merged "$BIN/timed-out"
    refute_output --partial "held"
    passes_no_limit cases.yaml cases.json merged
}

@test "a case that max-dumps stopped" {
    printf '%s\n' "extends: $BIN/cases.yaml" "command: [$BIN/slow_case]" "separate: calls" "max-dumps: 2" >cases.yaml
    run -125 profrun -p cases.yaml -o stopped
    passes_no_limit cases.yaml cases.json stopped
}

@test "a failed rank fails merge's limits" {
    run -122 profrun merge -p "$BIN/p.yaml" --baseline "$BIN/b.json" -o merged "$BIN/failed"
}

@test "without limits, diff only notes that a run failed" {
    run -0 profrun diff "$BIN/b.json" "$BIN/failed"
    assert_says "its counts may be partial"
}

@test "merge saves no baseline of a failed or an empty run" {
    run -0 profrun merge --save-baseline c.json -o merged "$BIN/failed"
    run -123 profrun merge --save-baseline c.json -o merged "$BIN/empty"
    assert_says "measured nothing"
    [ ! -e c.json ]
}

@test "a region need not run in every rank" {
    cp -r "$BIN/job" job
    PMI_RANK=1 PMI_SIZE=2 run -123 profrun -p "$BIN/p.yaml" -o job "$BIN/gate" 0
    run -0 profrun merge -p "$BIN/p.yaml" --baseline "$BIN/b.json" -o merged job
    assert_says "1 limit held"
}

@test "partial merges that complete one another are whole" {
    PMI_RANK=1 PMI_SIZE=2 profrun -q -p "$BIN/p.yaml" -o job "$BIN/gate" 2
    run -125 profrun merge -o other job
    run -0 profrun merge -o out "$BIN/lacking" other
    assert_equal "$(record '[.missing, .warnings, .regions.job.calls] | tojson')" "[null,[],5]"
}

@test "an optional region may be empty" {
    profile "regions: {job: {functions: job, optional: yes}}" "limits: {Ir: +1%}" "reproducible: yes"
    profrun -q -p p.yaml -o empty "$BIN/gate" 0
    run -0 profrun merge -p p.yaml --baseline "$BIN/b.json" -o merged empty
}

foreign_files() {
    printf 'events: Ir\nfn=f\n1 5\n' >unknown.out
    printf 'desc: Region: unknown.out\ndesc: Calls: 3\nevents: Ir\nfn=f\n1 7\n' >known.out
}

@test "calls that are not known stay so through merge, and hold no limit" {
    foreign_files
    profile "limits: {calls: 0}"
    run -122 profrun merge -p p.yaml -o out known.out unknown.out
    assert_line "unknown.out: 12 Ir"
    assert_says "the number of calls is not known"
    refute_output --partial "held"
    assert_equal "$(calls unknown.out) $(grep -c '^desc: Calls' out/callgrind.out.unknown.out)" "null 0"
}

@test "calls that format 1 merged into 0 are not known" {
    foreign_files
    profrun merge -q -o out unknown.out
    jq '.format = 1 | .regions[].calls = 0' out/run.json >edited && mv edited out/run.json
    assert_equal "$(profrun report --format json out | jq '.regions[].calls')" null
}

@test "diff does not show calls that are not known as 0" {
    foreign_files
    assert_equal "$(profrun diff --format json unknown.out known.out | jq -c '.regions[].calls')" '{"old":null,"new":3,"delta":null}'
    profrun diff --format csv unknown.out known.out | grep -qx 'unknown.out,,,changed,Ir,5,7,2,,3,'
    profrun diff unknown.out known.out | grep -qF '? → 3'
}

@test "a run.json with a field of the wrong type is refused, and the field is named" {
    cp -r "$BIN/failed" edited
    for pair in 'code|.exit.code = "9"' 'timed_out|.timed_out = "yes"' 'calls|.regions.job.calls = "1"' 'totals|.regions.job.totals = {}' \
        'cases|.cases = {a: {folder: "a"}}' 'rank|.rank = {index: -1, size: 2}' 'regions|del(.regions)'; do
        jq "${pair#*|}" "$BIN/failed/run.json" >edited/run.json
        refused "run.json is damaged: \"${pair%%|*}\"" report edited
    done
}
