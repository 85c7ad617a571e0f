#!/usr/bin/env bats
# A region's total and calls, against plain valgrind.
load ../helpers
# bats file_tags=both

setup_file() {
    build nested nested.c
    build loop loop.cpp
    build shapes shapes.c "$PROGRAMS/twin.c" -fno-semantic-interposition -Wl,-z,now
}

# bats test_tags=long
@test "three nested regions of sqlite3, in one run, each equal a toggle run" {
    local names=(sqlite3_prepare_v2 sqlite3_step sqlite3BtreeInsert)
    profile "regions: [$(IFS=, && echo "${names[*]}")]" "stdin: $PROGRAMS/table.sql"
    # The size of the environment moves the stack, and with it a few counts.
    run env -i PATH="$PATH" TMPDIR="$TMPDIR" profrun -p p.yaml -o out sqlite3 :memory:
    assert_success

    local valgrind
    valgrind=$(record '.engine.command[0]')
    for name in "${names[@]}"; do
        env -i PATH="$PATH" TMPDIR="$TMPDIR" "$valgrind" -q --tool=callgrind --callgrind-out-file="raw.$name" \
            --separate-callers=24 --toggle-collect="$name" sqlite3 :memory: <"$PROGRAMS/table.sql"
        assert_equal "$(total "$name")" "$(file_total "raw.$name")"
        assert_equal "$(file_total "out/callgrind.out.$name")" "$(total "$name")"
        (($(record ".regions.$name.estimated") * 100 < $(total "$name")))
        run --separate-stderr callgrind_annotate "out/callgrind.out.$name"
        assert_success
        assert_equal "$stderr" ""
    done
    # These are called from sqlite3_step too, hundreds of thousands of times.
    for inner in sqlite3DbMallocRawNN sqlite3_mutex_enter; do
        expected=$(profrun report --format json raw.sqlite3_prepare_v2 | jq "[.regions[].functions[] | select(.name == \"$inner\").calls] | add")
        ((expected > 0 && expected < 5000))
        assert_near "$(of_function sqlite3_prepare_v2 "$inner" calls)" "$expected" 1
    done
}

@test "regions that call each other do not subtract" {
    profile "regions: {outer: outer, inner: inner, both: [outer, inner], all: }"
    measure "$BIN/nested"
    assert_success
    outer=$(raw_total outer "$BIN/nested") inner=$(raw_total inner "$BIN/nested")
    assert_region outer 1 "$outer"
    assert_region inner 3 "$inner"
    assert_region both 2 $((outer + inner / 3))
    assert_equal "$(of_function outer shared calls)" 3
    assert_equal "$(total both)" "$(file_total out/callgrind.out.both)"
    (($(total all) > 20 * outer))
}

@test "toggle-collect is one region, named after the profile" {
    profile "toggle-collect: [outer, inner]"
    measure "$BIN/nested"
    assert_region p 2 $(($(raw_total outer "$BIN/nested") + $(raw_total inner "$BIN/nested") / 3))
}

# bats test_tags=long
@test "a C++ function is found by its plain name, a million times" {
    profrun -q -f foo -o out "$BIN/loop" >/dev/null
    assert_region foo 1048576 "$(raw_total 'foo(int)' "$BIN/loop")"
}

@test "mutual recursion counts each instruction once" {
    profile "regions: {even: even, both: [even, odd]}"
    measure "$BIN/shapes"
    even=$(raw_total even "$BIN/shapes")
    assert_region even 2 "$even"
    # even(40) and odd(3) are main's only calls of them, so main's view is the answer.
    plain_callgrind "$BIN/shapes"
    from_main=$(profrun report --format json --callees main raw.out | jq '[.regions[].callees[] | select(.callee == "even" or .callee == "odd").inclusive.Ir] | add')
    assert_region both 2 "$from_main"
    assert_equal "$(of_function even even inclusive.Ir)" "$even"
}

@test "direct recursion is one call, and its stacks begin at the region's entry" {
    for stacks in 0 1 8; do
        profile "regions: {a: countdown, b: counts_down, c: {functions: countdown, within: counts_down}}" "stacks: $stacks"
        measure "$BIN/shapes"
        assert_region a 2 "$(raw_total countdown "$BIN/shapes")"
        assert_region b 1 "$(raw_total counts_down "$BIN/shapes")"
        assert_region c 1 $(($(total b) - $(of_function b counts_down self.Ir)))
    done
    assert_equal "$(profrun export --format folded --by function -r b out | cut -d' ' -f1 | xargs)" "counts_down counts_down;countdown counts_down;countdown;leaf"
}

@test "two static functions of one name, one inside the other" {
    run profrun -f twin -o out "$BIN/shapes"
    assert_success
    # The inner twin runs twice, once under the outer. Toggles subtract that call.
    inner=$((($(raw_total other_file "$BIN/shapes") - $(of_function twin other_file self.Ir) * 2) / 2))
    assert_region twin 2 $(($(raw_total twin "$BIN/shapes") + inner))
}

@test "a wildcard over 200 functions that share prefixes and call one another" {
    {
        echo "#include \"$PROGRAMS/spin.h\""
        for i in $(seq 200); do echo "KEEP void fn$i(void);"; done
        for i in $(seq 200); do
            echo "void fn$i(void) { spin($i); $( ((i * 2 <= 200)) && echo "fn$((i * 2))();") $( ((i % 7 == 0 && i < 200)) && echo "fn$((i + 1))();") sink++; }"
        done
        echo "KEEP void all(void) { $(for i in $(seq 1 2 200); do echo "fn$i();"; done) sink++; } int main(void) { all(); }"
    } >many.c
    gcc -O1 many.c -o many
    profile "regions: {many: {functions: 'fn*', object: many}, all: all}"
    measure ./many
    assert_success
    assert_region many 100 $(($(raw_total all ./many) - $(of_function all all self.Ir)))
    assert_equal "$(record .regions.many.estimated)" 0
}

@test "longjmp, a tail call and _exit close a region" {
    profile "regions: [jumps_out, tail_caller, exits]"
    measure "$BIN/shapes"
    for name in jumps_out tail_caller exits; do assert_region $name 1 "$(raw_total $name "$BIN/shapes")"; done
}

@test "within and exclude are exact" {
    profile "regions:" "  under: {functions: query, within: handle}" "  quiet: {functions: query, exclude: log_line}" \
        "  both: {functions: query, within: handle, exclude: [log_line]}" "  handle: handle" "  rest: {exclude: main}" "  all:"
    measure "$BIN/shapes"
    assert_success
    log=$(raw_total log_line "$BIN/shapes")
    under=$(($(raw_total handle "$BIN/shapes") - $(of_function handle handle self.Ir)))
    assert_region under 2 "$under"
    assert_region quiet 3 $(($(raw_total query "$BIN/shapes") - log))
    assert_region both 2 $((under - 2 * log / 3))
    assert_equal "$(total rest)" $(($(total all) - $(of_function all main inclusive.Ir)))
    assert_equal "$(of_function quiet query inclusive.Ir)" "$(total quiet)"
    assert_equal "$(of_function quiet log_line calls)" 0
}

# bats test_tags=callgrind
@test "what short stacks cannot place is estimated, and the total stays exact" {
    profile "regions: [deep_region, query]" "stacks: 4" "instr-atstart: yes"
    measure "$BIN/shapes"
    assert_region deep_region 1 "$(raw_total deep_region "$BIN/shapes")"
    assert_equal "$(file_total out/callgrind.out.deep_region)" "$(total deep_region)"
    (($(record .regions.deep_region.estimated) > 0))
    assert_says "deeper \`stacks\`"
}

# bats test_tags=callgrind
@test "a chain that is too short gives an upper bound, and says so" {
    profile "regions: {r: [deep_region, leaf]}" "stacks: 2" "entry-depth: 3"
    measure "$BIN/shapes"
    assert_says "only an upper bound"
    bound=$(total r)
    profile "regions: {r: [deep_region, leaf]}" "stacks: 2"
    measure "$BIN/shapes"
    refute_output --partial "upper bound"
    assert_equal "$(of_function r leaf self.Ir)" "$(raw_total leaf "$BIN/shapes")"
    ((bound >= $(total r)))
}

@test "skip, count and a file for each call" {
    profile "regions: {some: {functions: growing, skip: 1, count: 3}}" "separate: [calls]"
    measure "$BIN/shapes"
    assert_success
    plain_callgrind --toggle-collect=growing --dump-after=growing "$BIN/shapes"
    assert_region some 3 "$(file_total raw.out.[234])"
    assert_equal "$(record '.regions.some.per_call | [.min, .median, .max, .dearest] | join(" ")')" \
        "$(file_total raw.out.2) $(file_total raw.out.3) $(file_total raw.out.4) 4"
    assert_equal "$(file_total out/callgrind.out.some.call-3)" "$(file_total raw.out.3)"
    assert_says "the most expensive is call 4"
}

@test "count works on a region of several functions that nest" {
    profile "regions: {first: {functions: [even, odd], count: 1}, odd: odd}"
    measure "$BIN/shapes"
    plain_callgrind --toggle-collect=even --dump-after=even "$BIN/shapes"
    assert_region first 1 "$(file_total raw.out.1)"
    assert_region odd 2 "$(raw_total odd "$BIN/shapes")"
}

@test "windows repeat, ignore a stray end, and are closed by the program's end" {
    profile "regions: {w: {from: begin, to: end}, last: {from: exits, to: never}, growing: growing}"
    measure "$BIN/shapes"
    assert_success
    plain_callgrind --dump-before=begin --dump-before=end "$BIN/shapes"
    assert_region w 5 "$(file_total raw.out.{3,5,7,9,11})"
    assert_region growing 5 "$(raw_total growing "$BIN/shapes")"
    assert_region last 1 "$(raw_total exits "$BIN/shapes")"
    assert_says "region 'last': the window was still open"
}

@test "past max-dumps the program is stopped" {
    build scenes scenes.c
    profile "regions: [region]" "separate: calls" "max-dumps: 50"
    measure "$BIN/scenes" loop 100000000
    assert_failure 125
    assert_says "stopped after 50 dumps"
    is_clean
}

@test "a region that was never called exits 123, and says so" {
    run profrun -f never -o out "$BIN/shapes"
    assert_failure 123
    assert_says "'never' in shapes was never called"
}

@test "an optional region may measure nothing" {
    profile "regions: {n: {functions: never, optional: yes}}"
    measure "$BIN/shapes"
    assert_success
    assert_equal "$(record '.regions.n | [.calls, .totals.Ir, (.files | length)] | join(" ")')" "0 0 0"
}

@test "a region is empty, and says why, if nothing started instrumentation" {
    run profrun -f leaf --instr-atstart no "$BIN/shapes"
    assert_failure 123
    assert_says "nothing started instrumentation"
}

@test "a region is empty, and says why, if skip leaves no call" {
    profile "regions: {n: {functions: handle, skip: 1}}"
    measure "$BIN/shapes"
    assert_failure 123
    assert_says "only 1 call"
}

@test "every event and detail agrees with plain valgrind" {
    profile "regions: [outer]" "events: [cache, branches, bus]" "detail: [instructions, jumps]"
    measure "$BIN/nested"
    plain_callgrind --toggle-collect=outer --cache-sim=yes --branch-sim=yes --collect-bus=yes "$BIN/nested"
    assert_equal "$(record '.regions.outer.totals | keys_unsorted | join(" ")')" "$(sed -n 's/^events: //p' raw.out)"
    assert_equal "$(record '.regions.outer.totals | [.Ir, .Dr, .Dw] | join(" ")')" "$(awk '/^totals:/ { print $2, $3, $4 }' raw.out)"
    assert_equal "$(record .instrumentation.began)" "the start"
    grep -q '^jcnd=' out/callgrind.out.outer
    run --separate-stderr callgrind_annotate out/callgrind.out.outer
    assert_equal "$stderr" ""
}

@test "system calls outside a region are not counted in it" {
    printf '#include <unistd.h>\n__attribute__((noipa)) void f(int n) { while (n--) getppid(); }\n%s\n' \
        '__attribute__((noipa)) void g(void) { f(100); f(0); } int main(void) { f(1); g(); f(2000); }' >sys.c
    gcc -O1 sys.c -o sys
    profile "regions: [g]" "events: syscalls"
    measure ./sys
    assert_equal "$(record .regions.g.totals.sysCount)" 100
}

@test "--dry-run prints a command that runs by itself, and runs nothing" {
    run --separate-stderr profrun -n -f outer "$BIN/nested" "a b" "it's"
    assert_success
    [ ! -e profrun.out ]
    eval "$output" 2>/dev/null
    assert_equal "$(file_total callgrind.out.*)" "$(raw_total outer "$BIN/nested")"
    assert_says "'a b' 'it'\\''s'"
}

@test "no region's name leads a file outside the run folder" {
    profile "regions: {'../../up': outer, '..': inner, 'run.json': shared, '.._.._up': main}" "output: {name: '{region}'}"
    measure "$BIN/nested"
    assert_success
    assert_equal "$(ls)" $'out\np.yaml'
    assert_equal "$(record '[.regions[].files[]] | unique | length')" 4
    profrun report out >/dev/null
}

@test "a template that leads outside the run folder is refused" {
    profile "output: {name: '../{region}'}"
    refused "inside the run folder" -p p.yaml true
}

@test ".valgrindrc and VALGRIND_OPTS change nothing" {
    expected=$(raw_total outer "$BIN/nested")
    echo --leak-check=full >.valgrindrc
    VALGRIND_OPTS=--toggle-collect=inner profrun -q -f outer -o out "$BIN/nested"
    assert_region outer 1 "$expected"
}
