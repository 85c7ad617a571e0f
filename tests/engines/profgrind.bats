#!/usr/bin/env bats
# Which engine counts, and how profgrind fails.
load ../helpers

setup_file() { build nested nested.c; }

# valgrind_that COMMANDS: the profile's valgrind runs those before the real one. They find the workspace in `work`.
valgrind_that() {
    cat >valgrind <<END
#!/bin/sh
for word; do case \$word in --profgrind-out-file=*) work=\$(dirname "\${word#*=}") && $1 ;; esac; done
exec $(profrun -qn true | cut -d' ' -f1) "\$@"
END
    chmod +x valgrind
    profile "regions: [outer]" "valgrind: {path: ./valgrind}"
}

@test "profgrind counts by default, and callgrind where only that can" {
    while read -r engine keys; do
        profile "regions: [outer]" "$keys"
        measure -q "$BIN/nested"
        assert_equal "$keys: $(record .engine.name)" "$keys: $engine"
        refute_output --partial "note:"
        assert_region outer 1 "$(raw_total outer "$BIN/nested")"
    done <<'END'
profgrind engine: auto
profgrind events: syscalls
profgrind detail: instructions
profgrind valgrind: {args: [--fair-sched=yes]}
callgrind engine: callgrind
callgrind events: cache
callgrind events: branches
callgrind events: bus
callgrind detail: jumps
callgrind valgrind: {args: [--simulate-hwpref=no]}
END
}

@test "engine: profgrind refuses what only callgrind has" {
    profile "events: cache" "engine: profgrind"
    refused "cannot honour the event 'cache'" -p p.yaml "$BIN/nested"
}

@test "a valgrind that was upgraded since gets callgrind, and one note with the remedy" {
    mkdir tools
    ln -s "$(command -v vgdb)" tools
    printf '#!/bin/sh\ncase "$*" in *--version) echo valgrind-3.99.0 ;; *) exec %s "$@" ;; esac\n' "$(profrun -qn true | cut -d' ' -f1)" >tools/valgrind
    chmod +x tools/valgrind
    profile "regions: [outer]" "valgrind: {path: tools/valgrind}" "cases: {a: [], b: []}"
    measure "$BIN/nested"
    assert_success
    assert_equal "$(grep -c 'profgrind was not built for valgrind 3.99.0.*make VALGRIND=' <<<"$output")" 1
    assert_equal "$(record .engine.name out/a) $(total outer out/a)" "callgrind $(raw_total outer "$BIN/nested")"
    refused "profgrind was not built for valgrind 3.99.0" -p p.yaml --engine profgrind "$BIN/nested"
}

@test "without valgrind's static libraries, the build says so and goes on" {
    mkdir bin
    printf '#!/bin/sh\necho valgrind-3.99.0\n' >bin/valgrind
    chmod +x bin/valgrind
    run make -s -n -C "$ROOT" BUILD="$PWD/build" VALGRIND="$PWD/bin/valgrind" all
    assert_success
    assert_says "profgrind is not built"
    assert_says "-o $PWD/build/profrun"
}

@test "a baseline of either engine holds a run of the other to the digit" {
    g++ -O2 -gdwarf-4 "$PROGRAMS/orders.cpp" -o orders
    profile "regions: {settle: settle, get: 'nlohmann::detail::lexer::get', whole: }" "reproducible: yes" "limits: {Ir: +0%, calls(malloc): +0%, calls(memcpy): +0%}"
    for engine in profgrind callgrind; do profrun -q -p p.yaml --engine $engine -o $engine --save-baseline $engine.json ./orders 200; done
    for pair in profgrind:callgrind callgrind:profgrind; do
        run profrun -q -p p.yaml --engine "${pair%:*}" --baseline "${pair#*:}.json" -o out ./orders 200
        assert_success
        # Only profgrind pins the stack and the processors.
        assert_regex "$(grep "note:" <<<"$output")" $'^note: what .reproducible. pins differs[^\n]*$'
    done
    # Under callgrind, a function that is also called from outside may have more calls.
    run profrun diff --format json -r settle callgrind profgrind
    assert_equal "$(jq -c '[.regions[].functions[] | select(.self.Ir.delta != 0).name]' <<<"$output")" "[]"
}

@test "a plan that is cut short or damaged is an error" {
    # shellcheck disable=SC2016 # the script expands them
    for damage in 'truncate -s -8 "$work/plan"' 'truncate -s 0 "$work/plan"' 'truncate -s 8 "$work/board"' \
        'printf x | dd of="$work/plan" bs=1 seek=30 conv=notrunc status=none'; do
        valgrind_that "$damage"
        refused "its plan is cut short or damaged" -p p.yaml -o out "$BIN/nested"
        [ ! -e out/run.json ]
    done
}

@test "counts that are cut short or damaged are an error" {
    cat >app.c <<'END'
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words)
{
    static const long zeros[8], too_long[] = {0, 1 << 19, 0}, wrong_sum[] = {0, 8, 0, 1};
    glob_t found;
    glob(words[2], 0, NULL, &found);
    int file = open(found.gl_pathv[0], O_WRONLY | O_APPEND), how = atoi(words[1]);
    return how == 0 ? ftruncate(file, 8) : how == 1 ? write(file, zeros, 64) < 0 : how == 2 ? write(file, too_long, 24) < 0 : write(file, wrong_sum, 32) < 0;
}
END
    gcc app.c -o app
    for how in 0 1 2 3; do
        refused "counts are cut short" -f main -o out ./app $how "$TMPDIR/profrun-*/counts"
        [ ! -e out/run.json ]
        is_clean
    done
    # A test's own folder is removed, so the error must quote the log instead of naming it.
    echo "add_test(one \"$PWD/app\" 0 \"$TMPDIR/profrun-*/counts\")" >CTestTestfile.cmake
    refused "the engine's log ends" --harness auto -o tests ctest
}

@test "counts survive a time-out, whether the program runs or is blocked" {
    with_spin app.c <<'END'
#include <signal.h>
#include <unistd.h>
KEEP void work(void) { spin(1000); }
int main(int count, char **words) { signal(SIGTERM, SIG_IGN); work(); work(); while (count == 2) sink++; while (count == 3) pause(); }
END
    gcc -O1 -g app.c -o app
    for scene in runs "is blocked"; do
        # shellcheck disable=SC2086 # the number of words chooses the scene
        run profrun -f work --timeout 2 -o out ./app $scene
        assert_failure 124
        assert_region work 2 "$(raw_total work ./app)"
    done
}

@test "functions that jump to one another without end take no more memory for it" {
    cat >app.c <<'END'
long odd(long n);
__attribute__((noipa)) long even(long n) { return n ? odd(n - 1) : 1; }
__attribute__((noipa)) long odd(long n) { return n ? even(n - 1) : 0; }
int main(void) { return !even(40000000); }
END
    gcc -O2 -g app.c -o app
    profrun -q -f even -o out ./app
    assert_equal "$(calls even) $(of_function even odd calls) $(of_function even even inclusive.Ir)" "1 20000000 $(total even)"
}

@test "a shadow stack that is full is a clear error" {
    [ -n "${FILLS:-}" ] || skip "make stress runs this: it takes 5 GB"
    with_spin app.c <<<'KEEP void down(long n) { if (n) down(n - 1); sink++; } int main(void) { down(34000000); }'
    gcc -O2 app.c -o app
    ulimit -s 1000000
    refused "a thread has more than 33554432 calls open" -f down -o out ./app
}

@test "one call through a pointer counts for the function that it reaches, whichever constant leads to it" {
    with_spin app.c <<'END'
KEEP void small(void) { sink++; }
KEEP void large(void) { spin(1000); sink++; }
KEEP void choose(int which)
{
    void (*chosen)(void) = small;
    if (which) {
        __asm__ volatile("");
        chosen = large;
    }
    __asm__("" : "+r"(chosen));
    chosen();
    sink++;
}
int main(void) { for (int i = 0; i < 90; i++) choose(i % 3); return 0; }
END
    for level in -O1 -O2 -Os; do
        gcc "$level" app.c -o app
        profrun -q -f small -f large -o out ./app
        assert_region small 30 "$(raw_total small ./app)"
        assert_region large 60 "$(raw_total large ./app)"
    done
}

@test "a function's tail call of itself through a pointer is a call, even where the pointer is a constant" {
    cat >app.c <<'END'
__attribute__((noipa)) int again(int left)
{
    if (!left)
        return 0;
    int (*next)(int) = again;
    __asm__ volatile("" : "+r"(next));
    return next(left - 1);
}
int main(void) { return again(40); }
END
    gcc -O2 app.c -o app
    profrun -q -f main -o out ./app
    assert_equal "$(profrun report --format json out | jq '.regions.main.functions[] | select(.name == "again").calls')" 41
}
