#!/usr/bin/env bats
# The HTML page. What it shows in a browser is checked in page/, against the command line's figures.
load ../helpers
load ../history

setup_file() {
    cd "$BIN" || return
    mkdir src
    cp "$PROGRAMS/spin.h" .
    cp "$PROGRAMS"/reviewed/*.c src
    local keys=("stacks: 16" "events: [cache]" "reproducible: yes" "limits: {Ir: +1%}")
    gcc -O2 -g src/*.c -o app
    printf '%s\n' "regions: {job: job, steady: steady, dropped: left}" "${keys[@]}" >p.yaml
    profrun -q -p p.yaml -o old --save-baseline old.json ./app
    sed -i '2i /* Three lines\n * that move\n * the others. */' src/reviewed.c
    gcc -O2 -g -DAFTER src/*.c -o app
    printf '%s\n' "regions: {job: job, steady: steady, added: right}" "${keys[@]}" >p.yaml
    profrun -q -p p.yaml -o new ./app 2>/dev/null
    printf '%s\n' "regions: {job: job, calm: steady, dropped: left}" "${keys[@]}" >renamed.yaml
    profrun -q -p renamed.yaml -o renamed ./app 2>/dev/null
    gcc -O2 -g -pg src/*.c -o traced
    echo "{engine: uftrace, regions: [job], inner: yes}" >timed.yaml
    profrun -q -p timed.yaml -o timed ./traced
    printf '%s\n' "regions: [job]" "events: [cache]" >flat.yaml
    profrun -q -p flat.yaml -o inferred ./app

    {
        for i in $(seq 200); do echo "KEEP void bench_$i(void) { spin(${i}0); sink++; }"; done
        echo "int main(void) { $(printf 'bench_%s(); ' $(seq 200)) }"
    } | with_spin suite.c
    gcc -O1 -g suite.c -o suite
    echo "regions: {all: {each: 'bench_*'}}" >suite.yaml
    profrun -q -p suite.yaml -o many ./suite
    sed -i 's/0); sink++;/0); sink++; spin(500);/' suite.c
    gcc -O1 -g suite.c -o suite
    profrun -q -p suite.yaml -o more ./suite
    echo "{extends: suite.yaml, limits: {Ir: +1%}}" >strict.yaml
    g++ -O2 -g -pthread "$PROGRAMS/heap.cpp" -o allocating
    profrun -q -p heap -f main -o heap ./allocating >/dev/null
    /usr/bin/python3 -B "$ROOT/tests/page/samples.py"

    g++ -O2 -g "$PROGRAMS/suites/documents.cpp" -lbenchmark -o benchmarks
    echo "{harness: auto, events: [heap]}" >documents.yaml
    profrun -q -p documents.yaml -o documents ./benchmarks >/dev/null
    echo "{extends: documents.yaml, stacks: 40}" >stacked.yaml
    profrun -q -p stacked.yaml -r BM_parse -o stacked ./benchmarks >/dev/null
    echo "{regions: [sqlite3_step], events: [heap], stacks: 20}" >sqlite.yaml
    sed 's/60000/500/g' "$PROGRAMS/table.sql" >small.sql
    # A schema change makes sqlite3_step call itself, and a long expression makes its stacks deep.
    echo "create view deep as select $(printf 'abs(1 + %.0s' $(seq 15)) a $(printf ')%.0s' $(seq 15)) from t; alter table t rename to u;" >>small.sql
    profrun -q -p sqlite.yaml -o sqlite sqlite3 :memory: <small.sql >/dev/null 2>&1
    gcc -O2 -g "$PROGRAMS/words.c" -o words
    profrun -q -p "$ROOT/profiles/hot.yaml" -o demo ./words "$ROOT/README.md" >/dev/null

    with_spin sized.c <<'END'
#include <stdlib.h>
void *volatile kept;
KEEP void job(long n)
{
    kept = malloc(n);
    spin(100 * n);
    for (long i = 0; i < n * n / 10; i++) sink++;
}
int main(int c, char **v) { job(atol(v[1])); return 0; }
END
    gcc -O2 -g sized.c -o sizes
    echo "{regions: [job], events: [heap], sizes: [100, 200, 400, 800]}" >sized.yaml
    profrun -q -p sized.yaml -o sized ./sizes "{size}"

    mkdir repository && cd repository && history_project /dev/null
    edit '<img src=x onerror="document.title=1"></script>' '/end of parse/i\    spin(5000);'
    edit "break it" '1i#error secret'
    edit "mend it" '1d; /end of render/i\    spin(700);'
    edit "add more" '/end of render/i\    spin(701);'
}

in_browser() {
    command -v "$2" >/dev/null || skip "there is no $2"
    cd "$BIN" || return
    # A browser's sockets need a short path.
    BROWSER=$1 TMPDIR=/tmp /usr/bin/python3 -B -m unittest discover -s "$ROOT/tests/page"
}

@test "the page works in Chromium" {
    in_browser chromium chromedriver
}

# bats test_tags=long
@test "the page works in Firefox" {
    in_browser firefox geckodriver
}

# color_under PARENT: the color of work's frame under that caller, which is the next after the caller's.
color_under() { grep -A1 "<title>$1 " diff.svg | sed -n 's/.*<title>work .*fill="rgb(\([0-9,]*\))".*/\1/p'; }

@test "the differential svg colors each path by its own change" {
    profrun diff -r job --format svg -o diff.svg "$BIN/old" "$BIN/new"
    assert_regex "$(color_under left)" ',245$'
    assert_regex "$(color_under right)" '^245,'
    grep -q '<title>work .*this path .*, -50\.00%' diff.svg
}

@test "against a baseline, a function with two frames has no color, and the svg says why" {
    profrun diff -r job --format svg -o diff.svg "$BIN/old.json" "$BIN/new"
    assert_equal "$(color_under left) $(color_under right)" "228,228,228 228,228,228"
    grep -q "a baseline has no stacks" diff.svg
}

@test "a call tree keeps apart the namesakes that one function calls" {
    printf 'events: Ir\nfn=top\n1 1\ncfi=a.c\ncfn=f\ncalls=1 1\n1 10\ncfi=b.c\ncfn=f\ncalls=1 1\n1 20\nfl=a.c\nfn=f\n1 10\nfl=b.c\nfn=f\n1 20\n' >twins.out
    assert_equal "$(profrun export --format folded twins.out 2>/dev/null | xargs)" "top 1 top;f 20 top;f 10"
}

@test "stacks that are deeper than 'stacks' stay under their one root, with each function's own cost" {
    profrun export --format folded "$BIN/sqlite" >stacks 2>/dev/null
    assert_equal "$(grep -vc '^sqlite3_step[; ]' stacks)" 0
    grep -q ';(calls left out by .stacks.);' stacks
    assert_equal "$(awk '/;malloc [0-9]+$/ { sum += $NF } END { print sum }' stacks)" \
        "$(profrun report --format json --top 0 "$BIN/sqlite" 2>/dev/null | jq '.regions[].functions[] | select(.name == "malloc").self.Ir')"
}

@test "a deep stack is whole where one path leads to it, and otherwise lacks only its middle" {
    with_spin deep.c <<'END'
KEEP void again(int n) { if (n) again(n - 1); spin(100); }
KEEP void third(void) { again(2); sink++; }
KEEP void second(void) { third(); sink++; }
KEEP void first(void) { second(); sink++; }
KEEP void left(void) { first(); sink++; }
KEEP void right(void) { first(); sink++; }
KEEP void one(void) { left(); sink++; }
KEEP void both(void) { left(); right(); sink++; }
KEEP void top(void) { both(); sink++; }
int main(void) { one(); top(); return 0; }
END
    gcc -O1 -g deep.c -o deep
    profile "regions: [one, top]" "stacks: 2"
    measure ./deep
    stack_of() { profrun export --format folded -r "$1" out | sed -n 's/ \[inlined\]//g; s/;again [0-9]*$//p'; }
    assert_equal "$(stack_of one)" "one;left;first;second;third"
    assert_equal "$(stack_of top)" 'top;both;(calls left out by `stacks`);first;second;third'
}

@test "a function's callers add up to its cost, and its recursion is marked" {
    run profrun report -r sort --callers 'msort_with_tmp*' "$BIN/demo"
    assert_line --regexp '^ +[0-9,]+  msort_with_tmp.* msort_with_tmp.* \[recursive\]$'
    profrun report -r sort --format json --top 0 --callers 'msort_with_tmp*' "$BIN/demo" >callers.json
    assert_equal "$(jq '[.regions.sort.callers[].inclusive.Ir] | add' callers.json)" \
        "$(profrun report -r sort --format json "$BIN/demo" | jq '.regions.sort.functions[] | select(.name | startswith("msort_with_tmp")).inclusive.Ir')"
}

@test "under DHAT too, a call that is inlined has a row on its line and among the source's functions" {
    g++ -O2 -g -x c++ - -o parsing <<'END'
#include <vector>
static inline __attribute__((always_inline)) void fill(std::vector<int> &all) { all.reserve(1000); }
__attribute__((noipa)) int host() { std::vector<int> all; fill(all); return all.capacity() + *(volatile int *)all.data() * 0; }
int main() { return host() != 1000; }
END
    profrun -q --engine dhat -f host -o out ./parsing
    assert_equal "$(profrun report --by source --format json out | jq -c '[.regions.host.source_functions[] | select(.name | test("^(host|fill)")).inclusive.bytes]')" "[4000,4000]"
    assert_equal "$(profrun annotate --format csv out 2>/dev/null | grep ',fill' | cut -d, -f3)" 4000
}
