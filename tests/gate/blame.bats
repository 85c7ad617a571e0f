#!/usr/bin/env bats
# The right line: how lines are paired, what a verdict leads with, and what it says that it does not cover.
# shellcheck disable=SC2317 # in_every_way calls each check
load ../helpers

parser() {
    cat >app.c <<'END'
#include <stdlib.h>
#include <string.h>
char text[] = "12345";
volatile long sink;
__attribute__((noipa)) void check(int n)
{
    while (n--)
        sink++;
}
__attribute__((noipa)) double parse(char *s)
{
    size_t n = strlen(s);
    check(10);
    char *t = malloc(n + 1);
    memcpy(t, s, n + 1);
    double d = strtod(t, 0);
    free(t);
    return d;
}
void unused(void)
{
    sink = 1;
}
__attribute__((noipa)) void first(void) { for (int i = 0; i < 1000; i++) sink += parse(text); }
__attribute__((noipa)) void second(void) { for (int i = 0; i < 500; i++) sink += parse(text); }
int main(void) { first(), second(); }
END
    printf 'CFLAGS = -O2 -g\napp: app.c\n' >Makefile
    profile "regions: [first, second]" "command: ./app" "build: make" "reproducible: yes" "limits: {Ir: +1%}"
    make -s && profrun -q -p p.yaml -o before --save-baseline b.json
    new_repository && git add app.c Makefile p.yaml && git commit -qm first
}

# in_every_way CHECK: calls it after a gate against the base, a baseline and a run folder.
in_every_way() {
    make -s
    for way in --against=main --baseline=b.json --baseline=./before; do
        measure $way
        "$1"
    done
}

@test "an inserted line is the only one that grew, with its text, and is told once for both regions" {
    parser
    sed -i 's/    check(10);/&\n    if (memchr(s, 1, n))\n        return 0;/; 1i /* Two lines\n   more. */' app.c
    check() {
        assert_failure 122
        assert_regex "$(first_culprit)" "^  app.c:16  \+[0-9,]+  memchr 0 → [0-9,]+ calls  \(in parse\)$"
        assert_line "    edited: if (memchr(s, 1, n))"
        assert_equal "$(grep -c app.c: <<<"$output")" 1
        assert_says "the same cause exceeds 1 more limit"
    }
    in_every_way check
}

@test "an edited line leads with all that it calls, before a reworded one and the lines that did the work" {
    parser
    sed -i 's/check(10)/check(30)/; s/\bt\b/copy/g; s/sink += parse(text); }$/& \/\/ reworded/' app.c
    check() {
        assert_failure 122
        # Each turn of the loop takes five instructions.
        assert_regex "$(first_culprit)" "^  app.c:13  \+(100|50),000  \(in parse\)$"
        refute_output --regexp "app.c:(7|8|14|15|16|17) "
    }
    in_every_way check
}

@test "led to names what the line calls, and not what that calls" {
    parser
    sed -i 's/double d = strtod(t, 0);/&\n    d += strtod(s, 0);/' app.c
    make -s && measure --baseline b.json
    assert_regex "$(first_culprit)" "^  app.c:17  \+[0-9,]+  strtod 0 → [0-9,]+ calls  \(in parse\)$"
    assert_equal "$(profrun report --by own --format json out | jq -c '[.regions.first.own_lines[].led_to | keys[]] | unique')" \
        '["free","malloc","memcpy","strlen","strtod"]'
}

@test "comments, indentation, CRLF and a renamed file change no line" {
    parser
    git mv app.c main.c && printf 'app: main.c\n\tcc -O2 -g $< -o $@\n' >Makefile
    sed -i 's/^    /\t/; s/$/\r/; 3a /* one */' main.c
    check() {
        assert_success
        assert_line "no change"
        assert_equal "$(region_change first own_lines b.json out)" "[]"
    }
    in_every_way check
}

@test "changed functions that no region ran are named, and no others" {
    parser
    sed -i 's/sink = 1/sink = 2/; s/size_t n =/const &/' app.c
    check() {
        assert_success
        assert_line "note: no region ran 1 changed function: unused"
    }
    in_every_way check
    measure --against main --summary summary.md
    grep -qx "No region ran 1 changed function: unused." summary.md
    assert_equal "$(profrun diff --format json base out | jq -c .unmeasured)" '["no region ran 1 changed function: unused"]'
}

# bats test_tags=both
@test "in one binary, line N is line N, though costs are equal and the source is gone" {
    cat >app.c <<'END'
#include <stdlib.h>
volatile int v;
#define S v = 1;
__attribute__((noinline)) void work(int more) {
    S S S S S S
    S S S S S
    S S S S S S
    S S S S S
    if (more)
        S
}
int main(int count, char **words) { for (int i = atoi(words[1]); i--;) work(i == 5); }
END
    gcc -O1 -g app.c -o app
    for round in with without; do
        profrun -q -f work -o old ./app 5 && profrun -q -f work -o new ./app 6
        assert_equal "$round: $(region_change work 'own_lines | map(select(.line < 9) | [.line, .cost.old, .cost.new]) | sort' old new)" \
            "$round: [[5,30,36],[6,25,30],[7,30,36],[8,25,30]]"
        assert_equal "$(region_change work 'own_lines | map(select(.line == 10).cost.delta)' old new)" "[1]"
        rm -f app.c
    done
}

@test "where the text that was compiled is not known, no pair is guessed" {
    parser
    cp app older
    sed -i 's/    check(10);/&\n    check(5);/' app.c && make -s
    profrun -q -p p.yaml -o before ./older
    measure --baseline ./before ./app
    assert_failure 122
    assert_says "some lines are shown only by their function"
    assert_equal "$(region_change first 'own_lines | map(select(.function == "parse").line)' before out)" "[0]"
}

@test "a path for AVX-512 in the user's code is told, and libc's is not" {
    cat >app.c <<'END'
volatile int x;
int numbers[64];
__attribute__((noipa)) void work(int n) { while (n--) x++; }
#ifdef WIDE
__attribute__((target("arch=knl"))) void wide(void) { for (int i = 0; i < 64; i++) numbers[i] *= 3; }
#endif
int main(void) { work(100); }
END
    gate() { gcc -O3 "$@" -o app && run profrun -f work --limit Ir:1M ./app; }
    gate app.c -g -static && refute_output --partial AVX
    gate app.c -static && refute_output --partial AVX
    gate app.c -DWIDE && assert_line --partial "note: your code has a path for AVX-512, in wide; valgrind cannot run that"
    sed -i 's/work(100)/work(__builtin_cpu_supports("avx512f") ? 1 : 100)/' app.c
    gate app.c -g && assert_line --partial "note: your code has a path for AVX-512, in app.c"
}

@test "without debug information, the summary and the verdict say that only real calls were counted" {
    cat >a.rs <<'END'
use std::hint::black_box;
fn search(n: u64) -> u64 { let mut s = 0u64; for i in 0..n { s = black_box(s ^ i) } s }
fn main() { let f: fn(u64) -> u64 = black_box(search); black_box(f(1)); black_box(search(black_box(1_000_000))); }
END
    rustc -O a.rs
    run profrun -f search --limit Ir:1000 ./a
    assert_line "  without debug information, only real calls were counted, and no inlined copy"
    assert_line "note: region 'search': without debug information, only real calls were counted, and no inlined copy"
    rustc -O -g a.rs
    run -122 profrun -f search --limit Ir:1000 ./a
    refute_output --partial "only real calls"
}

# Each of its 1,000 tests runs its own choice of 40 functions, which have ten lines each.
large_suite() {
    python3 - >app.c <<'END'
import random
random.seed(1)
print("#include <string.h>\nvolatile int sink;\nchar text[64] = \"word\";")
for f in range(40):
    print(f"void step_{f}(int n)\n{{\n    for (int i = 0; i < n; i++) {{", *(f"        sink += {f * 10 + k};" for k in range(6)), "    }\n    sink += strlen(text);\n}", sep="\n")
for t in range(1000):
    print(f"void test_{t}(void) {{", *(f"step_{f}({random.randint(1, 9)});" for f in [0] + random.sample(range(1, 40), 12)), "}")
print("int main(void) {", *(f"test_{t}();" for t in range(1000)), "}")
END
    profile "regions: {tests: {each: test_*}}" "command: ./app" "reproducible: yes" "limits: {Ir: +1%}"
    gcc -g app.c -o app
    profrun -q -p p.yaml -o before --save-baseline b.json
}

@test "a gate of 1,000 regions has a small baseline and a short verdict, and diff has the rest" {
    large_suite
    (($(stat -c %s b.json) < 400000))
    assert_equal "$(grep -c '"totals"' b.json)" 1000
    measure --baseline b.json
    assert_success
    ((${#lines[@]} <= 3))
    sed -i 's/sink += 0;/&\n        for (int k = 0; k < 20; k++) sink--;/' app.c && gcc -g app.c -o app
    measure --baseline b.json
    assert_failure 122
    ((${#lines[@]} <= 12))
    assert_regex "$(first_culprit)" "^  app.c:8  "
    assert_says "the same cause exceeds 999 more limits"
    # The packed baseline gives all that the run gives, but for the lines of real functions.
    differences() { profrun diff -p p.yaml --format json "$1" out | jq -c 'del(.regions[].functions[].lines)' | md5sum; }
    assert_equal "$(differences b.json)" "$(differences before)"
    assert_equal "$(profrun diff -p p.yaml b.json out | grep -c '^limit exceeded')" 1000

    profrun accept -q -r test_7 b.json out
    assert_equal "$(profrun diff --format json b.json out | jq -c '[.regions | to_entries[] | select(.value.status == "same").key]')" '["test_7"]'
    jq '.packed[3] |= .[4:]' b.json >damaged.json
    refused 'is damaged: "packed"' diff damaged.json out
}
