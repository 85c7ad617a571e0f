#!/usr/bin/env bats
# Diffs, baselines, limits, repeatable counts and cases.
load helpers

setup_file() {
    build gate gate.c
    build grown gate.c -DEXTRA=85
}

@test "under reproducible, ten runs in other folders and environments agree to the digit" {
    sed 's/60000/300/g' "$PROGRAMS/table.sql" >small.sql
    profile "regions: {insert: sqlite3BtreeInsert, all: }" "reproducible: yes" "stdin: $PWD/small.sql"
    cp "$(command -v sqlite3)" app
    while :; do :; done 3>&- &
    JOB=$!
    for i in $(seq 10); do
        folder=$(head -c $((i * 13)) /dev/zero | tr '\0' f)
        mkdir "$folder" && ln app "$folder/app"
        ((i != 6)) || kill "$JOB"
        (cd "$folder" && TMPDIR=$PWD env "PAD=$(seq $((i * i * 7)))" "LANG=x$i" profrun -q -p ../p.yaml -o out ./app -init /dev/null :memory: >/dev/null 2>&1)
        echo "$(total insert "$folder/out") $(total all "$folder/out")"
    done >counts
    run sort -u counts
    assert_output --regexp '^[0-9]{5,} [0-9]{6,}$'
}

@test "reproducible lets named variables through, and those of MPI and Slurm" {
    profile "reproducible: yes" "pass-env: [KEEP_*]" "env: {OWN: 1}"
    KEEP_ME=1 DROP_ME=1 SLURM_JOB_ID=7 run profrun -q -p p.yaml env
    for line in KEEP_ME=1 SLURM_JOB_ID=7 OWN=1 PYTHONHASHSEED=0 OMP_WAIT_POLICY=passive; do assert_line $line; done
    refute_line DROP_ME=1
    build shapes shapes.c "$PROGRAMS/twin.c"
    measure -f memcpy "$BIN/shapes"
    assert_equal "$(calls memcpy) $(grep -ci 'avx\|evex' out/callgrind.out.memcpy)" "1 0"
    profile "reproducible: yes" "events: cache"
    profrun -qn -p p.yaml true | grep -q -- '--LL=8388608,16,64.*--fair-sched=yes'
}

@test "random: fixed pins Rust's hash maps, and --repeat shows what varies without it" {
    rustc -O "$PROGRAMS/lexer.rs" -o lexer
    profile "regions: [lexer::tally]" "reproducible: yes"
    measure --repeat 4 ./lexer abcdefgh
    assert_says "these vary:"
    echo "random: fixed" >>p.yaml
    measure --repeat 4 ./lexer abcdefgh
    assert_says "cryptography"
    assert_equal "$(record '.regions[].repeat | [.runs, .max - .min, (.varying | length)] | join(" ")')" "4 0 0"
}

@test "--repeat says that a pipe is read only once" {
    build scenes scenes.c
    echo input >input
    run profrun --repeat 2 -f region "$BIN/scenes" serves <input
    assert_says "a spread of 0%"
    run profrun --repeat 2 -f region "$BIN/scenes" serves < <(cat input)
    assert_says "standard input cannot be rewound"
}

@test "1% more in one function fails a 0.5% limit, and is named first, with its line" {
    profile "regions: [job]" "limits: {Ir: +0.5%}" "reproducible: yes"
    measure --save-baseline perf.json "$BIN/gate" 20
    assert_success
    measure --baseline perf.json "$BIN/gate" 20
    assert_success
    before=$(total job)
    measure --baseline perf.json --save-baseline perf.json "$BIN/grown" 20
    assert_failure 122
    assert_near "$(total job)" $((before + before / 100)) $((before / 500))
    line=$(grep -n '/\* grows' "$PROGRAMS/gate.c" | cut -d: -f1)
    [[ $(grep -A1 "limit exceeded: region 'job'" <<<"$output" | tail -1) =~ ^\ \ second:.*at\ gate.c:($line|$((line - 1))) ]]
    assert_equal "$(jq .regions.job.totals.Ir perf.json)" "$before"
    assert_equal "$(jq -S . perf.json)" "$(<perf.json)"
    assert_equal "$(profrun diff --format json perf.json out | jq -r '.regions.job | [.total.delta, .functions[0].name] | join(" ")')" "$(($(total job) - before)) second"
    profrun diff --format markdown perf.json out | grep -q '^| .* second |$'
    profrun diff --format csv perf.json out | grep -q '^job,second,gate.c:'
    profrun diff --format svg perf.json out | grep -q 'second.*rgb(245,80,80)'
    profrun diff --format html perf.json out | grep -q '"change":{"old"'
    run -122 profrun diff -p p.yaml perf.json out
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

@test "limits on cost per call, on calls, and on a function's calls" {
    profile "regions:" "  job: {functions: job, limits: {Ir/call: +1%}}" "reproducible: yes"
    measure --save-baseline b "$BIN/gate" 50
    measure --baseline b "$BIN/gate" 100
    assert_success
    assert_says "calls differ: 50 before, 100 now"
    for pair in "calls: 10=0" "calls: 9=122" "calls(malloc): 10=0" "calls(malloc): 9=122" "Ir: 1.5M=0" "ir: 1_000=122"; do
        profile "regions: [job]" "limits: {${pair%=*}}"
        measure "$BIN/gate" 10
        assert_equal "${pair%=*}=$status" "$pair"
    done
    assert_says "add \`reproducible: yes\`"
}

@test "a limit on a function's calls finds it under its other names, and refuses a name that matches nothing" {
    for pair in "strlen): 2=0" "strlen): 1=122" "first_by_another_name): 1=0" "first_by_another_name): 0=122"; do
        profile "regions: [renamed]" "limits: {calls(${pair%=*}}"
        measure "$BIN/gate"
        assert_equal "${pair%=*}=$status" "$pair"
    done
    run -122 profrun diff -p p.yaml out out
    printf '%s\n' "command: [$BIN/gate]" "cases: {one: [1]}" >>p.yaml
    profrun -q -p p.yaml --shard 2/2 -o idle
    run -122 profrun -p p.yaml --shard 1/2 -o busy
    run -122 profrun merge -p p.yaml -o merged idle busy
    assert_equal "$(record '[.engine.name, .fingerprint.libc] | tojson' merged)" "$(record '[.engine.name, .fingerprint.libc] | tojson' busy)"

    profile "regions: [job]" "limits: {calls(mallco): 0}"
    refused "did you mean 'malloc'?" -p p.yaml "$BIN/gate"
    echo "children: yes" >>p.yaml
    measure "$BIN/gate"
    assert_says "calls(mallco) names no function"
}

@test "a run that failed, measured nothing or lacks a rank passes no gate, in diff or in merge" {
    profile "regions: [job]" "limits: {Ir: +1%}" "reproducible: yes"
    profrun -q -p p.yaml --save-baseline b.json "$BIN/gate" 5
    run -9 profrun -p p.yaml -o failed "$BIN/gate" -1
    run -123 profrun -p p.yaml -o empty "$BIN/gate" 0
    PMI_RANK=0 PMI_SIZE=2 run -122 profrun -p p.yaml -o job --baseline b.json "$BIN/gate" 3
    assert_says "is one rank"
    run -125 profrun merge -o lacking job
    for partial in failed empty job/rank-0 lacking; do
        run -122 profrun diff -p p.yaml b.json $partial
        refute_output --partial "held"
    done
    run -0 profrun diff b.json failed
    assert_says "its counts may be partial"
    run -122 profrun merge -p p.yaml --baseline b.json -o merged failed
    run -0 profrun merge --save-baseline c.json -o merged failed
    run -123 profrun merge --save-baseline c.json -o merged empty
    assert_says "measured nothing"
    [ ! -e c.json ]

    PMI_RANK=1 PMI_SIZE=2 run -123 profrun -p p.yaml -o job "$BIN/gate" 0
    run -0 profrun merge -p p.yaml --baseline b.json -o merged job
    assert_says "1 limit held"
    profile "regions: {job: {functions: job, optional: yes}}" "limits: {Ir: +1%}" "reproducible: yes"
    profrun -q -p p.yaml -o empty "$BIN/gate" 0
    run -0 profrun merge -p p.yaml --baseline b.json -o merged empty
}

@test "a missing baseline or region is never a silent pass, and a failed run saves nothing" {
    profile "regions: [job, first]" "limits: {Ir: +1%}"
    refused "is missing" -p p.yaml --baseline b.json "$BIN/gate"
    measure "$BIN/gate"
    assert_says "there is no baseline to compare with"
    measure --save-baseline b.json "$BIN/gate" -1
    assert_failure 9
    [ ! -e b.json ]
    measure -r job --save-baseline b.json "$BIN/gate"
    measure --baseline b.json "$BIN/gate"
    assert_failure 122
    assert_says "region 'first' is missing from b.json"
    measure -r first --save-baseline b.json "$BIN/gate"
    profile "regions: [job]" "limits: {Ir: +1%}"
    measure --baseline b.json "$BIN/gate"
    assert_failure 122
    assert_says "region 'first' of b.json is missing from the new run"
    echo '{"name": "mine"}' >package.json
    refused "replaces only a baseline" -p p.yaml --save-baseline package.json "$BIN/gate"
    jq '.format = 2' b.json >newer.json
    refused "newer than this profrun reads" diff newer.json out

    sed 's/$/\r/' b.json | iconv -t UTF-16 >WINDOWS.JSON
    profrun diff b.json WINDOWS.JSON | grep -q "no change"
}

@test "a comparison says what differs in the fingerprint, and what has become inlined" {
    build apart shapes.c "$PROGRAMS/twin.c" -fno-inline
    COMPILER=clang build inlined shapes.c "$PROGRAMS/twin.c"
    profrun -q -f partly_inlined --save-baseline b.json "$BIN/apart"
    run profrun -f partly_inlined --baseline b.json "$BIN/inlined"
    assert_says "the compiler differs"
    assert_says "newly inlined, so no longer counted there: partly_inlined into inliner"
}

@test "shards, merged, equal the unsharded run" {
    profile "regions: [job]" "command: [$BIN/gate]" "reproducible: yes" "cases: {one: {args: [1]}, two: [2], 'th ree': {args: 3, env: {A: b}}}"
    measure -j 2 --save-baseline b.json
    assert_success
    assert_equal "$(calls two/job) $(calls job out/th_ree)" "2 3"
    for i in 1 2 3 4; do profrun -q -p p.yaml --shard $i/4 -o shard$i; done
    run profrun merge -p p.yaml --baseline b.json -o merged shard*
    assert_success
    assert_line "no change"
    assert_equal "$(profrun report --format csv merged | sort)" "$(profrun report --format csv out | sort)"
    refused "shard 2 is missing" merge -o partial shard1 shard3 shard4
    assert_equal "$(profrun diff -r two --format json b.json out | jq -c '.regions | keys')" '["two/job"]'
    refused "no region named 'jbo'" report -r job -r jbo out
    refused "region named 'jbo'" diff -r job -r jbo b.json out
    measure --case two --baseline b.json
    assert_success
    assert_equal "$(ls out)" $'run.json\ntwo'
}

@test "one failing case does not lose the others" {
    profile "regions: [job]" "command: [$BIN/gate]" "cases: {bad: [-1], good: [2]}"
    measure
    assert_failure 9
    assert_says "case 'bad' failed"
    assert_equal "$(calls good/job)" 2
}

@test "the formats of Bencher and github-action-benchmark" {
    profrun -q -f job -o out "$BIN/gate"
    assert_equal "$(profrun export --format bencher out | jq -c .)" "{\"job\":{\"instructions\":{\"value\":$(total job)}}}"
    assert_equal "$(profrun export --format github out | jq -c .)" "[{\"name\":\"job\",\"unit\":\"instructions\",\"value\":$(total job)}]"
}
