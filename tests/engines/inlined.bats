#!/usr/bin/env bats
# Inlined copies and source lines as regions. source_sums.py gives the independent answers.
load ../helpers
# bats file_tags=both

setup_file() {
    build gcc inlined.cpp
    COMPILER=clang++ build clang inlined.cpp
}

# sums COMMAND...: writes sums.json.
sums() { "$ROOT/tests/source_sums.py" "$@" >sums.json; }

# sum_of REGEX: the total of the one function or line that it matches.
sum_of() { jq -e --arg name "$1" '[to_entries[] | select(.key | test($name)) | .value.total] | select(length == 1)[0]' sums.json; }

in_copies() { jq --arg r "$1" '.regions[$r].inlined_cost.Ir' out/run.json; }

# A program in which `work` is inlined into `first` and `second`, and called by `third`.
partly_inlined() {
    with_spin app.c <<'EOF'
static inline __attribute__((always_inline)) void work(int n)
{
    for (volatile int i = 0; i < n; i++)
        continue;
    spin(n);
}
void (*volatile pointer)(int) = work;
KEEP void first(void) { spin(7); work(100); spin(7); }
KEEP void second(void) { work(200); spin(1); }
KEEP void third(void) { pointer(300); spin(1); }
int main(void)
{
    for (int round = 0; round < 3; round++) {
        first(), second(), third();
    }
    return 0;
}
EOF
    gcc -O2 -gdwarf-4 "$@" app.c -o app
}

@test "an inlined function is a region, under gcc and clang, alone or beside others" {
    for compiler in gcc clang; do
        sums "$BIN/$compiler"
        profrun -q -f checksum -f split -f body -o out "$BIN/$compiler"
        assert_region checksum 0 "$(sum_of ^_Z8checksum)"
        assert_region split 0 "$(sum_of ^_Z5split)"
        assert_region body 50 "$(sum_of ^_Z4body)"
        assert_no_warning
        run profrun -f split -o out "$BIN/$compiler"
        assert_region split 0 "$(sum_of ^_Z5split)"
        assert_says "all of it is in inlined copies"
        assert_regex "$(record .instrumentation.began)" '^(body\(|an inlined copy)'
    done
}

# bats test_tags=long
@test "nlohmann-json's inlined functions are regions under -O3 and LTO" {
    # The cost of libc's memcmp depends on where the stack lies, and the two runs differ in that.
    echo 'int memcmp(const unsigned char *a, const unsigned char *b, unsigned long n)
          { for (; n; n--, a++, b++) if (*a != *b) return *a - *b; return 0; }' | gcc -O1 -fno-builtin -xc -c - -o memcmp.o
    build orders orders.cpp -O3 -flto memcmp.o 2>/dev/null
    sums "$BIN/orders"
    profile "regions:" "  price: price_of" "  escape: nlohmann::detail::serializer::dump_escaped" \
        "  get: nlohmann::detail::lexer::get" "  blank: nlohmann::detail::lexer::skip_whitespace" "  loop: {lines: orders.cpp:19-20}"
    measure "$BIN/orders"
    assert_success
    assert_no_warning
    assert_equal "$(total escape) $(total get) $(total blank)" "$(sum_of 12dump_escaped) $(sum_of 'lexer.*3getEv') $(sum_of 15skip_whitespace)"
    (($(in_copies get) > 0 && $(in_copies blank) > 0))
    assert_equal "$(total price) $(total loop)" "$(sum_of price_of) $(($(sum_of ^orders.cpp:19) + $(sum_of ^orders.cpp:20)))"
}

@test "Rust's inlined functions and closures are regions, under both manglings" {
    for mangling in "" -Csymbol-mangling-version=v0; do
        rustc -C opt-level=3 -g $mangling "$PROGRAMS/iterators.rs" -o app
        sums ./app
        profile "regions: {score: score, tally: tally, upper: 'tally::{closure}'}"
        measure ./app
        assert_region score 0 "$(sum_of '^(_ZN9iterators5score17h|_RNvC[^.]{0,20}9iterators5score)')"
        assert_region tally 0 "$(sum_of '^(_ZN9iterators5tally17h|_RNvC[^.]{0,20}9iterators5tally)')"
        assert_region upper 0 "$(sum_of '^(_ZN9iterators5tally28_|_RNCNvC[^.]{0,20}9iterators5tally0)')"
        assert_no_warning
    done
}

@test "Fortran's and D's inlined functions are regions" {
    cat >app.f90 <<'EOF'
program app
  print *, Mixed(1000 + command_argument_count())
contains
  integer function Mixed(n)
    Mixed = 1
    do i = 1, n
      Mixed = ieor(Mixed * 5, i)
    end do
  end function
end program
EOF
    gfortran -O2 -gdwarf-4 app.f90 -o app
    sums ./app
    profrun -q -f Mixed -o out ./app
    assert_region Mixed 0 "$(sum_of ^mixed)"
    echo 'pragma(inline, true) uint mix(uint n) { uint s; foreach (i; 0 .. n) s = s * 31 ^ i; return s; }
          extern(C) int main(int count, char**) { return mix(1000 + count) == 7; }' >app.d
    for compiler in "ldc2 -betterC -of" "gdc -fno-druntime -o"; do
        $compiler app -O2 -g app.d
        sums ./app
        profrun -q -f app.mix -o out ./app
        assert_region app.mix 0 "$(sum_of 3mix)"
    done
}

@test "a function that is inlined in some callers gives its whole cost, and inlined: no its real calls" {
    partly_inlined
    sums ./app
    profile "regions: {all: work, real: {functions: work, inlined: no}}"
    measure ./app
    assert_region all 3 "$(sum_of '^work$')"
    assert_region real 3 "$(raw_total work ./app)"
    assert_equal "$(in_copies all)" $(($(total all) - $(total real)))
    assert_output --regexp "Ir \(5[0-9.]+%\) is in inlined copies, and the rest in its 3 real calls"
    assert_no_warning
    profrun report -r all --callers spin out | grep -q ' work \[also inlined\]  *spin '
}

@test "copies are found with LTO, DWARF 5, split DWARF, compressed sections and a separate debug file" {
    partly_inlined
    profrun -q -f work -o out ./app
    expected=$(total work)
    for flags in -flto -gdwarf-5 -gsplit-dwarf -gz "-no-pie -fno-merge-debug-strings"; do
        # shellcheck disable=SC2086 # some are two flags
        partly_inlined $flags
        profrun -q -f work -o out ./app
        assert_equal "$flags: $(total work)" "$flags: $expected"
    done
    for stripping in --strip-all --strip-debug; do
        partly_inlined
        objcopy --only-keep-debug app app.debug
        objcopy "$stripping" --add-gnu-debuglink=app.debug app
        profrun -q -f work -f main -o out ./app
        assert_region work 3 "$expected"
        profrun -q -f main -o out ./app
        profrun report --by source out | grep -qF "work [also inlined]"
    done
}

@test "copies are found in every unit that has them, with clang's indexed strings too" {
    echo 'static inline int a_wanted_function(int n) { volatile int sum = 0; while (n--) sum += n; return sum; }' >shared.h
    for unit in one two; do
        printf '#include "shared.h"\nint %s(int n) { return a_wanted_function(n) + 1; }\n' "$unit" >"$unit.c"
    done
    echo 'int one(int), two(int); int main(int n) { return one(n) + two(n) == 0; }' >main.c
    for compiler in "gcc -gdwarf-4" "gcc -gdwarf-5" "clang -gdwarf-5" "clang -gdwarf-4" "gcc -g -gdwarf64"; do
        $compiler -O2 -w main.c one.c two.c -o app
        profile "regions: {a: a_wanted_function, b: {lines: shared.h:1}}"
        assert_equal "$compiler: $(profrun check -p p.yaml --format json ./app | jq -r '[.[] | select(.address != "").name] | sort | join(" ")')" \
            "$compiler: one one two two"
    done
}

@test "exclude leaves out copies too, of a function's region and of the whole program" {
    partly_inlined
    sums ./app
    profile "regions: {main: main, rest: {functions: main, exclude: work}, old: {functions: main, exclude: work, inlined: no}," \
        "  all: {}, others: {exclude: work}, under: {functions: work, within: second}, second: second}"
    measure ./app
    assert_region rest 1 $(($(total main) - $(sum_of '^work$')))
    assert_region old 1 $(($(total main) - $(raw_total work ./app)))
    assert_region others 1 $(($(total all) - $(sum_of '^work$')))
    (($(total under) > $(total second) * 9 / 10 && $(total under) < $(total second)))
    assert_no_warning
}

@test "lines are a region, wherever they were inlined, with all that they call" {
    for compiler in gcc clang; do
        sums "$BIN/$compiler"
        profile "regions: {loop: {lines: programs/inlined.cpp:23-26}, sum: {lines: [inlined.cpp:14, ' ./inlined.cpp: 15 – 15']}}"
        measure "$BIN/$compiler"
        assert_region loop null $(($(sum_of cpp:23) + $(sum_of cpp:24) + $(sum_of cpp:26)))
        assert_region sum null $(($(sum_of cpp:14) + $(sum_of cpp:15)))
        assert_no_warning
    done
}

@test "lines that cannot be found, or are written wrongly, are refused with the cause" {
    lines_refused() {
        profile "regions: {r: {lines: $2}}"
        refused "$1" -p p.yaml "${3:-$BIN/gcc}"
    }
    lines_refused "takes FILE:FIRST-LAST or FILE:LINE, not 'inlined.cpp'" inlined.cpp
    lines_refused "not 'inlined.cpp:3-'" inlined.cpp:3-
    lines_refused "the first line comes after the last" inlined.cpp:9-3
    lines_refused "comes from a file named 'lined.cpp'" lined.cpp:14
    lines_refused "has no code from inlined.cpp:1-3" inlined.cpp:1-3
    lines_refused "nothing calls, so it cannot have 'skip'" "inlined.cpp:14, skip: 1"
    lines_refused "cannot have 'functions'" "inlined.cpp:14, functions: main"
    mkdir a b
    echo 'int f(void) { return 0; }' >a/x.c
    echo 'int f(void); int main(void) { return f(); }' >b/x.c
    gcc -g a/x.c b/x.c -o app
    lines_refused "'x.c' fits several files" x.c:1 ./app
    gcc a/x.c b/x.c -o app
    lines_refused "has no debug information" x.c:1 ./app
}

@test "keys that need real calls warn of copies, and refuse a function that has nothing else" {
    partly_inlined
    for keys in "functions: work, skip: 1" "functions: work, count: 1" "functions: work, threads: all" \
        "functions: spin, within: work" "from: work, to: first"; do
        profile "regions: {r: {$keys}}"
        measure ./app
        assert_output --regexp "'work' is inlined into (first, second|second, first), and those calls are not counted.*needs real calls"
        profile "regions: {r: {${keys//work/checksum}}}"
        sed -i 's/spin\|first/main/' p.yaml
        refused "'checksum' is inlined everywhere" -p p.yaml "$BIN/gcc"
    done
    refused "the uftrace engine needs real calls" --engine uftrace -f checksum "$BIN/gcc"
}

@test "a start and a limit on calls warn of the copies that they cannot see" {
    partly_inlined
    for key in "instr-atstart: {function: work}" "limits: {calls(work): 3}"; do
        profile "regions: [spin]" "reproducible: yes" "$key"
        measure ./app
        assert_output --regexp "'work' is inlined into (first, second|second, first), and those calls are not counted"
    done
    echo 'char a[9], b[9]; int main(int n) { memcpy(a, b, n); }' | gcc -O2 -gdwarf-4 -D_FORTIFY_SOURCE=2 -include string.h -xc - -o app
    profile "regions: [main]" "reproducible: yes" "limits: {calls(memcpy): 3}"
    measure ./app
    assert_success
    assert_no_warning
}

# bats test_tags=callgrind
@test "a copy that leads back to its host gives an upper bound, and says so" {
    with_spin app.c <<'EOF'
KEEP void walk(int depth);
static inline __attribute__((always_inline)) void left(int depth) { spin(50); walk(depth - 1); spin(1); }
KEEP void walk(int depth) { if (depth) { left(depth); walk(depth - 1); } spin(100); }
int main(void) { walk(5); }
EOF
    gcc -O2 -gdwarf-4 app.c -o app
    gcc -O2 -gdwarf-4 -Dalways_inline=noinline -Dinline= app.c -o apart
    run profrun -f left -f walk -o out ./app
    assert_says "region 'left': its total is only an upper bound"
    (($(total left) > $(raw_total left ./apart) * 95 / 100 && $(total left) <= $(total walk)))
    run -0 profrun diff --limit Ir:1M out out
    run -122 profrun diff --limit Ir:+1% out out
}

# bats test_tags=callgrind
@test "a recursive function that is reached through an excluded copy and beside it is not counted too low" {
    with_spin app.c <<'EOF'
KEEP void down(int depth) { spin(1000); if (depth) down(depth - 1); spin(1); }
KEEP void middle(void) { down(5); spin(1); }
static inline __attribute__((always_inline)) void aside(void) { middle(); spin(1); }
KEEP void host(void) { aside(); middle(); spin(1); }
int main(void) { host(); }
EOF
    gcc -O2 -gdwarf-4 app.c -o app
    profile "regions: {r: {functions: down, exclude: aside}}"
    measure ./app
    assert_says "only an upper bound"
    (($(total r) >= $(raw_total down ./app) / 2))
}

@test "a copy in a signal handler keeps its call of the region's function that the handler interrupted" {
    with_spin app.c <<'EOF'
#include <signal.h>
KEEP void real(int raises) { spin(1000); if (raises) raise(SIGUSR1); spin(1); }
static inline __attribute__((always_inline)) void copy(void) { real(0); spin(1); }
KEEP void handler(int number) { copy(); spin(1); }
int main(void) { signal(SIGUSR1, handler); real(1); }
EOF
    gcc -O2 -gdwarf-4 -Wl,-z,now app.c -o app
    profile "regions: {both: [real, copy], real: real, copy: copy}"
    measure ./app
    assert_region both 1 $(($(total real) + $(total copy)))
}

@test "what a host runs after a jump to its cold half is not the copy's" {
    with_spin app.c <<'EOF'
__attribute__((cold, noinline)) void rare(void) { spin(10); }
static inline __attribute__((always_inline)) void check(int n) { if (n == 1) { rare(); rare(); } }
KEEP void host(int n) { check(n); spin(10000); spin(1); }
int main(int n, char **words) { host(n); return !words; }
EOF
    gcc -O2 -gdwarf-4 app.c -o app
    nm app | grep -q host.cold
    sums ./app
    profrun -q -f check -o out ./app
    assert_region check 0 "$(sum_of '^check$')"
    (($(total check) < 1000))
}

@test "a bare name does not take in what the standard library has inlined, and parameters pick a static overload" {
    with_spin app.cpp <<'EOF'
#include <vector>
#define INLINE static inline __attribute__((always_inline))
struct Mine { __attribute__((always_inline)) void size() { spin(10); spin(1); } };
INLINE void scale(int) { spin(100); spin(1); }
INLINE void scale(double) { spin(10000); spin(1); }
void (*volatile pointer)(int) = scale;
int main() { std::vector<int> many(9); while (many.size() < 900) many.push_back(1); Mine().size(); scale(1); scale(1.0); pointer(1); }
EOF
    g++ -O2 -gdwarf-4 app.cpp -o app
    profrun -q -f size -f Mine::size -f 'scale(int)' -f scale -o out ./app
    assert_region size 0 "$(total Mine::size)"
    (($(in_copies 'scale(int)') > 100 && $(total 'scale(int)') < $(total scale) / 10))
    assert_no_warning
    run profrun check -f 'scale(double)' ./app
    assert_says "the overloads of 'scale(double)' are static and inlined"
}

@test "copies and real calls count together in an anonymous namespace, and with line tables only" {
    with_spin app.cpp <<'EOF'
namespace { namespace inner { inline __attribute__((always_inline)) void work(int n) { spin(n); spin(1); } } }
namespace { inline __attribute__((always_inline)) void task(int n) { spin(n); spin(2); } }
void (*volatile pointers[])(int) = {inner::work, task};
KEEP void plain() { for (volatile int i = 0; i < 100; i = i + 1) continue; }
int main() { plain(); inner::work(1000); task(1000); pointers[0](1000); pointers[1](1000); }
EOF
    profile "regions: {a: work, b: inner::work, c: task, d: {lines: app.cpp:5}}"
    for compiler in "g++ -gdwarf-4" "g++ -gdwarf-4 -g1" "clang++ -gdwarf-4" "clang++ -gdwarf-4 -gline-tables-only"; do
        $compiler -O2 app.cpp -o app
        measure ./app
        for region in a b c; do
            assert_equal "$compiler: $region, $(calls $region)" "$compiler: $region, 1"
            assert_near "$(in_copies $region)" $(($(total $region) / 2)) 400
        done
        assert_region d null "$(raw_total 'plain()' ./app)"
        [[ $compiler == *-only || $compiler == *-g1 ]] || assert_no_warning
    done
    assert_says "the copies of every 'work' count"
}

# bats test_tags=callgrind
@test "copies outside the .text section are warned of" {
    partly_inlined
    sed -i 's/^KEEP void second/__attribute__((section("apart"))) &/' app.c
    gcc -O2 -gdwarf-4 app.c -o app
    run profrun -f work -o out ./app
    assert_says "inlined copies in 'second' are not seen"
    run -122 profrun diff --limit Ir:1G out out
}

@test "with separate calls, the total has the copies, and each call's figure is a real one's" {
    partly_inlined
    sums ./app
    profile "regions: {work: work, loop: {lines: app.c:4}}" "separate: [calls]"
    measure ./app
    assert_region work 3 "$(sum_of '^work$')"
    assert_equal "$(record '.regions.work.per_call | "\(.min) \(.max)"')" "$(($(raw_total work ./app) / 3)) $(($(raw_total work ./app) / 3))"
    assert_region loop null "$(sum_of app.c:4)"
    assert_no_warning
}

@test "a limit per call rests on real calls, and does not lapse when the last becomes a copy" {
    partly_inlined
    per_call=$(($(raw_total work ./app) / 3))
    for slack in 0 -1; do
        profile "regions: [work]" "reproducible: yes" "limits: {Ir/call: $((per_call + slack))}"
        measure ./app
        assert_equal "$status" $((slack ? 122 : 0))
    done
    profile "regions: [work]" "reproducible: yes" "limits: {Ir/call: +1%}"
    measure --save-baseline b.json ./app
    measure --limit calls:5 ./app
    assert_failure 122
    assert_says "calls is 3; the limit is 5, but inlined copies ran too"
    sed -i 's/pointer(300)/work(300)/' app.c
    gcc -O2 -gdwarf-4 app.c -o app
    measure --baseline b.json ./app
    assert_failure 122
    assert_says "ran only as inlined copies"
}

@test "against a baseline that left copies out, no relative limit passes until the run is accepted" {
    partly_inlined
    profile "regions: {work: {functions: work, inlined: no}}" "reproducible: yes"
    measure --save-baseline b.json ./app
    jq '.format = 1 | del(.method, .regions[].own_functions, .regions[].source_functions)' b.json >old.json
    profile "regions: [work]" "reproducible: yes" "limits: {Ir: +500%}"
    measure --baseline old.json ./app
    assert_failure 122
    assert_says '(its inlined copies: "left out" before, "counted" now); if that is meant: profrun accept old.json out'
    profrun accept -q old.json out
    measure --baseline old.json ./app
    assert_success
}

@test "a call that becomes a copy is still held to the limit, and a build that hides the copies passes none" {
    partly_inlined -Dalways_inline=noipa -Dinline=
    profile "regions: [work]" "reproducible: yes" "limits: {Ir: +15%}"
    measure --save-baseline real.json ./app
    partly_inlined
    measure --baseline real.json --save-baseline copies.json ./app
    assert_success
    sed -i 's/work(200)/work(2000)/' app.c
    gcc -O2 -gdwarf-4 app.c -o app
    measure --baseline real.json ./app
    assert_failure 122
    gcc -O2 app.c -o app
    measure --baseline copies.json ./app
    assert_failure 122
    assert_says "the baseline counts the inlined copies"
}

@test "list, check, init and completion know inlined functions" {
    run profrun list "$BIN/gcc"
    assert_line --regexp "checksum\(.*\) \[inlined\]$"
    refute_output --partial "push_back"
    assert_equal "$(profrun list --format json "$BIN/gcc" 'std::string::push_back' | jq -r '.[].inlined' | sort -u | tail -1)" only
    run profrun check -f checksum "$BIN/gcc"
    assert_line --regexp "inlined into +header"
    assert_equal "$(profrun --complete 1 -f chec "$BIN/gcc")" checksum
    with_spin app.c <<<'static void load(void) { spin(9000); spin(1); } static void solve(void) { spin(7000); spin(1); }
        int main(void) { load(); solve(); }'
    gcc -O2 -gdwarf-4 app.c -o app
    profrun init ./app >p.yaml
    assert_equal "$(grep -c '"\(load\|solve\)".*inlined$' p.yaml)" 2
    measure
    assert_success
}
