#!/usr/bin/env bats
# The ready profile "heap": what holds under profgrind and under DHAT alike.
load ../helpers
load ../heap
# bats file_tags=dhat-too

@test "each region has its bytes and blocks to the digit" {
    heap "regions: [plain, each_kind, begin_text, grow, leak, outer]"
    for build in gcc clang lto; do
        measure "$BIN/$build"
        assert_success
        assert_line "some text"
        assert_equal "$build $(allocated plain each_kind begin_text grow leak outer)" "$build 2000/20 453/5 10/1 3000520/3 77/1 1035/12"
        assert_no_warning
    done
    assert_equal "$(figures grow) $(record .regions.leak.totals.unfreed)" "3000520 3 3000000 0 77"
    assert_line --partial "grow: 2.86 MiB (3,000,520 bytes), 3 blocks, 2.86 MiB peak, 0 B unfreed"
}

@test "inlined functions, lines, within and exclude" {
    heap "regions:" "  inlined: inlined" "  lines: {lines: [heap.cpp:$(line_of 1), heap.cpp:$(line_of 2)]}" \
        "  under: {functions: [plain, inlined], within: outer}" "  rest: {functions: outer, exclude: [plain, inlined]}" \
        "  all: {}" "  less: {exclude: grow}"
    for build in gcc clang lto; do
        measure "$BIN/$build"
        assert_equal "$build $(allocated inlined lines under rest)" "$build 60/2 1005/11 1030/11 5/1"
        assert_equal "$(record '.regions.all.totals.bytes - .regions.less.totals.bytes')" 3000520
        assert_no_warning
    done
}

@test "Rust's allocator, with a vector that grows inside a region" {
    for flags in "" "-Clto=fat -Ccodegen-units=1"; do
        # shellcheck disable=SC2086 # several flags
        rustc --edition 2021 -O -g $flags "$PROGRAMS/heap.rs" -o app 2>/dev/null
        profrun -q -p heap -f fill -f boxes -f heap::sum -o out ./app
        assert_equal "$(allocated fill boxes heap::sum)" "120/4 4800/200 0/0"
        assert_no_warning
    done
}

@test "sqlite3's whole-program figures equal DHAT's own" {
    sed s/60000/3000/g "$PROGRAMS/table.sql" >small.sql
    profrun -q -p heap -o out sqlite3 :memory: <small.sql >/dev/null
    assert_equal "$(figures heap)" "$(raw_dhat sqlite3 :memory: <small.sql)"
    assert_no_warning
}

@test "start-up's allocations are in the whole program, and in no other region" {
    heap "regions: {all: {}, main: main, library: {object: libstdc++.so.6}}"
    measure "$BIN/gcc"
    assert_equal "$(figures all)" "$(raw_dhat "$BIN/gcc")"
    (($(record '.regions.all.totals.bytes - .regions.main.totals.bytes') > 70000)) # libstdc++'s reserve for exceptions
    (($(record .regions.library.totals.bytes) < 1000))
}

@test "a region that allocated nothing passes blocks: 0, and one that never ran exits 123" {
    heap "regions: {quiet: quiet, under: {functions: quiet, within: calm}}" "limits: {blocks: 0}"
    measure --save-baseline zero.json "$BIN/gcc"
    assert_success
    assert_line "passed: 2 limits held"
    measure --baseline zero.json "$BIN/gcc"
    assert_line "no change"
    profrun merge -o sum out
    profrun diff -p p.yaml zero.json sum
    for region in never "{functions: quiet, within: outer}" "{lines: heap.cpp:$(grep -n 'return never' "$PROGRAMS/heap.cpp" | cut -d: -f1)}"; do
        heap "regions: {r: $region}" "limits: {blocks: 0}"
        measure "$BIN/gcc"
        assert_failure 123
        assert_says never
    done
}

@test "a region is seen to run as an inlined copy, in a child and in a plug-in" {
    echo 'int plugged(int n) { return n + 1; }' >plugin.c
    gcc -O2 -g -shared -fPIC plugin.c -o plugin.so
    c_program <<'END'
static inline void copied(void) { sink += 3; }
KEEP void in_child(void) { sink++; }
KEEP void guard(void) { if (!fork()) in_child(), _exit(0); sink++; }
int main(void) { copied(); guard(); return ((int (*)(int))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugged"))(-1); }
END
    heap "regions: {a: copied, b: {functions: in_child, within: guard}, c: {functions: plugged, object: ./plugin.so}}" "children: no"
    measure ./app
    assert_success
    assert_equal "$(allocated a b c)" "0/0 0/0 0/0"
}

@test "tail calls do not hide a region's allocations" {
    c_program <<'END'
KEEP void *last(size_t size) { return malloc(size); }
KEEP void *middle(size_t size) { return last(size + 1); }
KEEP void *first(size_t size) { return middle(size * 2); }
KEEP void *other(size_t size) { return kept = last(size), (char *)kept + 1; }
KEEP int finish(void) { kept = first(10); kept = middle(100); kept = other(1000); return 0; }
int main(void) { return finish(); }
END
    objdump -d app | grep -q 'jmp.*<middle>'
    heap "regions: {first: first, middle: middle, last: last, main: main, under: {functions: last, within: middle}, rest: {functions: main, exclude: first}}"
    measure ./app
    assert_equal "$(allocated first middle last main under rest)" "21/1 122/2 1122/3 1122/3 122/2 1101/2"
    assert_no_warning
    assert_equal "$(profrun report --by own --format json out | jq -r '.regions.first.own_lines[] | select(.cost.bytes > 0).function')" last
}

@test "a call through a pointer casts no doubt on a function whose address is not taken" {
    c_program <<'END'
KEEP void *inner(size_t n) { return kept = malloc(n), kept; }
KEEP void *direct(size_t n) { return inner(n + 1); }
void *(*volatile chosen)(size_t) = inner;
int main(void) { kept = chosen(10); kept = direct(20); }
END
    profrun -q -p heap -f direct -o out ./app
    assert_equal "$(allocated direct)" 21/1
    assert_no_warning
}

@test "the cold half of a function is in its region" {
    c_program <<'END'
__attribute__((cold, noipa)) void rare(void) { kept = malloc(5); sink++; }
KEEP void work(int n) { if (n) { rare(); kept = malloc(7); rare(); } sink++; }
int main(int n, char **v) { work(n); }
END
    nm app | grep -q work.cold
    profrun -q -p heap -f work -o out ./app
    assert_equal "$(allocated work) $(of_function work work self.bytes)" "17/3 7"
}

@test "a program's own malloc is counted" {
    c_program -fno-builtin <<'END'
KEEP void *malloc(size_t size) { return sbrk((size + 15) & ~15); }
KEEP void free(void *block) { sink++; }
KEEP void *realloc(void *block, size_t size) { return malloc(size); }
KEEP void work(void) { kept = realloc(kept, 20); sink++; }
int main(void) { kept = malloc(10); work(); }
END
    profrun -q -p heap -f work -o out ./app
    assert_equal "$(allocated work)" 20/1
    assert_no_warning
}

@test "realloc fails as it does in a plain run, and keeps the block" {
    c_program <<<'int main(void) { char *text = calloc(1, 9); *text = 7; return (kept = realloc(text, 1L << 60)) ? 1 : *(char *)(kept = realloc(text, 5 << 20)); }'
    run profrun -p heap -o out ./app
    assert_failure 7
}

@test "a forked child counts only its own allocations, and the peak is one process's" {
    heap "regions: [plain, grow, leak]"
    measure "$BIN/gcc" fork
    assert_success
    assert_equal "$(allocated plain grow leak)" "5000/50 3000520/3 77/1"
    assert_equal "$(record '.regions.grow.totals.peak, .regions.leak.totals.unfreed' | xargs)" "3000000 77"
    assert_no_warning
}

@test "what came before an exec counts, and with children, what comes after" {
    heap "regions: [grow]"
    measure "$BIN/gcc" exec
    assert_equal "$(allocated grow)" 3000520/3
    assert_says "replaced itself by exec"
    heap "regions: [grow]" "children: yes"
    measure "$BIN/gcc" exec
    assert_equal "$(allocated grow) $(record .regions.grow.totals.peak)" "6001040/6 3000000"
    assert_no_warning
}

@test "merge adds bytes, and keeps the highest peak with its lines" {
    c_program <<<'KEEP void *small(void) { return malloc(100); } KEEP void *large(void) { return malloc(900); } int main(int n, char **v) { free(kept = n > 1 ? large() : small()); }'
    PMI_RANK=0 PMI_SIZE=2 profrun -q -p heap -o ranks ./app
    PMI_RANK=1 PMI_SIZE=2 profrun -q -p heap -o ranks ./app large
    profrun merge -o out ranks
    assert_equal "$(figures heap)" "1000 2 900 0"
    assert_equal "$(of_function heap small self.peak) $(of_function heap large self.peak)" "0 900"
}

@test "the program's streams, status and children are its own" {
    c_program <<<'int wait(int *); int main(void) { printf("once"); if (!fork()) _exit(0); wait(0); fflush(0); return wait(0) == -1 ? 3 : 4; }'
    run --separate-stderr profrun -p heap -f main -o out ./app
    assert_failure 3
    assert_output once
    c_program <<<'int main(void) { kept = malloc(5); abort(); }'
    run profrun -p heap -f main -o out ./app
    assert_failure 134
    assert_equal "$(allocated main)" 5/1
    c_program <<<'int main(void) { kept = malloc(5); system("kill -9 $PPID"); pause(); }'
    run profrun -p heap -f main -o lost ./app
    assert_failure 137
    assert_equal "$(record .lost_counts lost)" true
}

@test "signals, a failed spawn and a time-out leave the counts whole" {
    c_program <<'END'
#include <signal.h>
#include <spawn.h>
KEEP void work(void) { kept = malloc(10); sink++; }
KEEP void handle(int number) { sink = number; }
int main(int n, char **v) {
    signal(SIGTRAP, handle), raise(SIGTRAP);
    if (sink != SIGTRAP || !posix_spawnp(&(pid_t){0}, "no-such-program", 0, 0, v, v) && n > 9) return 1;
    for (work(); n > 1;) pause();
}
END
    run profrun -p heap -f work -f handle -o out ./app
    assert_success
    assert_line --partial "work: 10 B, 1 block, 10 B peak, 10 B unfreed"
    assert_no_warning
    run profrun -p heap -f work --timeout 5 -o out ./app hangs
    assert_failure 124
    assert_equal "$(allocated work)" 10/1
}

@test "two plug-ins that were loaded at one address are told apart" {
    for size in 10 200; do
        echo "#include <stdlib.h>"$'\n'"void *volatile kept; void plugged(void) { kept = malloc($size); kept = 0; }" >$size.c
        gcc -O2 -g -shared -fPIC $size.c -o $size.so
    done
    c_program <<<'int main(int n, char **v) { while (*++v) { void *h = dlopen(*v, RTLD_NOW); ((void (*)(void))dlsym(h, "plugged"))(); dlclose(h); } }'
    heap "regions: {a: {functions: plugged, object: ./10.so}, b: {functions: plugged, object: ./200.so}}"
    measure ./app ./10.so ./200.so
    assert_equal "$(allocated a b)" "10/1 200/1"
}

@test "paths and arguments may be any bytes" {
    folder=$(printf 'caf\xe9 (old) "é"')
    mkdir "$folder"
    cp "$PROGRAMS/heap.cpp" "$folder"
    g++ -O2 -g -pthread "$folder/heap.cpp" -o "$folder/app"
    profrun -q -p heap -f leak -o out "$folder/app" "$folder" >/dev/null
    run profrun annotate out
    assert_line --regexp "77 B +100.0% +[0-9]+ +kept\(malloc\(77\)\)"
}

loop_source() {
    printf '%s\n' '#include <string>' '#include <vector>' 'std::size_t total;' \
        '__attribute__((noinline)) void count(const std::vector<std::string> &words) {' "    for ($1 word : words)" \
        '        total += word.size();' '    std::vector<int> one(100); asm volatile("" :: "r"(one.data()) : "memory");' '}' \
        'int main() { count(std::vector<std::string>(1000, std::string(40, 1))); }' >loop.cpp
}

@test "one added allocation in a loop fails a limit, and its line is named" {
    heap "regions: [count]" "limits: {blocks: +0%, bytes: 4KiB}"
    loop_source "const auto &" && g++ -O2 -g loop.cpp -o app
    measure --save-baseline saved.json ./app
    assert_success
    loop_source auto && g++ -O2 -g loop.cpp -o app
    measure --baseline saved.json ./app
    assert_failure 122
    assert_line "limit exceeded: region 'count': blocks is 1,001, against 1 in the baseline (+100000.00%); the limit is +0%"
    assert_line "limit exceeded: region 'count': bytes is 40.4 KiB (41,400 bytes); the limit is 4KiB"
    assert_regex "$(first_culprit)" "^  loop.cpp:5  \+1,000  \(in count\)"
}

@test "the same bytes in more blocks are a change" {
    c_program <<<'int main(int n, char **v) { for (int i = 0; i < n; i++) free(kept = malloc(100 / n)); }'
    profrun -q -p heap -o old ./app
    profrun -q -p heap -o new ./app twice
    run profrun diff old new
    assert_line "other events that changed: blocks 1 → 2 (+100.00%), peak 100 B → 50 B (-50.00%)"
    refute_line "no change"
}

@test "--against holds the heap to that of the base" {
    new_repository
    printf 'app\nout\nprofrun.out\n' >.gitignore
    loop_source "const auto &" && commit_all
    loop_source auto
    run profrun -p heap -f count --against main --build "g++ -O2 -g loop.cpp -o app" --limit blocks:+0% ./app </dev/null
    assert_failure 122
    assert_regex "$(first_culprit)" "^  loop.cpp:5 "
}

@test "every view works, in units, and none shows calls" {
    heap "regions: [main]" "stacks: 8"
    measure "$BIN/gcc"
    run profrun report --by own --top 1 out
    assert_line --regexp "^2.86 MiB +99.8% +1 +heap.cpp:[0-9]+ +grow"
    run profrun report --by own out
    refute_line --regexp "^ *0 B"
    for view in report "report --tree" "report --by source -e peak" "report --callers plain" annotate "export --format dot" "export --format svg"; do
        # shellcheck disable=SC2086 # a verb and its options
        run profrun $view out
        assert_success
        assert_output --regexp "[0-9] (B|KiB|MiB)"
        refute_output --regexp "[0-9] calls?|×|per call"
    done
    assert_equal "$(profrun export --format folded -e blocks out | grep outer | sort | xargs)" "main;outer 1 main;outer;inlined [inlined] 1 main;outer;plain 10"
    assert_equal "$(profrun report --format json out | jq -c '[.regions.main.functions[].calls] | unique')" "[null]"
    assert_equal "$(profrun export --format speedscope out | jq -r '.profiles[0].unit')" bytes
    assert_equal "$(of_function main outer inclusive.bytes)" 1035
    callgrind_annotate out/callgrind.out.main | grep -q "^3,000,520 .*grow"
}

@test "limits take sizes, and refuse the wrong kind of amount" {
    for pair in 77B:0 76:122 "0.076 kB:122" 0.08kib:0 "77 bytes:0"; do
        run profrun -p heap -f leak -o out --limit "unfreed:${pair%:*}" "$BIN/gcc"
        assert_equal "${pair%:*}:$status" "$pair"
    done
    refused "'blocks' is a count, and its limit, 4MiB, is a size" -p heap --limit blocks:4MiB "$BIN/gcc"
    refused "'peak' is a size, and its limit, 5ms, is a time" diff --limit peak:5ms out out
    refused "a heap profile counts no calls" -p heap --limit bytes/call:5 "$BIN/gcc"
}

@test "only a limit that reproducible would steady asks for it" {
    asks() {
        run profrun -f leak -o out "$@" "$BIN/gcc"
        assert_success
        record '[.warnings[] | select(contains("reproducible: yes"))] | length' >>asked
    }
    asks --engine auto --limit Ir:1G
    asks -p heap --limit bytes:+1%
    asks -p heap --limit unfreed:4MiB
    assert_equal "$(xargs <asked)" "1 1 0"
}

