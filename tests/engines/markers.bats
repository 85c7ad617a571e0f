#!/usr/bin/env bats
# The marker library, its bindings, and programs with callgrind's own macros.
load ../helpers
# bats file_tags=both

BINDINGS=$ROOT/share/markers/bindings

setup_file() {
    build marked marked.c "${MARKERS[@]}"
    build shared marked.c "${SHARED_MARKERS[@]}"
    build loop marked_loop.cpp "${SHARED_MARKERS[@]}"
    build macros macros.c
    build toggles macros.c -DTOGGLES
    cd "$BIN" && raw_total tail ./marked plain >one
}

# assert_marker NAME CALLS TAILS: the region is so many calls of tail(), and a few instructions to make them.
assert_marker() {
    assert_equal "$1 $(calls "$1") $(of_function "$1" tail inclusive.Ir)" "$1 $2 $(($3 * $(<"$BIN/one")))"
    assert_near "$(total "$1")" $(($3 * ($(<"$BIN/one") + 10))) $((10 * $3))
    run ! grep -E 'profrun_|outside' "out/callgrind.out.$1"
}

@test "with no regions, every marker is one, linked statically or shared" {
    for program in marked shared; do
        run profrun -o out "$BIN/$program" plain 3
        assert_success
        [ -z "$ENGINE" ] || assert_equal "$(record '.instrumentation.began')" "the first marker"
        assert_equal "$(of_function a leaf calls) $(record '.regions.a.inner_calls')" "30 null"
        assert_marker a 3 3
    done
}

# bats test_tags=callgrind
@test "a marker in a hot loop stays exact, and its inner calls are labelled as bounds" {
    profile "regions: {a: {marker: a}}" "max-dumps: 100"
    measure "$BIN/marked" plain 1000
    assert_marker a 1000 1000
    assert_equal "$(record .regions.a.inner_calls)" "upper bounds"
    run -0 profrun diff --limit "calls(leaf):1M" out out
    assert_says "held"
    run -122 profrun diff --limit "calls(leaf):+1%" out out
}

@test "markers nest and recurse" {
    profrun -q -o out "$BIN/marked" nested 40
    assert_marker a 40 120
    assert_marker outer 40 160
}

@test "markers on many threads, whose numbers are used again" {
    profrun -q -o out "$BIN/marked" threads
    assert_marker a 50 50
    assert_marker b 150 150
}

@test "a marker that is open at a fork goes on in the child" {
    run profrun -o out "$BIN/marked" fork
    refute_output --partial unbalanced
    assert_equal "$(calls a) $(of_function a tail calls)" "1 3"
}

# bats test_tags=callgrind
@test "alternating markers stop at the limit" {
    profile "max-dumps: 300"
    measure "$BIN/marked" alternate 100000000
    assert_failure 125
    assert_says "with -r NAME"
}

@test "-r measures one of several markers that alternate" {
    profile "max-dumps: 300"
    measure -r b "$BIN/marked" alternate 1000
    assert_success
    assert_marker b 1000 1000
}

@test "skip, count and separate calls work on markers" {
    profile "regions: {a: {marker: a, skip: 2, count: 3}}" "separate: calls"
    measure "$BIN/marked" plain 500
    assert_marker a 3 3
    [ -f out/callgrind.out.a.call-5 ]
}

@test "unbalanced markers are reported by name" {
    run profrun -o out "$BIN/marked" unbalanced
    assert_says "marker 'open' is unbalanced"
    assert_says "marker 'stray' is unbalanced"
}

@test "a marker that is never begun is reported by name" {
    profile "regions: {r: {marker: typo}}"
    measure "$BIN/marked" plain
    assert_failure 123
    assert_says "the marker 'typo' was never begun"
}

@test "profrun_dump and profrun_zero" {
    profrun -q -o out "$BIN/marked" dumps
    assert_marker a 3 3
    assert_equal "$(file_total out/callgrind.out.a.second)" $((2 * $(file_total out/callgrind.out.a._._first)))
}

@test "outside profrun the calls do nothing" {
    run -11 "$BIN/shared"
    run -10 profrun "$BIN/shared"
    "$BIN/marked" dumps
    assert_equal "$(ls)" profrun.out
}

@test "the library needs only libc" {
    assert_equal "$(readelf -d "$PROFRUN_BUILD/libprofrun.so" | grep -o '\[lib.*\]' | grep -v libprofrun)" "[libc.so.6]"
}

@test "callgrind_start and callgrind_stop in a loop come within 2% of the function region" {
    profrun -q -o out "$BIN/loop" 20000 >/dev/null

    profrun -q -f foo -o function "$BIN/loop" 20000 >/dev/null
    expected=$(total foo function)
    assert_equal "$(calls all)" 20000
    assert_near "$(total all)" "$expected" $((expected / 50))
}

@test "under plain valgrind they are the client requests" {
    export LD_BIND_NOW=1 # or binding callgrind_stop would be counted
    expected=$(raw_total 'foo(int)' "$BIN/loop" 2)
    plain_callgrind --instr-atstart=no "$BIN/loop" 2
    # Each turn adds the call of foo, and the way out of callgrind_start and into callgrind_stop.
    assert_near "$(file_total raw.out)" $((expected + 2 * 30)) $((2 * 30))
}

@test "the C++ guard" {
    profrun -q -o out "$BIN/loop" 3 guard >/dev/null
    assert_equal "$(calls frame) $(of_function frame 'foo(int)' calls)" "3 3"
}

@test "the D module, with LDC and GDC" {
    ldc2 -O -g "$PROGRAMS/marked.d" "$BINDINGS/d/profrun.d" "$PROFRUN_BUILD/libprofrun.a" -of=ldc
    gdc -O2 -g "$PROGRAMS/marked.d" "$BINDINGS/d/profrun.d" "$PROFRUN_BUILD/libprofrun.a" -o gdc
    for program in ldc gdc; do
        profrun -q -o out ./$program
        assert_equal "$(calls frame)" 3
        assert_near "$(total frame)" "$(raw_total '_D3app*work*' --demangle=no ./$program)" 100
    done
}

@test "the Rust crate" {
    mkdir src
    cp "$PROGRAMS/marked.rs" src/main.rs
    printf '[package]\nname = "app"\nversion = "0.0.0"\nedition = "2021"\n[dependencies]\nprofrun = { path = "%s" }\n' "$BINDINGS/rust" >Cargo.toml
    PROFRUN_LIB_DIR=$PROFRUN_BUILD cargo build -q --release --offline
    profrun -q -o out target/release/app
    assert_equal "$(calls frame) $(of_function frame app::work calls)" "3 3"
    assert_near "$(total frame)" "$(of_function frame app::work inclusive.Ir)" 300
}

@test "the Fortran module" {
    gfortran -g "$BINDINGS/fortran/profrun.f90" "$PROGRAMS/marked.f90" "$PROFRUN_BUILD/libprofrun.a" -o f
    profrun -q -o out ./f
    assert_equal "$(calls frame) $(of_function frame solver::relax calls)" "3 3"
    assert_near "$(total frame)" "$(of_function frame solver::relax inclusive.Ir)" 1000
}

@test "the Python context manager and decorator" {
    export PYTHONPATH=$BINDINGS/python PYTHONDONTWRITEBYTECODE=1 LD_LIBRARY_PATH=$PROFRUN_BUILD
    assert_equal "$(/usr/bin/python3 "$PROGRAMS/marked.py")" False
    run --separate-stderr profrun -o out /usr/bin/python3 "$PROGRAMS/marked.py"
    assert_output True
    assert_equal "$(record '.regions | map_values(.calls) | tojson')" '{"frame":3,"decorated":3}'
    # 30,000 additions are inside, and 2,000,000 outside.
    (($(total decorated) > 30000 * 20 && $(total frame) > $(total decorated) && $(total frame) < 30000 * 400))
}

@test "a program's own macros work unchanged, and its dumps are kept under their labels" {
    plain_callgrind --instr-atstart=no "$BIN/macros" 3
    profile "instr-atstart: no"
    measure "$BIN/macros" 3
    assert_success
    refute_output --partial warning
    assert_region p 1 "$(file_total raw.out*)"
    assert_equal "$(file_total out/callgrind.out.p._._one_two)" "$(file_total raw.out.1)"
}

@test "a program's own toggles work unchanged" {
    plain_callgrind --collect-atstart=no "$BIN/toggles" 3
    profile "collect-atstart: no"
    measure "$BIN/toggles" 3
    assert_region p 1 "$(file_total raw.out)"
}

@test "under auto, macros are never passed over in silence" {
    run profrun "$BIN/macros"
    assert_says "only what follows that is measured"
    run profrun -f work "$BIN/macros"
    assert_says "may remove work from the regions"
    run profrun "$BIN/toggles"
    assert_says "collect-atstart: no"
}

# bats test_tags=callgrind
@test "hundreds of switches are warned of while the program still runs" {
    start --instr-atstart no "$BIN/macros" 300 wait
    eventually grep -q "profrun_begin and profrun_end" job.err
    stop
}

@test "a copy of the Python binding loads no stranger's library from a folder above it" {
    mkdir share lib project
    echo "not a library" >lib/libprofrun.so.0
    cp "$ROOT/share/markers/bindings/python/profrun.py" project
    PROFRUN_MARKERS=absent PYTHONPATH=project LD_LIBRARY_PATH=$PROFRUN_BUILD run /usr/bin/python3 -c 'import profrun; print(profrun.active())'
    assert_output False
}
