#!/usr/bin/env bats
# What only DHAT does, and what it cannot do.
load ../helpers
load ../heap
# bats file_tags=dhat

@test "threads count, each in the region that it runs" {
    profrun -q -p heap -f plain -o out "$BIN/gcc" threads
    assert_equal "$(allocated plain)" 6000/60
    run profrun -p heap -f main -o out "$BIN/gcc" threads
    assert_says "starts threads"
    assert_says "add the function that they run"
}

@test "a within function that is called too often to follow gets a warning" {
    c_program <<<'KEEP void idle(void) { sink++; } KEEP void guard(void) { sink++; } int main(void) { for (int i = 0; i < 1000; i++) guard(); idle(); }'
    heap "regions: {r: {functions: idle, within: guard}}"
    measure ./app
    assert_says "perhaps never under its \`within\` function"
}

@test "a within function that is reached by a tail call is followed" {
    c_program <<'END'
KEEP void idle(void) { sink++; }
KEEP void late(void) { sink++; }
KEEP void guard(int a, int b) { idle(); sink += a; idle(); sink += b; }
KEEP void outer(int n) { late(); if (sink) guard(n, 7); }
int main(int n, char **v) { outer(n); late(); return 0; }
END
    heap "regions:" "  inside: {functions: idle, within: guard}" "  outside: {functions: late, within: guard, optional: yes}"
    measure ./app
    assert_equal "$(record '[.regions[] | has("empty")] | join(" ")')" "false true"
}

@test "a tail call that the code leaves open gets a warning, and its remedy works" {
    for body in 'void *(*volatile chosen)(size_t) = hidden; int main(void) { kept = chosen(10); }' \
        'KEEP void *either(int n) { return n ? hidden(10) : inner(10); } int main(int n, char **v) { kept = either(n); }'; do
        source="KEEP void *inner(size_t n) { return kept = malloc(n), kept; } KEEP void *hidden(size_t n) { return inner(n + 1); } $body"
        c_program <<<"$source"
        run profrun -p heap -f hidden -o out ./app
        assert_says "region 'hidden' may be off by up to 1 allocation: 'hidden' ends in a tail call"
        run -122 profrun diff --limit blocks:100 out out
        c_program -fno-optimize-sibling-calls <<<"$source"
        profrun -q -p heap -f hidden -o out ./app
        assert_equal "$(allocated hidden)" 11/1
        assert_no_warning
    done
}

@test "a stack that is too deep gets a warning, and its remedy works" {
    c_program <<<'KEEP void down(int n) { if (n) down(n - 1); else kept = malloc(9); sink++; } KEEP void top(void) { down(600); sink++; } int main(void) { top(); }'
    run profrun -p heap -f top -o out ./app
    assert_says "the stacks of 1 allocation are deeper than 500 calls"
    profrun -q -p heap -f down -o out ./app
    assert_no_warning
    heap "regions: [top]" "valgrind: {args: [--merge-recursive-frames=1]}"
    measure ./app
    assert_equal "$(allocated top)" 9/1
    assert_no_warning
}

@test "an allocator that DHAT does not see gets a warning" {
    c_program <<<'KEEP void *pool(void) { return kept = mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), kept; } int main(void) { pool(); }'
    run profrun -p heap -o out ./app
    assert_says "'pool' in app took memory straight from the system"
    for lto in off fat; do
        rustc --edition 2021 -O -g -Clto=$lto --cfg bump "$PROGRAMS/heap.rs" -o app 2>/dev/null
        run profrun -p heap -f boxes -o out ./app
        assert_says "app has a #[global_allocator] that never called malloc"
    done
    echo 'void main() { auto numbers = new int[100]; numbers ~= 1; }' >app.d
    ldc2 -g app.d
    run profrun -p heap -o out ./app
    assert_says "took memory straight from the system"
}

@test "without vgdb, a region that allocated nothing is not taken to have run" {
    mkdir tools
    printf '#!/bin/sh\nexit 1\n' >tools/vgdb
    printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v valgrind)" >tools/valgrind
    chmod +x tools/*
    PATH=$PWD/tools:$PATH run profrun -p heap -f plain -f quiet -o out "$BIN/gcc"
    assert_failure 123
    assert_says "only vgdb on x86-64 can show whether it ran"
    assert_equal "$(allocated plain) $(grep -c "some text" <<<"$output")" "2000/20 1"
}

@test "what DHAT cannot measure is refused, with the reason" {
    for region in "{from: plain, to: leak}" "{marker: a}" "{functions: plain, count: 1}" "{functions: plain, threads: all}"; do
        heap "regions: {r: $region}"
        refused "but not when it was made" -p p.yaml "$BIN/gcc"
    done
    refused "which DHAT replaces" -p heap -f malloc "$BIN/gcc"
    refused "cannot honour 'events'" -p cache --engine dhat "$BIN/gcc"
    c_program -static <<<'int main(void) { kept = malloc(5); }'
    refused "a dynamically linked program" -p heap ./app
}

@test "its own files are kept, one for each process" {
    profrun -q -p heap -o out "$BIN/gcc" >/dev/null
    assert_equal "$(jq '[.pps[].tb] | add' out/dhat.out)" "$(record .regions.heap.totals.bytes)"
    profrun -q -p heap -o out "$BIN/gcc" fork >/dev/null
    assert_equal "$(record '.engine_files | @sh')" "'valgrind.log' 'dhat.out' 'dhat-1.out' 'dhat-2.out' 'dhat-3.out'"
}

@test "a limit on the peak is refused, unless the region is the whole program" {
    refused "'peak' cannot be limited" -p heap -f plain --limit peak:4MiB "$BIN/gcc"
    profrun -q -p heap -f plain -o out "$BIN/gcc" >/dev/null
    refused "'peak' cannot be limited" diff --limit peak:4MiB out out
    run -122 profrun -p heap --limit peak:2MiB "$BIN/gcc"
    run -0 profrun -p heap --limit peak:4MiB "$BIN/gcc"
}
