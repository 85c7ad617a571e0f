#!/usr/bin/env bats
# `sizes`, the order that is fitted, and limits on growth.
load ../helpers

SIZES=(--sizes "1000,2000,4000,8000")

setup_file() {
    build orders orders_of_growth.cpp
    cd "$BIN" || return
    printf '%s\n' "regions: {work: {each: 'work_*'}, fill: {each: 'fill_*'}}" "events: [heap]" >all.yaml
    command profrun -q -p all.yaml -o plain "${SIZES[@]}" ./orders "{size}" 2>/dev/null
    command profrun -q -p all.yaml -o set-up "${SIZES[@]}" ./orders "{size}" set-up 2>/dev/null
    with_spin shaped.c <<'END'
#include <stdio.h>
#include <stdlib.h>
KEEP void job(long n) { spin(n); }
int main(int c, char **v) { char text[99]; job(atol(c == 1 ? getenv("N") : *v[1] == '-' ? fgets(text, 99, stdin) : v[1])); return 0; }
END
    gcc -O2 -g shaped.c -o shaped
}

# growth RUN FILTER [OPTION...]
growth() { profrun report --format json --top 1 "${@:3}" "$1" | jq -r ".growth | $2"; }
line_of() { echo "orders_of_growth.cpp:$(grep -n "$1" "$PROGRAMS/orders_of_growth.cpp" | cut -d: -f1)"; }

# shaped_as COST...: a run at four sizes in which job has these costs.
shaped_as() {
    local size=1000 cost
    for cost; do
        echo "$cost" >"cost-$size"
        size=$((2 * size))
    done
    profile "stdin: 'cost-{size}'"
    measure -f job --limit "growth:n^3" "${SIZES[@]}" "$BIN/shaped" -
}

@test "each algorithm gets its order, or a pair that holds it, with a large constant set-up and without" {
    for folder in plain set-up; do
        orders=$(growth "$BIN/$folder" 'map_values(.order)')
        for known in "search:log n" scan:n "qsort:n log n" "sort:n log n" "map:n log n" "strcat:n^2" "product:n^3"; do
            jq -e --arg name "work_${known%:*}" --arg order "${known#*:}" '.[$name] | split(" or ") | index($order)' <<<"$orders" ||
                fail "$folder: $known, in $orders"
        done
        assert_equal "$(jq -c '[.work_search, .work_scan, .work_qsort, .work_strcat, .fill_vector]' <<<"$orders")" '["log n","n","n log n","n^2","n"]'
    done
    (($(total 1000/work_search "$BIN/set-up") > 20 * $(total 8000/work_search "$BIN/plain")))
}

@test "a size is a case like any other, with plain callgrind's total" {
    assert_equal "$(total 4000/work_product "$BIN/plain")" "$(raw_total work_product "$BIN/orders" 4000)"
    assert_equal "$(growth "$BIN/plain" '.work_product.sizes[2] | "\(.size) \(.totals.Ir)"')" "4000 $(total 4000/work_product "$BIN/plain")"
}

@test "a library's growth is laid to the line that calls it, worst line first" {
    assert_equal "$(growth "$BIN/set-up" '.work_strcat | [(.exponent | round), (.own_lines[0] | (.file | sub(".*/"; "")) + ":\(.line)", (.exponent | round))] | join(" ")')" \
        "2 $(line_of 'strcat(text') 2"
    assert_regex "$(profrun report -r work_qsort "$BIN/plain")" "$(line_of ' qsort(') grows as n log n, and is [0-9]+% at 8,000 .* through qsort"
}

@test "without debug information, the function that calls the library is named" {
    strip --strip-debug "$BIN/orders" -o app
    run -122 profrun -f work_strcat "${SIZES[@]}" --limit growth:n ./app "{size}"
    assert_regex "$(first_culprit)" "^  work_strcat grows as n\^2, and is (9[0-9]|100)% at 8,000  \(through str"
}

@test "a quadratic line that is 5% of the largest run fails growth: n log n, and is named" {
    for set_up in "" set-up; do
        run profrun -f work_slight -o out "${SIZES[@]}" --limit "growth:n log n" "$BIN/orders" "{size}" $set_up
        assert_failure 122
        assert_line "limit exceeded: region 'work_slight': Ir grows as n^2; the limit is n log n"
        assert_regex "$(first_culprit)" "$(line_of 'j += 12') grows as n\^2, and is [2-5]% at 8,000"
        assert_line --regexp "^8,000 +[0-9,]+ +[12]\.[0-9]{2}×$"
        refute_output --partial warning
    done
    assert_equal "$(growth "$BIN/plain" '[.work_slight.own_lines[] | select(.order == "n^2").percent] | add | round')" 5
    run profrun diff --limit "growth:n^2" out out
    assert_line "passed: 1 limit held"
}

@test "push_back and hash tables never fail growth: n, over seeded choices of sizes" {
    profile "regions: {fill: {each: 'fill_*'}}" "events: [heap]" "env: {ONLY_FILLS: 1}" "limits: {growth: {Ir: n, bytes: n, blocks: n, peak: n}}"
    holds() {
        run profrun -p p.yaml -o out -j 2 --sizes "$1" "$BIN/orders" "{size}"
        assert_line "passed: 24 limits held" || fail "with the sizes $1"
    }
    for seed in $(seq "${GROWTH_SEEDS:-20}"); do
        sizes=$(/usr/bin/python3 -c "
import random
random.seed($seed)
sizes = [1]
while len(sizes) < 4 or sizes[-1] < 8 * sizes[0]:
    sizes = sorted({round(200 * 100 ** random.random()) for _ in range(random.choice([4, 4, 5]))})
print(*sizes)")
        holds "$sizes"
    done
    # At these, the table that is reserved is fuller at each size than at the last.
    holds "390 581 902 1161 5988"
}

@test "n log n fails growth: n, where the counts show it" {
    run -122 profrun diff -r work_qsort --limit growth:n "$BIN/plain" "$BIN/plain"
    assert_says "Ir grows as n log n; the limit is n"
}

@test "the heap's events have orders and limits of their own" {
    assert_equal "$(growth "$BIN/plain" .fill_vector.order -e blocks), $(growth "$BIN/plain" .fill_vector.order -e bytes)" "log n, n"
    run -122 profrun -p heap -f fill_unordered -o out "${SIZES[@]}" --limit "growth:log n" --limit "growth(unfreed):1" "$BIN/orders" "{size}"
    assert_line "limit exceeded: region 'fill_unordered': bytes grows as n; the limit is log n"
    assert_line "failed: 1 limit exceeded, in 'fill_unordered'"
}

# bats test_tags=callgrind
@test "under callgrind, libc's change of method for large copies is no leap" {
    run -122 profrun -f fill_vector -f work_strcat -o out "${SIZES[@]}" --limit growth:n "$BIN/orders" "{size}"
    assert_line "failed: 1 limit exceeded, in 'work_strcat'"
}

@test "too few sizes, too narrow a range, and no sizes pass no limit, and say what to change" {
    run -122 profrun -f job --sizes 1000,4000,16000 --limit growth:n "$BIN/shaped" "{size}"
    assert_says "only 3 sizes, and fitting an order needs at least four, such as 1000, 2000, 4000 and 8000"
    run -122 profrun -f job --sizes 1000,2000,4000,7999 --limit growth:n "$BIN/shaped" "{size}"
    assert_says "at least eight times its smallest"
    run -122 profrun -f job --limit growth:n "$BIN/shaped" 5
    assert_says "give at least four \`sizes\`"
    run -0 profrun -f job -o out --sizes 1000,2000 "$BIN/shaped" "{size}"
    assert_equal "$(growth out .job.order)" null
    run -0 profrun -p "$BIN/all.yaml" --sizes 100,200 "$BIN/orders" "{size}"
    assert_line --regexp "has no known order: it has only 2 sizes.*in 14 regions"
}

@test "counts that fit no order pass no limit" {
    shaped_as 30000 90000 2000 80000
    assert_failure 122
    assert_says "fit no order, since they fall from the size 2,000 to 4,000"
    shaped_as 1000 2000 4000 900000
    assert_failure 122
    assert_says "leap from the size 4,000 to 8,000"
    shaped_as 10 1000 100000 10000000
    assert_failure 122
    assert_says "faster than n^3"
    shaped_as 5000 5000 5000 5000
    assert_success
    assert_line "Ir does not grow"
}

@test "the size stands in command, env and stdin, with or without quotes, for each case" {
    for size in 1 2; do echo "input $size" >"in-$size"; done
    # shellcheck disable=SC2016 # the shell expands it
    profile "sizes: [2, 1]" "command: [sh, -c, 'echo \$0 \$N \$(cat)', {size}]" "env: {N: {size}}" "stdin: 'in-{size}'" "cases: {a: [], b: {env: {N: 'x{size}'}}}"
    run --separate-stderr profrun -p p.yaml -o out
    assert_output "$(printf '%s\n' "1 1 input 1" "2 2 input 2" "1 x1 input 1" "2 x2 input 2")"
    assert_equal "$(growth out 'keys | join(" ")'), $(record '.regions | keys | join(" ")')" "a/p b/p, a-1/p a-2/p b-1/p b-2/p"
}

@test "sizes that reach no program, or are no sizes, are refused" {
    refused "nothing gives them to the program" "${SIZES[@]}" "$BIN/shaped" 5
    refused "write 1000 or 1k, and not 1,000" --sizes "1,000, 2,000" "$BIN/shaped" "{size}"
    refused "the size 1k is given twice" --sizes 1000,1k "$BIN/shaped" "{size}"
    refused "must be a whole number from 1" --sizes 0,1 "$BIN/shaped" "{size}"
    refused "'2^n' is not an order of growth" --limit "growth:2^n" "$BIN/shaped" 5
    refused "a time varies too much" --engine uftrace -f job --limit growth:n "${SIZES[@]}" "$BIN/shaped" "{size}"
}

@test "shards leave growth to merge, and a baseline keeps the sizes" {
    profile "regions: [job]" "sizes: 1k, 2k, 4k, 8k" "command: [$BIN/shaped]" "env: {N: '{size}'}" "limits: {growth: log n}"
    for shard in 1 2; do profrun -q -p p.yaml --shard $shard/2 -o shard-$shard; done
    run -122 profrun merge -p p.yaml -o merged shard-1 shard-2
    assert_says "Ir grows as n; the limit is log n"
    profrun accept saved.json merged
    run -122 profrun diff -p p.yaml saved.json saved.json
    assert_says "give the run's folder"
}

@test "a suite's families have sizes, and its other tests are left alone" {
    build families suites/families.cpp -lbenchmark
    run -122 profrun --harness auto -o out --limit growth:n "$BIN/families"
    assert_line "failed: 1 limit exceeded, in 'Square/{size}/{size}'"
    assert_equal "$(growth out 'map_values([.order, .sizes[].size]) | tojson')" '{"Linear":["n",8,64,512,4096],"Square/{size}/{size}":["n^2",32,64,128,256]}'
    run -122 profrun diff -r Plain --limit growth:n out out
    assert_says "no tests differ from it only by a size"
    for name in Linear Linear/64; do
        profile "regions: {$name: {limits: {growth: log n}}}"
        run -122 profrun diff -p p.yaml out out
        assert_line "failed: 1 limit exceeded, in 'Linear'"
    done
    profile "harness: auto" "regions: {Linear: {limits: {growth: n}}, Plain: {limits: {growth: n}}}"
    measure "$BIN/families"
    assert_failure 122
    assert_says "the growth of region 'Plain' is not known"
    refute_output --partial "no test named"
}

@test "under --against, a line whose order rose is named, and one that only moved is not" {
    new_repository
    with_spin app.c <<'END'
#include <stdlib.h>
KEEP void job(long n)
{
    for (long i = 0; i < n * n / 200; i++) sink++;
    for (long i = 0; i < n * 10; i++) sink--;
}
int main(int c, char **v) { job(atol(v[1])); return 0; }
END
    printf 'app\nout\nprofrun.out\n' >.gitignore
    commit_all
    sed -i 's/n \* 10;/n * 10 + n * n \/ 900;/; 1a/* This moves the others. */' app.c
    run profrun -f job "${SIZES[@]}" --against main --build "gcc -O2 -g app.c -o app" ./app "{size}"
    assert_success
    assert_equal "$(grep -c "order of Ir rose" <<<"$output")" 1
    assert_says "region 'job': the order of Ir rose from n: app.c:7 grows as n^2"
}
