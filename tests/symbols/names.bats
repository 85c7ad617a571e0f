#!/usr/bin/env bats
# Names as people write them.
load ../helpers

setup_file() {
    build names names.cpp
    build operators operators.cpp
    build shapes shapes.c "$PROGRAMS/twin.c" -fno-semantic-interposition
    build libplugin.so plugin.c -shared -fPIC
    build scenes scenes.c -Wl,--no-as-needed "$BIN/libplugin.so"
}

@test "each name in names.cpp gives the right count" {
    run profrun -o out -f area -f 'area(double)' -f geo::Box::grow -f Box::grow -f twice -f label -f scaled -f hidden -f _Z4areai "$BIN/names"
    assert_success
    assert_region area 2 "$(raw_total 'area(*' "$BIN/names")"
    assert_region 'area(double)' 1 "$(raw_total 'area(double)' "$BIN/names")"
    assert_region _Z4areai 1 "$(raw_total 'area(int)' "$BIN/names")"
    assert_region geo::Box::grow 1 "$(raw_total 'geo::Box::grow*' "$BIN/names")"
    assert_region Box::grow 1 "$(total geo::Box::grow)"
    assert_region twice 2 "$(raw_total '*twice<*' "$BIN/names")"
    assert_region label 1 "$(raw_total 'label*' "$BIN/names")"
    assert_region scaled 1 "$(raw_total 'scaled*' "$BIN/names")"
    assert_region hidden 1 "$(raw_total '*hidden*' "$BIN/names")"
    grep -qF 'area(double)' out/callgrind.out.area
}

@test "a star in parameters or in an operator's name is no wildcard" {
    resolves 'take(const char *)' "$BIN/operators" 'take(char const*)'
    resolves 'take(char)' "$BIN/operators" 'take(char)'
    resolves 'Vec::operator*' "$BIN/operators" 'Vec::operator*(int) const'

    resolves 'Vec::operator()' "$BIN/operators" 'Vec::operator()(int) const'
}

@test "a template's instance is named with or without its return type" {
    resolves 'twice<int>' "$BIN/names" 'int twice<int>(int)'
    resolves 'int twice<int>(int)' "$BIN/names" 'int twice<int>(int)'
}

@test "parameters may be spelled with typedefs, and with const in front" {
    run profrun check -f 'take(const std::string &, size_t)' "$BIN/operators"
    assert_says 'unsigned long)'
}

@test "a whole name wins over a tail" {
    resolves scan "$BIN/operators" 'scan()'
    resolves 'deep::*' "$BIN/operators" 'deep::scan()'
}

@test "a function's aliases are one entry, and its cold part is none" {
    resolves Vec::Vec "$BIN/operators" 'Vec::Vec(int)'
    resolves main "$BIN/operators" main
    profrun -q -o out -f Vec::Vec -f throws "$BIN/operators"
    assert_region Vec::Vec 1 "$(raw_total 'Vec::Vec*' "$BIN/operators")"
    assert_region throws 1 "$(raw_total 'throws(int)' "$BIN/operators")"
}

@test "a name that matches nothing stops the run, with its place and the nearest spelling" {
    profile "regions:" "  r:" "    functions: [aera]"
    refused "p.yaml:3:17: no function named 'aera'" -p p.yaml "$BIN/names"
    assert_says "did you mean 'area'?"
    [ ! -e profrun.out ]
}

@test "where copies do not count, a function that is inlined everywhere is refused, and its callers are named" {
    profile "regions: {r: {functions: tiny, inlined: no}}"
    refused "'tiny' is inlined everywhere, so it is never called: it is part of main" -p p.yaml "$BIN/names"
}

@test "an overload that does not exist is refused, and the others are named" {
    refused "area(double)" -f 'area(char)' "$BIN/names"
}

@test "a name in a stripped program is refused with that cause" {
    strip -o stripped "$BIN/names"
    refused "is stripped" -f area ./stripped
}

@test "a function that is inlined in some callers names them, in a run and in check" {
    run profrun -f partly_inlined -o out "$BIN/shapes"
    assert_success
    assert_says "is in inlined copies"
    assert_equal "$(record '.regions[].inlined[]')" "partly_inlined into inliner"
    run profrun check -f partly_inlined "$BIN/shapes"
    assert_line --regexp "inlined into +inliner"
}

@test "a stripped file works by address" {
    address=0x$(nm "$BIN/shapes" | awk '$3 == "handle" { print $1 }')
    strip -o bare "$BIN/shapes"
    run profrun -f "$address" -o out ./bare
    assert_region "$address" 1 "$(raw_total handle "$BIN/shapes")"
    assert_says "bare needs its debug symbols"
}

# split_off_debug_file STRIP_OPTION: makes "bare", with a link to bare.debug.
split_off_debug_file() {
    objcopy --only-keep-debug "$BIN/shapes" bare.debug
    objcopy "$1" --add-gnu-debuglink=bare.debug "$BIN/shapes" bare
}

@test "a stripped file works by its debug file" {
    split_off_debug_file --strip-all
    profrun -q -f handle -o out ./bare
    assert_region handle 1 "$(raw_total handle "$BIN/shapes")"
}

@test "inlining is found in a debug file, also where the program keeps its symbols" {
    for option in --strip-all --strip-debug; do
        split_off_debug_file $option
        mkdir -p .debug && mv bare.debug .debug
        run profrun check -f partly_inlined ./bare
        assert_line --regexp "inlined into +inliner"
    done
}

@test "the debug file of another build is not used" {
    split_off_debug_file --strip-all
    objcopy --only-keep-debug "$BIN/scenes" bare.debug
    refused "is stripped" -f region ./bare
}

@test "no debuginfod server is asked for a missing debug file, by profrun or by the program" {
    split_off_debug_file --strip-all
    rm bare.debug
    python3 -u -m http.server --bind 127.0.0.1 0 >server.log 2>&1 3>&- &
    # shellcheck disable=SC2034 # for teardown
    JOB=$!
    eventually grep -q port server.log
    export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache
    DEBUGINFOD_URLS=$(grep -o 'http://[0-9.:]*' server.log)
    refused "is stripped" -f handle ./bare
    refute grep -q GET server.log
    assert_equal "$(profrun -q env | grep -c DEBUGINFOD_URLS)" 0
}

@test "a debug file that valgrind would not find is not used" {
    split_off_debug_file --strip-all
    objcopy --remove-section=.gnu_debuglink bare
    refused "is stripped" -f handle ./bare
}

@test "an IFUNC is measured in its implementations" {
    run profrun -f memcpy -o out "$BIN/shapes"
    assert_success
    assert_region memcpy 1 "$(raw_total '__mem*_unaligned_erms' "$BIN/shapes")"
}

@test "an IFUNC without symbols is refused" {
    printf '%s\n' 'static int real(void) { return 1; } static void *pick(void) { return real; }' 'int chosen(void) __attribute__((ifunc("pick")));' >ifunc.c
    gcc -shared -fPIC -s ifunc.c -o libifunc.so
    profile "regions: {r: {functions: chosen, object: libifunc.so}}"
    refused "is an IFUNC" -p p.yaml true
}

@test "object tells two functions of one name apart, and alone means every call into it" {
    profile "regions:" "  own: {functions: region, object: $BIN/scenes}" "  library: {functions: region, object: libplugin.so, optional: yes}" \
        "  whole: {object: libplugin.so, within: loads}"
    measure "$BIN/scenes" loads "$BIN/libplugin.so"
    assert_success
    assert_region own 1 "$(raw_total region "$BIN/scenes" loads "$BIN/libplugin.so")"
    assert_equal "$(total library)" 0
    assert_region whole 2 "$(raw_total plugin_work "$BIN/scenes" loads "$BIN/libplugin.so")"
}

@test "a versioned symbol of libc" {
    profrun -q -f pthread_create -o out "$BIN/scenes" threads
    assert_equal "$(calls pthread_create)" 4
}

@test "Rust names, in both manglings" {
    for flags in "" "-Csymbol-mangling-version=v0"; do
        rustc -O -g ${flags:+"$flags"} "$PROGRAMS/lexer.rs" -o lexer
        profile "regions: {a: 'Lexer::next', b: '<Lexer as Iterator>::next', c: lexer::tally}" "stacks: 8"
        measure ./lexer abcd
        assert_success
        assert_region a 5 "$(raw_total '*Lexer*next*' ./lexer abcd)"
        assert_region b 5 "$(total a)"
        assert_equal "$(calls c)" 1
    done
}

@test "D names" {
    ldc2 -O -g "$PROGRAMS/marked.d" "$ROOT/share/markers/bindings/d/profrun.d" "$PROFRUN_BUILD/libprofrun.a" -of=d
    profrun -q -o out -f app.leaf -f app.work -f 'work!int' ./d
    assert_region app.leaf 15 "$(raw_total '_D3app4leaf*' --demangle=no ./d)"
    assert_region app.work 3 "$(raw_total '_D3app*work*' --demangle=no ./d)"
    assert_region 'work!int' 3 "$(total app.work)"
}

@test "Fortran names" {
    gfortran -g "$ROOT/share/markers/bindings/fortran/profrun.f90" "$PROGRAMS/marked.f90" "$PROFRUN_BUILD/libprofrun.a" -o f
    profrun -q -o out -f Relax -f solver::relax -f SETUP ./f
    assert_region Relax 4 "$(raw_total __solver_MOD_relax ./f)"
    assert_region solver::relax 4 "$(total Relax)"
    assert_region SETUP 1 "$(raw_total setup_ ./f)"
}

@test "list shows the program's own functions" {
    run profrun list "$BIN/names"
    assert_says "(anonymous namespace)::hidden()"
    refute_output --partial libc
}

@test "list searches the libraries for a pattern" {
    run profrun list "$BIN/names" 'qsor?' --format csv
    assert_line --regexp 'libc\.so\.6,qsort'
}

# bats test_tags=callgrind
@test "a program that switches stacks is warned of" {
    printf '#include <ucontext.h>\nint main(int n) { ucontext_t c; return n > 5 && swapcontext(&c, &c); }\n' >swap.c
    gcc -w swap.c -o swap
    run profrun -f main ./swap
    assert_says "uses swapcontext"
}

@test "a name that is only re-exported gets the function's own path" {
    printf '%s\n' 'mod parser { pub fn parse(n: usize) -> usize { std::hint::black_box(n) * 3 } }' 'pub use parser::parse;' \
        'fn main() { println!("{}", parse(std::env::args().count())); }' >app.rs
    rustc -O -g app.rs
    refused "did you mean 'app::parser::parse'?" -f app::parse ./app
}
