#!/usr/bin/env bats
# What an output may replace, and what one that is made to be shared may hold.
load ../helpers

setup_file() { build jobs jobs.c; }

# leaves_whole FILE KIND ARG...
leaves_whole() {
    cp "$1" before
    refused "which is $2" "${@:3}"
    cmp before "$1"
}

@test "a summary replaces no program, input or file of profrun's" {
    cp "$BIN/jobs" .
    printf '#!/bin/sh\n' >script
    for name in input.txt stdin.txt case.txt base; do echo "{}" >$name; done
    profile "extends: ./base" "regions: [work_a]" "cases: {one: {args: [--in=case.txt]}}"
    profrun -q -f work_a -o out --save-baseline b.json ./jobs a1
    cp out/callgrind.out.work_a copy
    leaves_whole jobs "a program" -f work_a --summary ./jobs a1
    leaves_whole script "a program" --summary script ./jobs
    leaves_whole b.json "a baseline" -f work_a --baseline b.json --summary b.json ./jobs a1
    leaves_whole p.yaml "a profile" --summary p.yaml ./jobs
    leaves_whole copy "a callgrind file" merge -o merged --summary copy out
    leaves_whole out/run.json "part of a run" merge -o merged --summary out/run.json out
    leaves_whole input.txt "an input" --summary ./input.txt ./jobs input.txt
    # shellcheck disable=SC2094 # that is the fault which is refused
    leaves_whole stdin.txt "an input" --summary stdin.txt ./jobs <stdin.txt
    for name in case.txt base; do leaves_whole $name "an input" -p p.yaml --summary $name ./jobs; done
    ln -s jobs link.md
    leaves_whole jobs "a program" --summary link.md true
    refused "both name new.json" --summary new.json --save-baseline ./new.json ./jobs
    [ ! -e new.json ]
}

@test "nor do export and diff" {
    cp "$PROGRAMS/jobs.c" .
    gcc -O1 -g -pthread jobs.c -o jobs
    profrun -q -f work_a -o out --save-baseline b.json ./jobs a1
    printf 'events: Ir\nfn=f\n1 1\n' >other.out
    leaves_whole jobs "a program" export --format html -o jobs out
    leaves_whole jobs.c "an input" export --format html -o jobs.c out
    leaves_whole other.out "an input" export --format dot -o other.out other.out
    leaves_whole out/callgrind.out.work_a "part of a run" export --format svg -o out/callgrind.out.work_a out
    leaves_whole b.json "a baseline" diff -o b.json out
    for _ in first again; do profrun diff --format json -o changes.json b.json out; done
    leaves_whole out/run.json "the baseline" -f work_a -o out --baseline ./out ./jobs a2
}

@test "--dry-run writes nothing" {
    echo notes >NOTES.md
    profrun -q -n -f work_a --summary NOTES.md --save-baseline b.json -o out "$BIN/jobs"
    run -125 profrun -n -f no_such --summary NOTES.md "$BIN/jobs"
    assert_equal "$(ls -A): $(<NOTES.md)" "NOTES.md: notes"
}

@test "a summary never shows an earlier verdict, even after a mistake in the command or the profile" {
    echo "regions: [" >p.yaml
    for mistake in --no-such-option -pp.yaml; do
        profrun -q -f work_a --limit Ir:1M --summary s.md "$BIN/jobs" a1
        grep -q Passed s.md
        run -125 profrun $mistake --summary s.md "$BIN/jobs" a1
        assert_equal "$(head -1 s.md)" "### ❌ Failed: profrun could not do its job"
    done
    echo notes >s.md
    run -125 profrun --no-such-option --summary s.md
    assert_equal "$(<s.md)" notes
}

@test "what is made to be shared holds no argument and no path of the home folder" {
    export HOME=$PWD/private-person
    mkdir -p "$HOME/project"
    cd "$HOME/project"
    cp "$PROGRAMS/jobs.c" .
    gcc -O1 -g -pthread "$PWD/jobs.c" -o jobs
    profile "regions: {work_a: work_a, '$HOME/named': work_b}" "valgrind: {args: [--extra-debuginfo-path=$HOME/debug]}"
    secret=a0--password=hunter2
    profrun -q -p p.yaml -o "$PWD/old" --save-baseline "$PWD/b.json" "$PWD/jobs" a1 b1 $secret
    run -122 profrun -p p.yaml -o "$PWD/new" --baseline "$PWD/b.json" --limit Ir:+1% --summary shared.1 "$PWD/jobs" a2 b1 $secret
    assert_line "failed: 1 limit exceeded, in 'work_a'"
    run -125 profrun -f no_such --summary shared.2 "$PWD/jobs" $secret
    profrun -q -p p.yaml --summary shared.3 -o "$PWD/plain" "$PWD/jobs" a1 b1 $secret
    for format in html svg bencher github; do profrun export -q --format $format -o shared.$format new; done
    for format in html markdown; do profrun diff --format $format -o shared.diff.$format "$PWD/old" "$PWD/new"; done
    for verb in report annotate; do profrun $verb -q --format markdown "$PWD/new" >shared.$verb; done
    # The page still has the source, and the run folder has all.
    grep -q 'sink += i' shared.html
    grep -q "private-person.*" new/run.json
    grep -q hunter2 new/run.json
    run -1 grep -lE "private-person|hunter2" b.json shared.*
}

@test "a baseline holds no path from valgrind's options" {
    profile "regions: [work_a]" "valgrind: {args: [--extra-debuginfo-path=$PWD/debug]}"
    profrun -q -p p.yaml --save-baseline b.json "$BIN/jobs" a1
    assert_regex "$(jq -r .fingerprint.settings b.json)" ', --extra-debuginfo-path=PATH$'
    run -1 grep "$PWD" b.json
}

@test "a baseline with a byte-order mark is not replaced either" {
    profrun -q -f work_a --save-baseline b.json "$BIN/jobs" a1
    sed -i '1s/^/\xef\xbb\xbf/' b.json
    leaves_whole b.json "a baseline" -f work_a --summary b.json "$BIN/jobs" a1
}
