#!/usr/bin/env bats
# What callgrind can only warn of or refuse, and profgrind counts exactly.
load ../helpers

setup_file() {
    build hidden hidden_calls.c -Wl,-z,now
    build shapes shapes.c "$PROGRAMS/twin.c" -fno-semantic-interposition -Wl,-z,now
    build walk mid_stack.c
    build tableless mid_stack.c -g0 -fno-asynchronous-unwind-tables
}

@test "a long loop through a library's stubs is measured whole" {
    cat >app.c <<'END'
#include <string.h>
char *volatile text = "a";
__attribute__((noipa)) long work(long n) { long sum = 0; while (n--) sum += strlen(text); return sum; }
__attribute__((noipa)) long idle(long n) { long sum = 0; while (n--) sum += strlen(text); return sum; }
int main(void) { return work(1000000) + idle(20000000) + work(1000000) == 1; }
END
    gcc -O2 -gdwarf-4 -Wl,-z,now app.c -o app
    profrun -q -f work -o out ./app
    sed 's/idle(20000000)/idle(1)/' app.c | gcc -O2 -gdwarf-4 -Wl,-z,now -xc - -o app
    assert_region work 2 "$(raw_total work ./app)"
    (($(record .instrumentation.switches) >= 3))
}

@test "a window's end that recurses is seen each time" {
    one=$(($(raw_total work "$BIN/hidden" recursion) / 3))
    profile "regions: {r: {from: recurse, to: [mark, exit]}}"
    measure "$BIN/hidden" recursion
    assert_equal "$(calls r) $(of_function r work self.Ir) $(of_function r recurse calls)" "4 $((3 * one)) 4"
    assert_no_warning
    profile "regions: {r: {from: mark, to: recurse}}"
    measure "$BIN/hidden" recursion
    assert_equal "$(calls r) $(of_function r work self.Ir) $(of_function r mark calls)" "3 0 3"
    assert_no_warning
}

@test "skip and count divide the calls under within of a function that is already running" {
    # context calls nest six times.
    all=$(raw_total context "$BIN/hidden" nesting)
    own=$(profrun report --format json raw.out | jq '.regions[].functions[] | select(.name == "context").self.Ir')
    one=$(((all - own) / 6))
    profile "regions: {first: {functions: nest, within: context, count: 1}, rest: {functions: nest, within: context, skip: 1}}"
    measure "$BIN/hidden" nesting
    assert_region first 1 "$one"
    assert_region rest 5 $((5 * one))
    assert_no_warning
}

@test "a signal handler is a region by itself, as beside another" {
    with_spin app.c <<'END'
#include <signal.h>
KEEP void handler(int number) { spin(500); }
KEEP void work(void) { sink++; }
int main(int count, char **words) { signal(SIGUSR1, handler); work(); if (count > 1) handler(0); else raise(SIGUSR1); }
END
    gcc -O1 -gdwarf-4 app.c -o app
    for regions in handler "handler, work"; do
        profile "regions: [$regions]"
        measure ./app
        assert_region handler 1 "$(raw_total handler ./app called)"
        assert_no_warning
    done
}

@test "a plug-in's namesakes have no part in a region" {
    with_spin plugin.c <<<'static void done(void) {} static void work(void) { spin(500); } void plug(void) { work(); done(); }'
    with_spin app.c <<'END'
#include <dlfcn.h>
void work(void) { spin(1000); }
void begin(void) {}
void done(void) {}
int main(int count, char **words)
{
    void (*plug)(void) = dlsym(dlopen("./plugin.so", RTLD_NOW), "plug");
    begin(); work(); if (count == 1) plug(); work(); done();
}
END
    gcc -g -shared -fPIC plugin.c -o plugin.so
    gcc -g app.c -o app
    work=$(raw_total work ./app without)
    profile "regions: {window: {from: begin, to: done}, all: {functions: work, threads: all}, second: {functions: work, skip: 1}}"
    measure ./app
    assert_region all 2 "$work"
    assert_region second 1 $((work / 2))
    assert_near "$(total window)" $((work + $(raw_total plug ./app) + 10)) 10
    assert_no_warning
}

@test "calls into a second copy of a library from dlmopen count" {
    with_spin api.c <<<'KEEP void api(void) { spin(10000); }'
    cat >app.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
void api(void);
int main(int count, char **words) { api(); if (count > 1) ((void (*)(void))dlsym(dlmopen(LM_ID_NEWLM, "./libapi.so", RTLD_NOW), "api"))(); }
END
    gcc -O1 -g -shared -fPIC api.c -o libapi.so
    gcc -g app.c -L. -lapi -Wl,-z,now,-rpath,"$PWD" -o app
    profrun -q -f api -o out ./app twice
    assert_region api 2 $((2 * $(raw_total api ./app)))
    assert_no_warning
}

@test "an exec by system call loses nothing, and nor does one that fails" {
    with_spin app.c <<'END'
#include <sys/syscall.h>
#include <unistd.h>
KEEP void work(void) { spin(1000); }
int main(int c, char **v)
{
    work();
    if (c > 1) return 0;
    syscall(SYS_execve, "/absent", v, 0);
    work();
    syscall(SYS_execve, v[0], (char *[]){v[0], "again", 0}, 0);
}
END
    gcc -g app.c -o app
    profile "regions: [work]" "children: yes"
    measure ./app
    assert_region work 3 $((3 * $(raw_total work ./app again)))
    assert_no_warning
}

@test "a name that is not ASCII works with every key" {
    with_spin app.c <<<'KEEP void Δt(void) { spin(1000); } KEEP void Γt(void) { sink++; } int main(void) { Δt(); Γt(); Δt(); Γt(); }'
    gcc -O1 -g app.c -o app
    sed 's/Δt/one/g; s/Γt/two/g' app.c | gcc -O1 -g -xc - -o ascii
    one=$(($(raw_total one ./ascii) / 2))
    profile "regions: {a: {functions: Δt, count: 1}, b: {functions: Δt, threads: all}, c: {from: Δt, to: Γt}}" "separate: calls"
    measure ./app
    assert_region a 1 "$one"
    assert_region b 2 $((2 * one))
    assert_equal "$(calls c) $(of_function c Δt self.Ir)" "2 $((2 * one))"
}

@test "clang's DWARF 5 has the totals and lines of its DWARF 4" {
    for version in 4 5; do
        clang -O2 -gdwarf-$version "$PROGRAMS/shapes.c" "$PROGRAMS/twin.c" -Wl,-z,now -o app$version
        profrun -q -f handle -o out$version ./app$version
        assert_equal "$(total handle out$version)" "$(raw_total handle ./app4)"
        assert_no_warning out$version
        profrun report --by own --format json out$version | jq .regions.handle.own_lines >lines$version
    done
    grep -q spin.h lines5
    diff lines4 lines5
}

@test "frames of generated code, frames with no unwind tables, and deep stacks hide no call" {
    for command in "tableless" "walk generated_code" "walk deep 50000"; do
        read -ra words <<<"$command"
        profrun -q -f visit -o out "$BIN/${words[0]}" "${words[@]:1}"
        assert_region visit 1023 "$(raw_total visit "$BIN/${words[0]}")"
        assert_no_warning
    done
}

@test "generated code counts in the region that runs it, also once it is rewritten" {
    with_spin app.c <<'END'
#include <string.h>
#include <sys/mman.h>
KEEP void run(void (*code)(void)) { code(); sink++; }
int main(void)
{
    char *page = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int nops = 10; nops <= 30; nops += 10) {
        memset(page, 0x90, nops);
        page[nops] = 0xc3;
        run((void (*)(void))page);
    }
}
END
    gcc -O1 -g app.c -o app
    profrun -q -f run -o out ./app
    assert_equal "$(of_function run "(generated code)" self.Ir)" $((11 + 21 + 31))
    assert_region run 3 "$(raw_total run ./app)"
}

@test "a jump into the middle of another function is no call" {
    cat >app.c <<'END'
void whole(void), part(void);
__asm__(".text; .type whole, @function; whole: nop; 1: nop; nop; ret; .size whole, . - whole;"
        ".type part, @function; part: jmp 1b; .size part, . - part");
int main(void) { whole(); part(); part(); }
END
    gcc app.c -o app
    profrun -q -f main -f whole -o out ./app
    assert_region whole 1 4
    assert_equal "$(of_function main whole calls) $(of_function main part calls) $(of_function main part self.Ir)" "1 2 8"
}

@test "short stacks and a short entry-depth leave nothing estimated, and no bound" {
    profile "regions: {deep: deep_region, both: [deep_region, leaf], query: query}" "stacks: 2" "entry-depth: 3"
    measure "$BIN/shapes"
    assert_region deep 1 "$(raw_total deep_region "$BIN/shapes")"
    assert_equal "$(of_function both leaf self.Ir)" "$(raw_total leaf "$BIN/shapes")"
    assert_equal "$(record '[.regions[] | .estimated, .upper_bound, .inner_calls] | unique | tojson')" "[null,0]"
    assert_no_warning
}

@test "a copy that leads back to its host, and one that is excluded, are exact" {
    with_spin app.c <<'END'
KEEP void work(void) { spin(100); }
KEEP void walk(int depth);
static inline __attribute__((always_inline)) void left(int depth) { walk(depth - 1); sink++; }
KEEP void walk(int depth) { if (depth) { left(depth); walk(depth - 1); } work(); sink++; }
int main(void) { walk(5); }
END
    gcc -O2 -gdwarf-4 app.c -o app
    one=$(($(raw_total work ./app) / 63))
    profile "regions: {left: left, right: {functions: work, exclude: left}}"
    measure ./app
    assert_equal "$(of_function left work calls) $(of_function left work self.Ir)" "57 $((57 * one))"
    assert_region right 6 $((6 * one))
    assert_no_warning
}

@test "copies outside the .text section count" {
    with_spin app.c <<'END'
static inline __attribute__((always_inline)) void work(void) { spin(1000); }
KEEP void first(void) { work(); }
__attribute__((section("apart"))) KEEP void second(void) { work(); }
int main(void) { first(); second(); }
END
    gcc -O2 -gdwarf-4 app.c -o app
    profrun -q -f work -o out ./app
    assert_region work 0 $((2 * ($(raw_total first ./app) - 1)))
    assert_no_warning
}

@test "a function that has left by a tail call before a chosen start still excludes" {
    echo 'void inner(void), ready(void); void outer(void) { inner(); } int main(void) { outer(); ready(); return 0; }' >tail.c
    echo 'void ready(void) {} void inner(void) { ready(); ready(); }' >inner.c
    gcc -O0 -c inner.c
    gcc -O2 -fno-inline tail.c inner.o -o tail
    profile "regions: {r: {functions: ready, exclude: outer}}" "instr-atstart: {function: ready}"
    measure ./tail
    assert_region r 1 $(($(raw_total ready ./tail) / 3))
    assert_no_warning
}

@test "a million alternating markers, windows and skipped calls just run, and share the run" {
    with_spin app.c <<'END'
#include <stdlib.h>
#include "profrun.h"
KEEP void first(void) { spin(1); }
KEEP void second(void) { spin(2); }
int main(int count, char **words)
{
    for (int turns = atoi(words[1]); turns > 0; turns--) {
        profrun_begin("a"); first(); profrun_end("a");
        profrun_begin("b"); second(); profrun_end("b");
    }
}
END
    gcc -O1 -g app.c "${MARKERS[@]}" -o app
    first=$(raw_total first ./app 1) second=$(raw_total second ./app 1)
    profile "regions: {a: {marker: a}, b: {marker: b}, window: {from: first, to: second}, last: {functions: second, skip: 999990}}"
    measure ./app 1000000
    assert_success
    assert_equal "$(calls a) $(of_function a first calls) $(of_function a first self.Ir)" "1000000 1000000 ${first}000000"
    assert_equal "$(calls b) $(of_function b second self.Ir) $(of_function b first calls)" "1000000 ${second}000000 0"
    assert_equal "$(calls window) $(of_function window first self.Ir)" "1000000 ${first}000000"
    assert_region last 10 $((10 * second))
    assert_no_warning
}

@test "hundreds of the program's own switches of instrumentation just run" {
    build macros macros.c
    profile "instr-atstart: no"
    plain_callgrind --instr-atstart=no "$BIN/macros" 300
    measure "$BIN/macros" 300
    assert_region p 1 "$(file_total raw.out*)"
    assert_no_warning
}
