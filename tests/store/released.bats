#!/usr/bin/env bats
# What released versions stored still opens, and what scripts rely on still works. Each folder in tests/released holds what
# one release made, and what it said about that; tests/released/record makes one.
load ../helpers

# for_each_release FUNCTION: runs it in a copy of each release's folder.
for_each_release() {
    local folders=("$ROOT"/tests/released/*/answers)
    [ -f "${folders[0]}" ]
    for folder in "${folders[@]%/answers}"; do
        cp -r "$folder" "$BATS_TEST_TMPDIR/work"
        cd "$BATS_TEST_TMPDIR/work/${folder##*/}" || return
        cp "$ROOT/tests/released/source/app.c" .
        "$1"
    done
}

# Prints what the released JSON has that the new one lacks or has changed. Objects may gain members, notes may be added, and
# messages may be reworded.
CHANGED='def changed($old; $new; $at):
    if ($old | type) != ($new | type) then $at
    elif ($old | type) == "object" then $old | keys[] as $key | if $new | has($key) then changed($old[$key]; $new[$key]; "\($at).\($key)") else "\($at).\($key)" end
    elif ($old | type) == "array" then if ($old | length) == ($new | length) or ($at | endswith(".notes")) and ($old | length) < ($new | length) then $old | keys[] as $i | changed($old[$i]; $new[$i]; "\($at)[\($i)]") else $at end
    elif $old == $new or ($at | test("\\.(detail|notes|gaps|exporter)\\b")) then empty
    else "\($at): \($old) before, \($new) now" end;'

same_answers() {
    gcc -g app.c -o app
    while read -r answer; do
        read -ra arguments <<<"$(jq -r .arguments <<<"$answer")"
        status=0
        profrun "${arguments[@]}" >output 2>errors </dev/null || status=$?
        # The changelog has the upgrade step for this one.
        if [[ ${arguments[*]} == *"--limit peak:"* ]]; then
            assert_regex "$status $(<errors)" "^125 .*'peak' cannot be limited"
            continue
        fi
        assert_equal "${arguments[*]}: $status" "${arguments[*]}: $(jq .status <<<"$answer")"
        assert_equal "${arguments[*]}: $(jq -rRs --argjson answer "$answer" "$CHANGED"' . as $text | changed($answer.output; try fromjson catch $text; "")' output)" "${arguments[*]}: "
    done <answers
}

@test "each question gets the released status, and every released field with its value" { for_each_release same_answers; }

opens_with_every_verb() {
    for record in runs/*/run.json runs/ranks/*/run.json; do
        run=$(dirname "$record")
        # The whole of each region's record comes through, and its file agrees with it.
        profrun report --format json "$run" >report.json
        assert_equal "$run: $(jq -r --slurpfile stored "$record" "$CHANGED"' changed($stored[0] | {regions, warnings}; .; "")' report.json)" "$run: "
        for format in text csv markdown; do profrun report -q --tree --format $format "$run" >/dev/null; done
        profrun annotate -q --source-map /srv=. "$run" &>/dev/null
        for format in html svg folded speedscope dot bencher github; do profrun export -q --format $format "$run" 2>/dev/null | grep -c . >/dev/null; done
        profrun diff "$run" "$run" | grep -qx "no change"
        refused "no run is in progress" ctl status "$run"
        # Only a part of a job, or of its shards, lacks anything.
        run profrun merge -q -o merged "$run"
        if [[ $run =~ rank-|shard-|lacking ]]; then assert_failure 125; else assert_success; fi
        assert_equal "$(record '.regions | map_values([.calls, .totals])' merged)" "$(record '.regions | map_values([.calls, .totals])' "$run")"
    done
}

@test "every stored run opens, whole, with every verb" { for_each_release opens_with_every_verb; }

rewrites_baselines() {
    for baseline in baselines/*.json; do
        [[ $baseline != *latin1* ]] || continue # the name of its source file is now spelled otherwise
        profrun accept -q again.json "runs/$(basename "$baseline" .json)"
        # A function that costs only by what it calls was not kept then, and inlined ones were not marked.
        jq 'del(.regions[].own_functions[]? | select(.self == {})) | first(.regions[].totals | length) as $events |
            .library_source_functions[]?[][] |= .[:$events + 1]' again.json >same.json
        assert_equal "$baseline: $(jq -r --slurpfile stored "$baseline" "$CHANGED"' changed($stored[0] | del(.format); .; "")' same.json)" "$baseline: "
        rm again.json
    done
}

@test "a stored run gives the baseline that the release made of it" { for_each_release rewrites_baselines; }

# A run has figures of its own, so only the names of the fields are compared.
fields() { jq -r 'del(.fingerprint.processor) | [paths | map(strings) | join(".")] | unique[]' "$1" | LC_ALL=C sort; }
assert_has_fields_of() { assert_equal "$1 lacks: $(LC_ALL=C comm -13 <(fields "$1") <(fields "$2"))" "$1 lacks: "; }

writes_released_fields() {
    gcc -g app.c -o app
    mv runs stored
    cp -r stored runs # to be replaced
    profrun -q -p profiles/plain.yaml -o runs/plain --repeat 2 --save-baseline plain.json
    profrun -q -p profiles/cases.yaml -o runs/shard-1 --shard 1/2
    for i in 1 2; do PMI_RANK=$((i - 1)) PMI_SIZE=2 profrun -q -f job -o runs/ranks ./app $i; done
    profrun merge -q -o runs/merged runs/ranks
    run -125 profrun merge -q -o runs/lacking runs/ranks/rank-0
    for run in plain shard-1 shard-1/small ranks/rank-1 merged lacking; do
        assert_has_fields_of "runs/$run/run.json" "stored/$run/run.json"
        assert_equal "$(ls -I 'view.*' "runs/$run")" "$(ls -I 'view.*' "stored/$run")"
    done
    outer_keys() { jq -r 'keys[], (.regions | to_entries[] | .key + "." + (.value | keys[]))' "$1" | sort; }
    assert_equal "$(comm -13 <(outer_keys plain.json) <(outer_keys baselines/plain.json))" ""
}

@test "a stored profile runs, replaces its stored run, and writes every released field and file" { for_each_release writes_released_fields; }

keeps_flags() {
    while read -r verb flag; do
        run profrun "$verb" "$flag"
        refute_output --partial "unknown option"
    done <flags
    refused "unknown option" run --no-such-flag
}

@test "every released flag is still taken by its verb" { for_each_release keeps_flags; }

keeps_keys() { assert_equal "$("$PROFRUN_BUILD/unit/list_keys" | sort | comm -13 - <(sort keys))" ""; }

@test "every released key is still one" { for_each_release keeps_keys; }

keeps_functions() {
    assert_equal "$(nm -D --defined-only "$PROFRUN_BUILD/libprofrun.so" | awk '{ print $3 }' | sort | comm -13 - <(sort library-functions))" ""
}

@test "every released function of the marker library is still exported" { for_each_release keeps_functions; }

holds_plain_function() {
    gcc -g app.c -o app
    # The limit leaves room for another compiler than the release had.
    profile "regions: [job]" "command: [./app, '2']" "reproducible: yes" "limits: {Ir: +100%}"
    jq '.regions |= {job}' baselines/plain.json >job.json
    run -0 profrun -p p.yaml --baseline job.json
    assert_line "passed: 1 limit held"
    gcc -g -DROUNDS=1000 app.c -o app
    run -122 profrun -p p.yaml --baseline job.json
    assert_line "failed: 1 limit exceeded, in 'job'"
}

@test "a plain function's stored baseline still holds it" { for_each_release holds_plain_function; }

knows_lost_work() {
    jq ".warnings += [\"region 'job' starts threads or enters an OpenMP parallel section, and their work is missing; add it\"]" \
        runs/plain/run.json >lossy.json
    run -0 profrun diff --limit Ir:+1% runs/plain runs/plain
    mv lossy.json runs/plain/run.json
    run -122 profrun diff --limit Ir:+1% baselines/plain.json runs/plain
    assert_line --regexp "^limits cannot be checked: region 'job' starts threads"
    run -0 profrun diff -r inlined --limit Ir:+1% baselines/plain.json runs/plain
}

@test "a stored run that warned of lost work passes no limit there" { for_each_release knows_lost_work; }
