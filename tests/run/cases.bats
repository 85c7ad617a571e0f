#!/usr/bin/env bats
# A profile's cases, and their shards.
load ../helpers

setup_file() {
    build gate gate.c
    build scenes scenes.c
    cd "$BIN" || return
    profile "regions: [job]" "command: [$BIN/gate]" "reproducible: yes" "cases: {one: {args: [1]}, two: [2], 'th ree': {args: 3, env: {A: b}}}"
    profrun -q -p p.yaml -j 2 -o whole --save-baseline b.json
    for i in 1 2 3 4; do profrun -q -p p.yaml --shard $i/4 -o shard$i; done
}

@test "each case has its regions, and a run folder of its own" {
    assert_equal "$(calls two/job "$BIN/whole") $(calls job "$BIN/whole/th_ree")" "2 3"
}

@test "shards, merged, equal the unsharded run" {
    run -0 profrun merge -p "$BIN/p.yaml" --baseline "$BIN/b.json" -o merged "$BIN"/shard*
    assert_line "no change"
    assert_equal "$(profrun report --format csv merged | sort)" "$(profrun report --format csv "$BIN/whole" | sort)"
}

@test "merge names a shard that is missing" {
    refused "shard 2 is missing" merge -o partial "$BIN"/shard{1,3,4}
}

@test "-r takes a case's name" {
    assert_equal "$(profrun diff -r two --format json "$BIN/b.json" "$BIN/whole" | jq -c '.regions | keys')" '["two/job"]'
}

@test "-r refuses a name that means nothing, beside one that does" {
    refused "no region named 'jbo'" report -r job -r jbo "$BIN/whole"
    refused "region named 'jbo'" diff -r job -r jbo "$BIN/b.json" "$BIN/whole"
}

@test "--case runs one, replaces the earlier run, and passes the whole baseline" {
    cp -r "$BIN/whole" out
    run -0 profrun -p "$BIN/p.yaml" -o out --case two --baseline "$BIN/b.json"
    assert_equal "$(ls out)" $'run.json\ntwo'
}

@test "one failing case does not lose the others" {
    profile "regions: [job]" "command: [$BIN/gate]" "cases: {bad: [-1], good: [2]}"
    measure
    assert_failure 9
    assert_says "case 'bad' failed"
    assert_equal "$(calls good/job)" 2
}

@test "profrun dies of the signal that killed a case" {
    profile "regions: [region]" "command: [$BIN/scenes]" "cases: {good: [plain], bad: [crash]}"
    run python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' profrun -p p.yaml -o out
    assert_line -- -11
    assert_equal "$(record .cases.bad.status)" 139
}

@test "a case may have its own command and folder, also under --against" {
    new_repository
    mkdir data && touch data/here
    with_spin a.c <<<'int access(const char *, int); __attribute__((noipa)) void job(int n) { spin(1000 * n); }
        int main(int count, char **words) { job(count); return access("here", 0) != WANTED; }'
    printf 'all:\n\tgcc -O2 -g -DWANTED=0 a.c -o inside\n\tgcc -O2 -g -DWANTED=-1 a.c -o outside\n' >Makefile
    profile "build: make" "command: [./outside, one]" "regions: [job]" "limits: {Ir: +1%}" \
        "cases: {usual: [two], own: {command: [./inside], args: [one], cwd: data}}"
    commit_all
    measure --against main
    assert_line "passed: 2 limits held"
    make -s
    assert_region usual/job 1 "$(raw_total job ./outside one two)"
    assert_region own/job 1 "$(raw_total job ./inside one)"
    profile "cases: {own: {command: [./inside], cwd: nowhere}}"
    refused "'cwd' is nowhere, which is not a folder" -p p.yaml
}
