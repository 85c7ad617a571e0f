#!/usr/bin/env bats
# What profrun reads for itself from debug information and machine code, and how it has valgrind start a program.
load ../helpers
# bats file_tags=both

# callgrind_positions OBJECT COMMAND...: "ADDRESS FILE:LINE" for each instruction of the object that runs.
callgrind_positions() {
    plain_callgrind --dump-instr=yes --compress-strings=no --compress-pos=no "${@:2}" 2>/dev/null
    awk -v wanted="$(realpath "$1")" '
        /^ob=/ { object = substr($0, 4) }
        /^f[lie]=/ { file = substr($0, 4) }
        /^calls=/ { getline; next }
        /^0x/ && object == wanted { print $1, file ":" $2 }' raw.out | sort -u
}

# assert_positions OBJECT COMMAND...
assert_positions() {
    callgrind_positions "$@" >expected
    (($(grep -vc '???' expected) > 100)) || fail "callgrind knows no lines of $1"
    cut -d' ' -f1 expected | "$PROFRUN_BUILD/unit/print_positions" "$1" | diff expected -
}

# line_total FILE LINE COMMAND...: the instructions of one line, by plain callgrind.
line_total() {
    plain_callgrind --compress-strings=no --compress-pos=no "${@:3}"
    awk -v name="/$1\$" -v line="$2" '
        /^f[lie]=/ { is_wanted = $0 ~ name }
        /^calls=/ { getline; next }
        is_wanted && $1 == line { sum += $2 }
        END { print sum + 0 }' raw.out
}

# The rows of `unused`, on lines 8 to 609, reach from address 0 over the live code once the linker has dropped it.
with_unused_function() {
    cat >app.c <<'EOF'
volatile long v;
__attribute__((noinline)) void work(long n) {
    for (long i = 0; i < n; i++) {
        v += i * 3; v ^= 5; v += 7; v *= 3; v -= 9; v += 11; v ^= 13;
    }
}
int main(void) { work(10000); return 0; }
void unused(void) {
EOF
    seq 600 | sed 's/.*/    v += &;/' >>app.c
    echo '}' >>app.c
}

@test "each instruction has the file and line that callgrind gives it" {
    mkdir below
    cp "$PROGRAMS"/{inlined.cpp,spin.h} .
    for compiler in "g++ "{-gdwarf-2,-gdwarf-4,-gdwarf-5,"-g -flto","-g -gz -ffile-prefix-map=$PWD=.","-gdwarf-4 -gz"} \
        "clang++ "{-gdwarf-4,-gdwarf-5}; do
        $compiler -O2 below/../inlined.cpp -o app
        assert_positions app ./app || fail "$compiler"
    done
    rustc -O -g "$PROGRAMS/iterators.rs" -o app
    assert_positions app ./app
}

@test "libc's instructions have the files and lines that callgrind gives them" {
    gcc -O2 "$PROGRAMS/words.c" -o app
    assert_positions "$(gcc -print-file-name=libc.so.6)" ./app "$ROOT/Makefile"
}

@test "a function that the linker dropped takes nothing from live lines, and has no code of its own" {
    with_unused_function
    gcc -O1 -g -ffunction-sections app.c -o kept
    expected=$(line_total app.c 4 ./kept)
    for flags in -gdwarf-4 -gdwarf-5 "-g -gz" "-g -fuse-ld=gold" "-g -fuse-ld=lld"; do
        # shellcheck disable=SC2086 # one word for each flag
        gcc -O1 $flags -ffunction-sections -Wl,--gc-sections app.c -o dropped
        profile 'regions: {live: {lines: "app.c:4"}}'
        measure ./dropped
        assert_region live null "$expected"
        assert_equal "$(profrun report --by own --format json out | jq -c '[.regions.live.own_lines[] | [.line, .cost.Ir]]')" "[[4,$expected]]"
        profile 'regions: {dead: {lines: "app.c:9-600"}}'
        refused "has no code from app.c:9-600" -p p.yaml ./dropped
    done
}

@test "damaged line tables never end the process" {
    g++ -O2 -g "$PROGRAMS/inlined.cpp" -o whole
    nm whole | awk '$2 ~ /[tTW]/ { print $1 }' >addresses
    read -r size start < <(objdump -h whole | awk '$2 == ".debug_line" { print $3, $6 }')
    RANDOM=1
    for round in $(seq 0 149); do
        cp whole app
        offset=$((round < 50 ? round : RANDOM % 16#$size))
        printf '\377\0\377' | dd of=app bs=1 seek=$((16#$start + offset)) conv=notrunc status=none
        "$PROFRUN_BUILD/unit/print_positions" app <addresses >positions || fail "damage at $offset"
        assert_equal "$(wc -l <positions)" "$(wc -l <addresses)"
    done
}

@test "the program inherits no descriptor of its debug information" {
    cat >app.c <<'EOF'
#include <stdlib.h>
static inline void list(void) { exit(system("ls -l /proc/$PPID/fd/ >descriptors")); }
int main(void) { list(); }
EOF
    gcc -O2 -g app.c -o app
    objcopy --only-keep-debug app app.debug
    objcopy --strip-debug --add-gnu-debuglink=app.debug app
    profrun -q -f list -o out ./app
    # valgrind keeps one of the program, among its own high numbers.
    run grep -E ' [0-9]{1,2} -> .*/app' descriptors
    assert_failure 1
}

@test "a constant that holds the bytes of rep movsb brings no warning, and the instruction does" {
    cat >app.c <<'EOF'
volatile long sum;
char from[5000], to[5000];
__attribute__((noinline)) void add(int n) { for (int i = 0; i < n; i++) sum += 0xa4f3; }
__attribute__((noinline)) void move(char *d, char *s, long n) { __asm__ volatile("rep movsb" : "+D"(d), "+S"(s), "+c"(n)); }
__attribute__((noinline)) void fill(char *d, long n) { __asm__ volatile(".byte 0xf3, 0x66, 0xab" : "+D"(d), "+c"(n) : "a"(0)); }
int main(void) { add(1000), move(to, from, 5000), fill(to, 2500); }
EOF
    gcc -g -O1 app.c -o app
    objdump -d --disassemble=add app | grep -q 'f3 a4'
    profrun -q -f add -o out ./app
    assert_region add 1 "$(raw_total add ./app)"
    assert_no_warning
    for function in move fill; do
        run profrun -f $function -o out ./app
        assert_says "is a \`rep\` instruction in $function"
    done
}

# `hot` is inlined into main, and called once. With `other.cpp`, there is a second unit.
with_shared_inline() {
    cat >hot.h <<'EOF'
extern volatile long v;
namespace space { inline namespace v1 { inline void hot(long k) { for (long i = 0; i < k; i++) v = v + i; } } }
EOF
    cat >app.cpp <<'EOF'
#include "hot.h"
volatile long v;
void (*volatile pointer)(long) = space::hot;
int main(int count, char **) { space::hot(100000 * count); pointer(10); }
EOF
    printf '#include "hot.h"\nstatic struct Early { Early() { space::hot(v + 500); } } early;\n' >other.cpp
    g++ -O2 -g app.cpp "$@" -o whole
    "$ROOT/tests/source_sums.py" ./whole >sums.json
    EXPECTED=$(jq -e '[to_entries[] | select(.key | test("^_ZN5space2v13hot")) | .value.total] | add' sums.json)
}

# shrink OPTION...: makes `app` from `whole`, with what it shares with a twin in common.debug.
shrink() {
    rm -f common.debug
    cp whole app && cp whole twin
    dwz -m common.debug "$@" app twin
}

@test "inlined copies are found through dwz's supplementary file, in either form, by any path" {
    with_shared_inline
    for options in "-M $PWD/common.debug" -r "-5 -M $PWD/common.debug" "-5 -r"; do
        # shellcheck disable=SC2086 # one word for each option
        shrink $options
        run profrun -f space::hot -o out ./app
        assert_region space::hot 1 "$EXPECTED"
        assert_says "100.0%  space::v1::hot(long), most at hot.h:2"
        assert_no_warning
    done
}

# bats test_tags=callgrind
@test "after dwz -5, the totals of several units are right, and only the lines that valgrind loses are warned of" {
    with_shared_inline other.cpp
    shrink -5 -r
    profrun -q -f space::hot -o out ./app
    assert_region space::hot 1 "$EXPECTED"
    if callgrind_positions app ./app | grep -q other.cpp; then
        assert_no_warning
    else
        record '.warnings[]' | grep -q 'run dwz without -5'
    fi
}

@test "a supplementary file that is missing, or of another build, is named, and the region is refused" {
    with_shared_inline other.cpp
    shrink -r && mv common.debug stale-r
    shrink -5 -r && mv common.debug stale-5r
    with_shared_inline
    profile 'regions: {hot: {lines: "hot.h:2"}}'
    for options in -r -5r; do
        shrink $options
        rm common.debug
        refused "$PWD/common.debug, which is missing" -f hot ./app
        refused "$PWD/common.debug, which is missing" -p p.yaml ./app
        cp stale$options common.debug
        refused "$PWD/common.debug, which is missing or of another build" -f hot ./app
    done
}

# It needs some 40 MiB of stack.
with_deep_recursion() {
    cat >app.c <<'EOF'
#include <stdio.h>
__attribute__((noinline)) long deep(long n) { volatile char room[4096]; room[0] = 1; return n ? deep(n - 1) + room[0] : 0; }
int main(void) { printf("%ld\n", deep(10000)); }
EOF
    gcc -O1 -g app.c -o app
    [ "$(ulimit -Hs)" = unlimited ] || skip "the stack has a hard limit"
}

@test "the main thread has the stack that ulimit gives it, under each valgrind engine and in children" {
    with_deep_recursion
    profile 'children: yes' 'regions: {deep: {functions: deep, object: app}}'
    for limit in 100000 unlimited; do
        ulimit -Ss $limit
        assert_equal "$(profrun -q -f deep -o out ./app)" 10000
        assert_equal "$(calls deep)" 1
        assert_equal "$(profrun -q --engine dhat -o out ./app)" 10000
        assert_equal "$(profrun -q -p p.yaml -o out sh -c './app; exit')" 10000
    done
}

@test "a stack that overflows in a plain run overflows under profrun, which names the limit" {
    with_deep_recursion
    ulimit -Sc 0 -Ss 20000
    run ./app
    assert_failure 139
    run profrun -f main -o out ./app
    assert_failure 139
    assert_says "raise \`ulimit -s\` before profrun starts"
    profile 'valgrind: {args: [--main-stacksize=100000000]}'
    assert_equal "$(profrun -q -p p.yaml -o out ./app)" 10000
}

# An interpreter that prints its arguments, and finds its library by $ORIGIN.
with_relocatable_interpreter() {
    mkdir -p vm/bin vm/lib tools/bin
    echo 'volatile int x; void work(void) { for (int i = 0; i < 1000; i++) x++; }' >library.c
    cat >vm.c <<'EOF'
#include <stdio.h>
void work(void);
int main(int count, char **words) { work(); for (int i = 0; i < count; i++) printf("[%s]", words[i]); }
EOF
    gcc -O2 -g -shared -fPIC library.c -o vm/lib/libvm.so
    # shellcheck disable=SC2016 # the loader expands it
    gcc vm.c -o vm/bin/vm -Lvm/lib -lvm -Wl,-z,now,-rpath,'$ORIGIN/../lib'
    profile 'children: yes' 'regions: {work: {functions: work, object: vm/lib/libvm.so}}'
}

@test "a script's interpreter finds its libraries by its own origin, and gets the arguments of a plain run" {
    with_relocatable_interpreter
    expected=$(raw_total work vm/bin/vm)
    printf '#!%s inner\n' "$PWD/vm/bin/vm" >tools/inner
    PATH=tools/bin:$PATH
    for line in "$PWD/vm/bin/vm" $' \t'"$PWD/vm/bin/vm  -a  b "$'\t' vm/bin/vm "/usr/bin/env $PWD/vm/bin/vm" "$PWD/tools/inner outer"; do
        printf '#!%s\n' "$line" >tools/bin/tool
        chmod +x tools/inner tools/bin/tool
        for name in tool ./tools/bin/tool; do
            assert_equal "$(profrun -q -p p.yaml -o out $name 'x y' '')" "$(env $name 'x y' '')"
            assert_region work 1 "$expected"
        done
    done
}
