#!/usr/bin/env bats
# callgrind dumps only at a function's outermost call. What that hides is counted exactly, or warned of.
load ../helpers
# bats file_tags=both

setup_file() { build hidden hidden_calls.c -Wl,-z,now; }

warnings() { record '.warnings | join("\n")'; }

# bats test_tags=callgrind
@test "a window's end that recurses is named" {
    profile "regions: {r: {from: recurse, to: mark}}"
    measure "$BIN/hidden" recursion
    assert_says "its \`from\` function, 'recurse', was entered while it was already running"
    profile "regions: {r: {from: mark, to: recurse}}"
    measure "$BIN/hidden" recursion
    assert_says "its \`to\` function, 'recurse', was entered while it was already running"
    profile "regions: {r: {from: work, to: mark}}"
    measure "$BIN/hidden" recursion
    assert_equal "$(calls r) $(warnings)" "3 "
}

@test "a window that has its count warns of nothing that comes later" {
    profile "regions: {r: {from: work, to: mark, count: 1}, all: work}"
    measure "$BIN/hidden" unclosed
    assert_equal "$(calls r) $(warnings)" "1 "
}

# bats test_tags=callgrind
@test "calls under within that no dump divides are exact if they go the same way, and named if not" {
    profile "regions: {r: {functions: nest, within: context}}"
    measure "$BIN/hidden" nesting
    all=$(total r)
    profile "regions: {r: {functions: nest, within: context, skip: 3}}"
    measure "$BIN/hidden" nesting
    assert_region r 3 $((all / 2))
    assert_equal "$(warnings)" ""
    for key in "count: 1" "skip: 1"; do
        profile "regions: {r: {functions: nest, within: context, $key}}"
        measure "$BIN/hidden" nesting
        assert_says "called under \`within\` while it was already running"
        refute_output --partial threads
    done
}

@test "a within function that calls itself below a member does not make that a call" {
    profile "regions: {r: {functions: context, within: recurse, optional: yes}}" "stacks: 2"
    measure "$BIN/hidden" reversed
    assert_equal "$(calls r) $(total r) $(warnings)" "0 0 "
}

@test "threads: all leaves out the calls that an excluded function makes" {
    each=$(($(raw_total work "$BIN/hidden" logging) / 4))
    for threads in own all; do
        profile "regions: {r: {functions: work, exclude: logger, count: 3, threads: $threads}}"
        measure "$BIN/hidden" logging
        assert_region r 2 $((2 * each))
    done
}

@test "a handler's call of what it interrupted is left out, alone and beside other regions" {
    for others in "" ", main: main" ", cut: {functions: mark, skip: 1}"; do
        profile "regions: {r: interrupted$others}"
        measure "$BIN/hidden" handler
        assert_region r 2 "$(raw_total interrupted "$BIN/hidden" handler)"
        assert_equal "$(warnings)" ""
    done
}

@test "a dump in a handler leaves the interrupted calls their cost" {
    profile "regions: {main: main, cut: {functions: mark, skip: 1}}"
    measure "$BIN/hidden" handler
    assert_equal "$(of_function main main inclusive.Ir)" "$(total main)"
}

@test "lazy binding by a loader that has no symbols is not taken for a call that never was" {
    objcopy -R .note.gnu.build-id -R .gnu_debuglink "$(realpath /lib64/ld-linux-x86-64.so.2)" loader.so || skip "no such loader"
    build lazy scenes.c -Wl,-z,lazy "-Wl,--dynamic-linker=$PWD/loader.so"
    profile "regions: [threads, spawns, main]"
    measure --instr-atstart yes "$BIN/lazy" threads
    (($(total threads) > 0))
    refute_output --partial "with no call to count"
}

@test "a child's part of a call is kept or skipped with the parent's" {
    each=$(raw_total work "$BIN/hidden" recursion)
    profile "regions: {first: {functions: forking, count: 1}, second: {functions: forking, skip: 1, count: 1}}"
    measure "$BIN/hidden" forks
    assert_equal "$(of_function first work self.Ir) $(of_function second work self.Ir)" "$((each / 3)) $((2 * each / 3))"
}
