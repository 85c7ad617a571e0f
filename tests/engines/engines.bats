#!/usr/bin/env bats
# The same profile on callgrind, gprof, XRay and uftrace.
load ../helpers

XRAY=(-fxray-instrument -fxray-instruction-threshold=1)

setup_file() {
    build callgrind marked.c "${MARKERS[@]}"
    build gprof marked.c -pg "${MARKERS[@]}"
    build gprof-shared marked.c -pg "${SHARED_MARKERS[@]}"
    COMPILER=clang build xray marked.c "${XRAY[@]}" "${MARKERS[@]}"
    build uftrace marked.c -finstrument-functions "${MARKERS[@]}"
}

# traced ENGINE ARG...: a run that counts the calls inside a region, into the folder "out".
traced() { profrun --engine "$1" --inner yes -o out "${@:2}"; }

# The region's calls, and then those of each function that is named.
counts() {
    local region=$1 result
    result=$(calls "$1")
    for name in "${@:2}"; do result+=" $(of_function "$region" "$name" calls)"; done
    echo "$result"
}

@test "a marker region has the same call counts on all four, and nothing from outside" {
    profile "regions: {r: {marker: a}}"
    for program in callgrind gprof gprof-shared xray uftrace; do
        run traced "${program%-*}" -p p.yaml "$BIN/$program" plain 3 fail
        assert_failure 3
        assert_equal "$program $(counts r tail work leaf outside)" "$program 3 3 3 30 0"
        for format in html svg folded; do profrun export --format $format out >/dev/null; done
    done
    assert_equal "$(record '.regions.r.totals | keys[]')" ns
}

@test "a function region has the same call counts on the three that have them" {
    profile "regions: {r: tail, quiet: {functions: work, exclude: leaf}, under: {functions: work, within: marked}}"
    for pair in callgrind:callgrind xray:xray uftrace:uftrace uftrace:gprof; do
        run traced "${pair%:*}" -p p.yaml "$BIN/${pair#*:}" plain 3
        assert_success
        assert_equal "$pair $(counts r work leaf outside), $(counts quiet leaf), $(counts under leaf)" "$pair 3 3 30 0, 5 0, 3 30"
    done
}

@test "uftrace patches a program that has no hooks" {
    run traced uftrace -f work "$BIN/callgrind" plain 3
    assert_equal "$(counts work leaf)" "5 50"
}

@test "a D program, with an exception, under callgrind, XRay and uftrace" {
    d() { ldc2 -O -g "$PROGRAMS/marked.d" "$ROOT/share/markers/bindings/d/profrun.d" "$PROFRUN_BUILD/libprofrun.a" "${@:2}" -of="$1"; }
    d callgrind
    d xray "${XRAY[@]}"
    d uftrace -finstrument-functions
    for engine in callgrind xray uftrace; do
        traced $engine -q ./$engine
        assert_equal "$engine $(counts frame 'app.leaf(uint)')" "$engine 3 12"
        run traced $engine -f work -f app.fails ./$engine
        assert_equal "$engine $(counts work 'app.leaf(uint)') $(calls app.fails)" "$engine 3 12 1"
        mv out $engine.out
    done
    assert_equal "$(of_function app.fails 'app.leaf(uint)' calls callgrind.out) $(of_function app.fails 'app.leaf(uint)' calls xray.out)" "1 1"
    assert_says "do not see a D exception"
}

@test "XRay and uftrace count markers on many threads" {
    for engine in xray uftrace; do
        # Many rounds, so that one thread's end meets another's beginning.
        traced $engine -q "$BIN/$engine" threads 100
        assert_equal "$engine $(counts a leaf outside) $(counts b leaf outside)" "$engine 5000 50000 0 15000 150000 0"
    done
}

@test "XRay and uftrace count a forked child's calls" {
    for engine in xray uftrace; do
        traced $engine -q -f tail "$BIN/$engine" fork
        assert_equal "$engine $(counts tail leaf)" "$engine 3 30"
    done
}

@test "XRay and uftrace keep the calls before a crash, and say what is lost" {
    for engine in xray uftrace; do
        run traced $engine "$BIN/$engine" crash 2
        assert_failure 134
        assert_says "lost"
        assert_equal "$engine $(counts a leaf)" "$engine 2 20"
    done
}

@test "a traced function has its source file and line, from gcc and from clang" {
    line=$(grep -n 'void work(' "$PROGRAMS/marked.c" | cut -d: -f1)
    for engine in xray uftrace; do
        profrun -q --engine $engine -o out -f work "$BIN/$engine" plain 3
        found=$(profrun annotate --format json out work | jq -r '[.[] | select(.callee == "" and .cost)][0] | "\(.file) \(.line)"')
        assert_regex "$found" "marked.c ($line|$((line + 1)))$"
    done
}

@test "a damaged or cut record of uftrace's is an error, not a lost call" {
    mkdir tools
    for pair in "x:is cut short" "sixteen-letters.:is damaged"; do
        printf '#!/bin/sh\n%s "$@"\nfor file in "$TMPDIR"/*/uftrace.data/[0-9]*.dat; do [ ! -f "$file" ] || printf %s >>"$file"; done\n' \
            "$(command -v uftrace)" "${pair%:*}" >tools/uftrace
        chmod +x tools/uftrace
        PATH=$PWD/tools:$PATH refused "${pair#*:}" --engine uftrace -f tail "$BIN/uftrace" plain 3
    done
}

@test "uftrace's calls are those of its own report, over threads, a fork, an exec and a plug-in" {
    echo 'void plugged(void) {}' >plugin.c
    gcc -shared -fPIC -finstrument-functions plugin.c -o plugin.so
    cat >app.c <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
void leaf(void) {}
void *work(void *turns) { for (long i = 0; i < (long)turns; i++) leaf(); return 0; }
int main(int argc, char **argv) {
    pthread_t thread;
    pthread_create(&thread, 0, work, (void *)7), pthread_join(thread, 0);
    ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugged"))();
    if (argc > 1) return 0;
    if (!fork()) work((void *)100), execl(argv[0], argv[0], "again", (char *)0);
    wait(0);
}
END
    gcc -finstrument-functions -pthread app.c -o app
    profrun -q --engine uftrace -o out ./app
    assert_equal "$(counts all leaf work plugged)" "1 114 3 2"
    assert_equal "$(uftrace report -d out/uftrace.data -f call | awk '$2 == "leaf" { print $1 }')" 114
}

@test "gprof says that a crash loses everything" {
    run profrun --engine gprof -o out "$BIN/gprof" crash
    assert_failure 134
    assert_says "gprof writes nothing after a signal"
}

@test "gprof names what it loses and labels its figures, in every output" {
    run profrun --engine gprof -o out "$BIN/gprof" slow
    assert_says "gprof loses some of their calls"
    assert_says "children's work is lost"
    assert_says "sampled every 10 ms"
    for verb in "report --format csv" "annotate --format json" "export --format bencher"; do
        # shellcheck disable=SC2086 # a verb and its options
        run profrun $verb out
        assert_says "sampled every 10 ms"
        assert_says "children's work is lost"
    done
}

@test "gprof's times equal its own reading of gmon.out" {
    profrun -q --engine gprof -o out "$BIN/gprof" slow
    # gprof's own reading of the same file is the answer.
    seconds=$(gprof -b -p "$BIN/gprof" out/gmon.out | awk '$NF == "leaf" { print $3 }')
    assert_equal "$(of_function a leaf self.ns | awk '{ printf "%.2f", $1 / 1e9 }')" "$seconds"
    (($(of_function a slow inclusive.ns) >= $(of_function a leaf self.ns) && $(of_function a leaf self.ns) > 0))
}

@test "gprof refuses a program with several markers" {
    refused "choose it with -r" --engine gprof "$BIN/gprof" alternate
}

@test "gprof measures the whole program" {
    profrun -q --engine gprof -p whole -o out "$BIN/gprof" plain 3
    assert_equal "$(counts whole work outside)" "1 5 4"
}

@test "gprof measures a program that calls moncontrol itself" {
    echo 'void moncontrol(int); void f(void) {} int main(void) { moncontrol(0); f(); moncontrol(1); f(); f(); }' >own.c
    gcc -pg own.c -o own
    profrun -q --engine gprof -o out ./own
    assert_equal "$(counts all f)" "1 2"
}

deep_source() {
    printf '%s\n' 'volatile int s; void a(int); __attribute__((noinline)) void b(int n) { if (n) a(n - 1); s++; }' \
        '__attribute__((noinline)) void a(int n) { b(n); s++; } int main(int n, char **v) { for (int i = 0; i < (n > 1 ? 200 : 1); i++) a(4999); }' >deep.c
}

@test "XRay drops no call at any depth, and its output does not grow with calls" {
    deep_source
    clang -O1 "${XRAY[@]}" deep.c -o deep
    traced xray -q -f a ./deep
    mv out few
    traced xray -q -f a ./deep many
    assert_equal "$(counts a a b)" "200 1000000 1000000"
    assert_equal "$(cat out/xray.data/* | wc -c)" "$(cat few/xray.data/* | wc -c)"
    assert_equal "$(of_function a a inclusive.ns)" "$(record .regions.a.totals.ns)"
}

@test "uftrace drops no call at any depth" {
    deep_source
    gcc -O1 -finstrument-functions deep.c -o hooked
    traced uftrace -q -f a ./hooked
    assert_equal "$(counts a a b)" "1 5000 5000"
}

@test "what an engine cannot do is refused before the run" {
    refused "callgrind, xray and uftrace can" --engine gprof -f work "$BIN/gprof"
    refused "-fxray-instrument" --engine xray "$BIN/callgrind"
    refused "cannot honour 'events'" --engine xray -p cache "$BIN/xray"
    refused "cannot see into a shared library" --engine xray -f qsort "$BIN/xray"
    refused "uftrace cannot see into" --engine uftrace -f qsort "$BIN/uftrace"
}

@test "a misspelt engine gets the nearest name" {
    refused "did you mean 'xray'?" --engine x-ray true
}

@test "a missing uftrace is explained" {
    PATH=$PROFRUN_BUILD run profrun --engine uftrace "$BIN/uftrace"
    assert_says "not installed"
}

@test "a function that the compiler left uninstrumented is refused" {
    echo 'void plain(void) {}' >plain.c
    echo 'void plain(void); int main(void) { plain(); }' >main.c
    gcc -c plain.c
    clang "${XRAY[@]}" main.c plain.o -o xray
    gcc -finstrument-functions main.c plain.o -o uftrace
    for engine in xray uftrace; do refused "the compiler left 'plain' uninstrumented" --engine $engine -f plain ./$engine; done
}

@test "check says which engines a program is ready for" {
    run profrun check "$BIN/gprof"
    assert_line "gprof: ready"
    assert_line --regexp "^xray: not ready.*clang: -fxray-instrument.*LDC"
}

@test "diff and limits work on time" {
    profile "regions: [tail]" "engine: xray" "limits: {ns: 1, calls: 3}" "reproducible: no"
    measure "$BIN/xray" plain 3
    assert_failure 122
    assert_line "failed: 1 limit exceeded, in 'tail'"
    profrun diff out out | grep -q "no change"
}

@test "gprof warns when its call counts may have wrapped" {
    [ -n "${WRAPS:-}" ] || skip "make stress runs this: it makes over four billion calls"
    with_spin app.c <<<'KEEP void tiny(void) { sink++; } int main(void) { for (long i = 0; i < (1L << 32) + 5; i++) tiny(); }'
    gcc -O2 -pg app.c -o app
    run profrun --engine gprof -o out ./app
    assert_equal "$(of_function all tiny calls)" 5
    assert_says "gprof's call counts wrap to 0"
}
