#!/usr/bin/env bats
# Reading a run by the functions of the source, and by the user's own lines.
load ../helpers

setup_file() {
    build gcc inlined.cpp
    COMPILER=clang++ build clang inlined.cpp
}

# view BY FILTER [RUN]: applies the filter to each region of that report.
view() { profrun report --by "$1" --format json "${3:-out}" | jq -r ".regions[] | $2"; }

own_cost() { view own "[.own_lines[] | select(.line == $1).cost.Ir] | add"; }

assert_views_add_up() {
    assert_equal "$(view source '[.source_functions[].self.Ir] | add')" "$(record '.regions[].totals.Ir')"
    assert_equal "$(view own '[.own_lines[].cost.Ir] | add')" "$(record '.regions[].totals.Ir')"
}

# build_strings PREFIX [LINES_ABOVE]: builds a program whose line 4 allocates if the prefix is long.
build_strings() {
    {
        printf '#include <string>%s\n' "${2:-}"
        echo '__attribute__((noinline)) size_t work(const char *s) { size_t n = 0;'
        echo '    for (int i = 0; i < 5000; i++)'
        echo "        n += (std::string(\"$1\") + s).size();"
        echo '    return n; }'
        echo 'int main() { return work("x") == 0; }'
    } >w.cc
    g++ -O2 -gdwarf-4 w.cc -o app
}

# Leaves the runs `before` and `after`, and the baseline b.json.
regress() {
    profile "{reproducible: yes, regions: [work], limits: {Ir: +1%}}"
    build_strings a
    profrun -q -p p.yaml -o before --save-baseline b.json ./app
    build_strings "a rather longer prefix:" "${1:-}"
    run profrun -q -p p.yaml -o after --baseline b.json ./app
}

@test "by source, each function has llvm-symbolizer's costs, and both views add up, once the program is gone" {
    for compiler in gcc clang; do
        cp "$BIN/$compiler" app
        "$ROOT/tests/source_sums.py" ./app >sums.json
        profrun -q -f main -f split -o out ./app
        rm app
        assert_views_add_up
        for name in checksum split body header; do
            assert_equal "$(view source ".source_functions[] | select(.name | startswith(\"$name(\")) | \"\(.self.Ir) \(.inclusive.Ir)\"" | head -1)" \
                "$(jq -r "to_entries[] | select(.key | test(\"^_Z[0-9]$name\")).value | \"\(.self) \(.total)\"" sums.json)"
        done
        assert_equal "$(view source '.functions[] | select(.name | startswith("split"))')" ""
    done
}

# bats test_tags=long
@test "both views add up for a whole Rust program, for recursion under LTO, and for every event" {
    rustc -C opt-level=3 -g "$PROGRAMS/iterators.rs" -o app
    profile "events: cache"
    measure ./app
    assert_views_add_up
    assert_equal "$(view own '[.own_lines[].cost.D1mr] | add')" "$(record .regions[].totals.D1mr)"
    assert_equal "$(view own '[.own_lines[].file | split("/")[-1]] | unique | join(" ")')" "??? iterators.rs"
    COMPILER=clang++ build orders orders.cpp -O3 -flto -fuse-ld=lld
    profile "regions: {a: settle, b: {functions: main, exclude: price_of}, c: nlohmann::basic_json::dump}" "stacks: 4"
    measure "$BIN/orders" 40
    assert_views_add_up
    assert_equal "$(profrun export --format folded -r a out | awk '{ sum += $NF } END { print sum }')" "$(total a)"
}

@test "an own line has the cost of all that it led to, by llvm-symbolizer, and the calls" {
    "$ROOT/tests/source_sums.py" "$BIN/gcc" >sums.json
    run profrun -f body -o out "$BIN/gcc"
    assert_line --regexp "%  split\(.*, most at inlined.cpp:26$"
    for line in 22 24 26; do
        assert_equal "$(own_cost $line)" "$(jq ".[\"inlined.cpp:$line\"].total" sums.json)"
    done
    assert_equal "$(view own '[.own_lines[].led_to.malloc] | add')" "$(of_function body malloc calls)"
    profrun report --by own --format csv out | sed -n 2p | grep -q '^body,.*/inlined.cpp,26,"split'
}

@test "a callback stays on its own line, and the library around it is charged to the caller" {
    cat >app.c <<'EOF'
#include <stdlib.h>
int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int values[1000];
__attribute__((noinline)) void order(void) {
    qsort(values, 1000, sizeof *values, compare);
    values[0] = 1;
}
int main(void) { for (int i = 0; i < 1000; i++) values[i] = i * 7919 % 1000; order(); }
EOF
    gcc -O2 -gdwarf-4 app.c -o app
    profrun -q -f order -o out ./app
    assert_equal "$(own_cost 2)" "$(raw_total compare ./app)"
    assert_near "$(own_cost 5)" $(($(total order) - $(own_cost 2))) 10
    assert_views_add_up
}

@test "own-code says what is the user's" {
    mkdir -p src vendor/src
    echo 'static inline void burn(int n) { for (volatile int i = 0; i < n; i++) continue; }' >vendor/src/burn.h
    printf '#include "../vendor/src/burn.h"\nint main(void) {\nburn(1000);\n}\n' >src/app.c
    gcc -O2 -gdwarf-4 src/app.c -o app
    first_line() { view own '.own_lines[0] | "\(.file | split("/")[-1]):\(.line)"'; }
    profrun -q -f main -o out ./app
    assert_equal "$(first_line)" burn.h:1
    for path in src/ ./src "$PWD/src/app.c"; do
        profile "regions: [main]" "own-code: [$path]"
        measure ./app
        assert_equal "$(first_line)" app.c:3
    done
    profile "regions: [main]" "own-code: nowhere/"
    measure ./app
    profrun report --by own out | grep -q "no line of your own code ran here"
    assert_views_add_up
}

@test "a failed limit names the line that was changed first, with what it led to" {
    regress
    assert_failure 122
    assert_regex "$(first_culprit)" "^  w.cc:4  \+1,[0-9,]+  .*malloc 0 → 10,000 calls"
    assert_equal "$(profrun diff --format markdown b.json after | grep '^###' | sed -n 2p)" "### work: your own lines, with the library code under them"
    assert_equal "$(profrun diff --format json before after | jq '[.regions.work.own_lines[].cost.delta] | add')" \
        $(($(total work after) - $(total work before)))
    assert_equal "$(jq -r '.regions.work.functions[].name' b.json | grep -c 'size()')" 0
}

@test "lines that an edit has moved are not blamed" {
    regress $'\n\n\n'
    assert_regex "$(first_culprit)" "^  w.cc:7  \+1,"
    refute_line --regexp "^  w.cc:[3-6]  \+[0-9]+,"
}

@test "diff takes --by, --hide, --sort and --threshold" {
    regress
    rows() { profrun diff --format json "${@:2}" before after | jq -r ".regions.work.$1"; }
    change=$(($(total work after) - $(total work before)))
    assert_equal "$(rows 'source_functions | map(.self.delta) | add' --by source)" "$change"
    (($(rows 'source_functions | length' --by source) > $(rows 'functions | length')))
    assert_equal "$(profrun diff --by source --format json b.json after | jq -r '.regions.work.source_functions[].name')" \
        "$(rows 'source_functions[].name' --by source)"
    assert_equal "$(rows 'objects[0].name' --by object)" libc.so.6
    assert_equal "$(rows 'source_files | map(.self.delta) | add' --by file)" "$change"
    assert_equal "$(rows 'functions | map(.name)| join(" ")' --hide '*' | grep -c malloc)" 0
    assert_equal "$(rows 'functions[0] | "\(.name) \(.inclusive.delta)"' --sort inclusive)" "work(char const*) $change"
    assert_equal "$(rows 'functions[].name' --sort name)" "$(rows 'functions[].name' | LC_ALL=C sort)"
    assert_equal "$(rows 'functions | map(.self.delta | fabs >= 250000) | unique[]' --threshold 10)" true
    run profrun diff --by own before after
    assert_says "w.cc:4"
    refute_output --partial "cost by function"
    refused "compare two run folders" diff --hide malloc b.json after
}

@test "a diff by own lines keeps the notes on its regions" {
    echo 'volatile int x; __attribute__((noinline)) void work(void) { x++; } int main(int n) { while (n--) work(); }' >app.c
    gcc -O2 -gdwarf-4 app.c -o app
    profrun -q -f work -o before ./app
    profrun -q -f work -o after ./app again
    run profrun diff --by own before after
    assert_says "app.c:1"
    assert_says "calls differ: 1 before, 2 now"
}

@test "trees, callers, callees and flame graphs show inlined frames, with true stacks too" {
    for stacks in "" "stacks: 20"; do
        profile "regions: [main]" "$stacks"
        measure "$BIN/gcc"
        checksum=$(view source '.source_functions[] | select(.name | startswith("checksum")).inclusive.Ir')
        assert_equal "$(profrun export --format folded out | awk '/^main;(body|header)[^;]*;checksum[^;]* \[inlined\]/ { sum += $NF } END { print sum }')" "$checksum"
        assert_equal "$(profrun export --format folded out | awk '{ sum += $NF } END { print sum }')" "$(total main)"
    done
    profrun report --tree out | grep -q ' split(.*) \[inlined\]$'
    profrun export --format svg out | grep -q '<title>split(.*) \[inlined\]'
    profrun export --format speedscope out | grep -q '"split([^"]*) \[inlined\]"'
    profrun report --callees body out | grep -q 'body(.*checksum(.*\[inlined\]$'
    assert_equal "$(profrun report --callers checksum --format json out | jq '[.regions.main.callers[] | select(.inlined).inclusive.Ir] | add')" "$checksum"
    profrun report --tree --hide 'std::*' out | grep -q ' split(.*) \[inlined\]$'
    run profrun report --tree --by function out
    refute_output --partial "[inlined]"
    run profrun export --format folded --by function out
    refute_output --partial "[inlined]"
}

@test "annotate leads with the user's lines and files, and knows an inlined function" {
    profrun -q -f body -o out "$BIN/gcc"
    run profrun annotate out
    assert_line --index 2 --regexp "inlined.cpp:26 +split"
    assert_equal "$(grep -m1 '^/.* Ir$' <<<"$output" | cut -d: -f1)" "$PROGRAMS/inlined.cpp"
    run profrun annotate out split
    assert_line --regexp "→ .*operator\+=\(char\) \(inlined\)"
}

@test "frames survive merging, and callgrind_annotate reads past them" {
    profrun -q -f split -o one "$BIN/gcc"
    profrun merge -q -o out one one
    assert_views_add_up
    assert_equal "$(record .regions.split.inlined_cost.Ir)" $((2 * $(total split one)))
    assert_equal "$(view own '.own_lines[0].cost.Ir')" $((2 * $(view own '.own_lines[0].cost.Ir' one)))
    run --separate-stderr callgrind_annotate --auto=no out/callgrind.out.split
    assert_equal "$stderr" ""
    assert_equal "$(awk '/PROGRAM TOTALS/ { gsub(",", "", $1); print $1 }' <<<"$output")" "$(total split)"
    sed -i '0,/^#frame=.*/s//#frame=99999/' out/callgrind.out.split
    refused "this #frame comment is malformed" report --by source out
}

@test "a program with no debug information is shown by its real functions" {
    g++ -O2 "$PROGRAMS/inlined.cpp" -o app
    run profrun -f body -o out ./app
    assert_line --regexp "%  body\(.*\)$"
    assert_views_add_up
    assert_equal "$(view source .source_functions)" "$(view function .functions)"
}

@test "a file is one file, however the compiler spelled its path" {
    mkdir src build
    cat >src/app.cpp <<'END'
#include <vector>
std::vector<int> numbers;
__attribute__((noinline)) void work()
{
    for (int i = 0; i < 100; i++)
        numbers.push_back(i);
}
int main() { work(); }
END
    g++ -O2 -g src/app.cpp -o plain
    (cd build && g++ -O2 -g ../src/app.cpp -o ../from_beside)
    g++ -O2 -g -fdebug-prefix-map="$PWD"=. src/app.cpp -o remapped
    for program in plain from_beside remapped; do
        profrun -q -f work -o "$program.run" "./$program"
        profrun report --by own --format json "$program.run" | jq -c '[.regions.work.own_lines[] | [.line, .cost.Ir]]' >"$program.lines"
        assert_equal "$(profrun annotate "$program.run" 2>/dev/null | grep -c 'app\.cpp: ')" 1
        cmp plain.lines "$program.lines"
    done
}
