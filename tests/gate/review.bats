#!/usr/bin/env bats
# What a reviewer reads: the verdict, renames, and baselines.
load ../helpers

setup_file() {
    build containers suites/containers.cpp -lbenchmark
    cd "$BIN" || return
    profrun -q --harness auto --one-process -o before --save-baseline before.json ./containers
}

# regions NAME=TURNS...: a program with a region of each name.
regions() {
    local pair calls=
    for pair; do
        echo "__attribute__((noipa)) void ${pair%=*}(void) { spin(${pair#*=}); }"
        calls+="${pair%=*}(); "
    done >functions.h
    with_spin app.c <<<"#include \"functions.h\"
int main(void) { $calls}"
    gcc -O2 -g app.c -o app
    profile "regions: {all: {each: 'r_*'}}" "reproducible: yes" "limits: {Ir: +1%}"
}

@test "Markdown begins with the verdict, marks each region that moved, and folds the rest" {
    regions r_same{1..20}=1000 r_fails=2000 r_rose=30000 r_fell=4000
    measure --save-baseline b.json ./app
    regions r_same{1..20}=1000 r_fails=2100 r_rose=30010 r_fell=3900 r_new=5000
    run -122 profrun -p p.yaml -o out --baseline b.json --allow-new --format markdown --summary summary.md ./app
    assert_equal "$output" "$(<summary.md)"
    assert_line --index 0 "### ❌ Failed: 1 limit exceeded, in 'r_fails'"
    shown=$(sed '/^<details>/,/^<\/details>/d' summary.md)
    assert_equal "$(awk -F' \\| ' '/^\| [^ ]/ { print substr($1, 3), $2 }' <<<"$shown" | xargs)" "❌ r_fails 🔺 r_rose 🟢 r_fell 🆕 r_new"
    assert_equal "$(grep -c r_same summary.md)" 1
    assert_line --regexp "^✅ no change in 20 regions"
    (($(wc -l <<<"$shown") < 25))
    assert_equal "$(grep -c '^<details>' summary.md) $(grep -c '^</details>' summary.md)" "3 3"
    assert_equal "$(profrun diff -p p.yaml --allow-new --format json b.json out | jq .passed)" false
}

@test "Markdown fits a comment however many regions fail, and keeps names as text" {
    mapfile -t pairs < <(printf 'r_with_a_name_of_some_length_%d=1000\n' {1..300})
    regions "${pairs[@]}"
    measure --save-baseline b.json ./app
    regions "${pairs[@]/=1000/=2000}"
    measure --baseline b.json --summary summary.md ./app
    (($(wc -c <summary.md) < 65536))
    grep -q "There is no room for the details of" summary.md
    printf 'events: Ir\nfn=f\n1 5\n' >a.out
    printf 'events: Ir\nfn=f\n1 9\n' >'<b>|@x'
    run profrun diff --format markdown a.out '<b>|@x'
    refute_output --regexp '<b>|@x'
}

@test "--allow-new passes a region that a baseline lacks, but not one that the run lacks" {
    regions r_one=1000 r_two=2000
    measure --save-baseline b.json ./app
    regions r_one=1000 r_two=2000 r_three=3000
    run -122 profrun -p p.yaml -o out --baseline b.json ./app
    run -0 profrun diff -p p.yaml --allow-new b.json out
    run -122 profrun diff --limit Ir:7000 --allow-new b.json out
    regions r_one=1000 r_three=3000
    run -122 profrun -p p.yaml --allow-new --baseline b.json ./app
}

@test "a renamed function is shown as renamed, once" {
    build gate gate.c
    sed 's/\bsecond\b/latter/' "$PROGRAMS/gate.c" >gate.c
    gcc -O2 -gdwarf-4 -I"$PROGRAMS" gate.c -o renamed
    profrun -q -f job -o old --save-baseline b.json "$BIN/gate" 20
    profrun -q -f job -o new ./renamed 20
    for old in old b.json; do
        run profrun diff $old new
        assert_line --regexp " 0 +0% +20  latter \(renamed from second\)$"
        refute_output --regexp "vanished|your own lines"
    done
    assert_equal "$(profrun diff --format json old new | jq -c '[.regions.job.functions[] | [.name, .status, .renamed_from]]')" \
        '[["latter","changed","second"]]'
}

@test "functions that only look alike are not taken for renamed" {
    printf 'events: Ir\nfl=x.c\nfn=a\n1 5\nfn=b\n2 5\nfn=c\n3 7\n' >old.out
    printf 'events: Ir\nfl=x.c\nfn=d\n1 5\nfl=y.c\nfn=e\n3 7\n' >new.out
    run -0 profrun diff old.out new.out
    refute_output --partial renamed
}

@test "a large gain prompts for accept, which takes the finished run" {
    regions r_one=1000 r_two=2000
    measure --save-baseline b.json ./app
    regions r_one=990 r_two=2000
    measure --baseline b.json ./app
    refute_output --partial accept
    regions r_one=500 r_two=2000
    measure -q --baseline b.json -r r_one ./app
    assert_line --regexp "fell by 50%.*: profrun accept b.json out$"
    profrun accept b.json out
    measure --baseline b.json ./app
    assert_line "no change"
}

@test "accept refuses a run that failed, and a file that is no baseline" {
    build gate gate.c
    run -123 profrun -f job -o out "$BIN/gate" 0
    refused "the region 'job' measured nothing" accept b.json out
    echo '{"name": "mine"}' >package.json
    refused "replaces only a baseline" accept package.json "$BIN/before"
    [ ! -e b.json ]
}

@test "a baseline of 24 benchmarks is short, has each total beside its name, and gives what its run gives" {
    (($(wc -l <"$BIN/before.json") < 1500))
    assert_equal "$(sed -n 's/^ *"\(.*\)": {"totals": {"Ir": \([0-9]*\).*/\1 \2/p' "$BIN/before.json")" \
        "$(record '.regions | to_entries[] | "\(.key) \(.value.totals.Ir)"' "$BIN/before" | LC_ALL=C sort)"
    sed 's/numbers\[number\]++/numbers[number] += std::to_string(number).size()/; 1i // a line that moves the others' "$PROGRAMS/suites/containers.cpp" >containers.cpp
    g++ -O2 -gdwarf-4 containers.cpp -lbenchmark -o containers
    profrun -q --harness auto --one-process -o after ./containers
    for by in function source own; do
        changes() { profrun diff --by $by --format json "$1" after | jq -c 'del(.. | .lines?)'; }
        assert_equal "$(changes "$BIN/before.json")" "$(changes "$BIN/before")"
    done
    # Saving some regions anew leaves the others as they were.
    cp "$BIN/before.json" again.json
    profrun accept -r BM_sort/10 again.json "$BIN/before"
    cmp again.json "$BIN/before.json"
}
