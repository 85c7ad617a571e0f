#!/usr/bin/env bats
# `events: [heap]`: the heap beside the instructions, for any region and any allocator.
load ../helpers
load ../heap

with_heap() { profile "events: [heap]" "$@"; }
instructions() { record '.regions | map_values([.calls, .totals.Ir]) | tojson' "$@"; }

@test "the peak is the most that the region's own blocks held, whatever the program holds later" {
    c_program <<'END'
KEEP int parse(void) { free(kept = malloc(50 << 20)); return 0; }
KEEP void *give(size_t size) { return kept = malloc(size), kept; }
int main(void) { parse(); void *a = give(10), *b = give(20); free(a); free(kept = malloc(51 << 20)); give(5); free(b); }
END
    run -122 profrun -p heap -f parse -f give -o out --limit peak:4MiB ./app
    assert_line "limit exceeded: region 'parse': peak is 50.0 MiB (52,428,800 bytes); the limit is 4MiB"
    assert_equal "$(figures parse), $(figures give)" "$((50 << 20)) 1 $((50 << 20)) 0, 35 3 30 5"
    with_heap
    refused "a peak is not a sum over calls" -p p.yaml -f parse --limit peak/call:4MiB ./app
}

@test "every kind of region has it, and keeps its instructions and calls" {
    regions="regions: {all: {}, f: outer, copy: inlined, lines: {lines: heap.cpp:$(line_of 2)}, library: {object: libstdc++.so.6},
        window: {from: each_kind, to: grow}, second: {functions: plain, skip: 1, count: 1}, every: {functions: leak, threads: all}}"
    profile "$regions"
    run profrun -p p.yaml -o plain "$BIN/gcc"
    with_heap "$regions"
    measure "$BIN/gcc"
    assert_equal "$(allocated f copy lines window second every)" "1035/12 60/2 5/1 463/6 1000/10 77/1"
    assert_equal "$(instructions)" "$(instructions plain)"
    assert_line --regexp "^f: 1 call, [0-9,]+ Ir"
    assert_no_warning
}

@test "markers have it, and so do limits per call" {
    c_program -include profrun.h "${MARKERS[@]}" <<'END'
int main(void) {
    for (int i = 1; i <= 4; i++) { kept = malloc(999); profrun_begin("frame"); free(kept = malloc(100 * i)); profrun_end("frame"); }
}
END
    with_heap
    run -0 profrun -p p.yaml -o out --limit bytes/call:250 ./app
    assert_equal "$(figures frame)" "1000 4 400 0"
    run -122 profrun -p p.yaml --limit bytes/call:249 ./app
}

@test "a suite's tests have it, in one process or in one each" {
    cat >suite.cpp <<'END'
#include <gtest/gtest.h>
void *volatile kept;
TEST(Heap, small) { free(kept = malloc(10)); }
TEST(Heap, large) { kept = malloc(3000); free(kept = malloc(200)); }
END
    g++ -O2 -g suite.cpp -lgtest -lgtest_main -pthread -o suite
    with_heap
    for mode in -q --one-process; do
        measure --harness auto $mode ./suite
        assert_equal "$(figures Heap.small), $(figures Heap.large)" "10 1 10 0, 3200 2 3200 3000"
    done
}

@test "tail calls through pointers, and a stack of any depth" {
    c_program <<'END'
KEEP void *inner(size_t n) { return malloc(n); }
KEEP void *hidden(size_t n) { return inner(n + 1); }
void *(*volatile chosen)(size_t) = hidden;
KEEP void down(int n) { if (n) down(n - 1); else kept = malloc(9); sink++; }
KEEP void top(void) { down(100000); sink++; }
int main(void) { kept = chosen(10); kept = inner(500); top(); }
END
    profrun -q -p heap -f hidden -f top -o out ./app
    assert_equal "$(allocated hidden top)" "11/1 9/1"
    assert_no_warning
}

@test "a static program, musl, jemalloc and mimalloc run their own allocator, and give the same figures" {
    local source='KEEP void work(void) {
        void *a = kept = malloc(100), *b = kept = calloc(7, 3), *c = kept = aligned_alloc(64, 640), *d;
        free(kept = malloc(40 << 20)), a = kept = realloc(a, 1000), sink = posix_memalign(&d, 32, 9), kept = d;
        free(a), free(b), free(c);
    }
    int main(void) { work(); }'
    for link in -static -ljemalloc -lmimalloc "-static -l:libjemalloc.a -lm" musl; do
        # shellcheck disable=SC2086 # several flags
        c_program ${link/musl/} <<<"$source"
        [ "$link" != musl ] || musl-gcc -O2 -g -static app.c -o app
        profrun -q -p heap -f work -o out ./app
        assert_equal "$link: $(figures work)" "$link: $((1770 + (40 << 20))) 6 $((761 + (40 << 20))) 9"
        assert_no_warning
        profrun -q -f work -o plain ./app
        [[ $link == *jemalloc* || $link == *mimalloc* ]] || assert_equal "$(total work)" "$(total work plain)"
    done
}

@test "Rust's global allocator is counted, or passes no limit on the heap where it is inlined" {
    rustc --edition 2021 -O -g -Clto=off --cfg bump "$PROGRAMS/heap.rs" -o app 2>/dev/null
    profrun -q -p heap -f fill -f boxes -o out ./app
    assert_equal "$(allocated fill boxes)" "120/4 4800/200"
    assert_no_warning
    rustc --edition 2021 -O -g -Clto=fat --cfg bump "$PROGRAMS/heap.rs" -o app 2>/dev/null
    run -122 profrun -p heap -f boxes --limit blocks:1000 ./app
    assert_says "uses a #[global_allocator] that is inlined"
}

@test "pvalloc and a new that throws leave the program as it is" {
    with_spin app.cpp <<'END'
#include <cstdio>
#include <malloc.h>
#include <new>
void *volatile kept;
extern "C" KEEP void pages() { kept = pvalloc(100); sink++; }
extern "C" KEEP void fails() { try { kept = new char[1UL << 50]; } catch (std::bad_alloc &) { kept = new char[7]; } sink++; }
int main() { pages(); fails(); puts("end"); }
END
    g++ -O2 -g app.cpp -o app
    run -0 profrun -p heap -f pages -f fails -o out ./app
    assert_line end
    assert_equal "$(allocated pages) $(of_function fails fails self.bytes)" "100/1 7"
    (($(record .regions.fails.totals.bytes) < 200)) # the exception
}

@test "Python's objects are seen" {
    for count in 1000 3000; do
        profrun -q -p heap -o out /usr/bin/python3 -S -c "any(not object() for _ in ' ' * $count)"
        assert_equal "$(record '[.regions[].caveats[]?.kind | select(startswith("lost"))] | length')" 0
        record .regions.heap.totals.blocks >>blocks
    done
    assert_near $(($(tail -1 blocks) - $(head -1 blocks))) 2000 20
}

@test "memory that is taken from the kernel lets no limit on the heap pass, and bars no other" {
    for call in "mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)" "sbrk(1 << 20)"; do
        c_program <<<"KEEP void pool(void) { kept = $call; sink++; } KEEP void large(void) { kept = malloc(9 << 20); sink++; } int main(void) { pool(); large(); }"
        with_heap "reproducible: yes"
        run -122 profrun -p p.yaml -f pool --limit bytes:1GiB ./app
        assert_says "'pool' in app"
        run -0 profrun -p p.yaml -f pool --limit Ir:1M ./app
        run -0 profrun -p p.yaml -f large --limit bytes:1GiB ./app
    done
}

@test "a baseline of DHAT's holds a run of profgrind, but for a peak that means something else" {
    heap "regions: [plain, leak]"
    profrun -q --engine dhat -p p.yaml --save-baseline old.json "$BIN/gcc" >/dev/null
    run -0 profrun -p p.yaml --baseline old.json --limit bytes:+0% --limit blocks:+0% "$BIN/gcc"
    run -122 profrun -p p.yaml -o out --baseline old.json --limit peak:+0% "$BIN/gcc"
    assert_says "profrun accept"
    profrun accept -q old.json out
    run -0 profrun -p p.yaml --baseline old.json --limit peak:+0% "$BIN/gcc"
}

@test "what the heap cannot go with is refused" {
    profile "events: [heap, cache]"
    refused "heap" -p p.yaml "$BIN/gcc"
    refused "cannot count the heap" -p heap --engine callgrind "$BIN/gcc"
}
