# A project for each test or benchmark suite, with the real library. Its Makefile builds `suite` with the flags in `flags`.
# shellcheck shell=bash disable=SC2034 # the tests use these variables

# cxx_project SOURCE FLAG...
cxx_project() {
    cp "$PROGRAMS/suites/$1" "$PROGRAMS/suites/work.h" .
    # shellcheck disable=SC2016 # make expands it
    printf 'suite: flags\n\tg++ -O2 -gdwarf-4 $(shell cat flags) %s -o suite\n' "$*" >Makefile
    RISE=-DRISE=2 HARMLESS="-DSETUP=90000 -DMORE" ODD=-DODD SOURCE=$1
}

# rust_project SOURCE FLAG...
rust_project() {
    cp "$PROGRAMS/suites/$1" .
    # shellcheck disable=SC2016
    printf 'suite: flags\n\trustc --edition 2021 -O -g $(shell cat flags) %s -o suite\n' "$*" >Makefile
    RISE="--cfg rise" HARMLESS="--cfg setup --cfg more" ODD="--cfg odd" SOURCE=$1
}

# newer_project SOURCE FLAG...: with conda-forge's libraries, which .ci/run installs.
newer_project() {
    [ -d "${NEWER_SUITES:-}" ] || skip "NEWER_SUITES does not name a conda environment with benchmark and catch2"
    cxx_project "$1" -isystem "$NEWER_SUITES/include" -L"$NEWER_SUITES/lib" "-Wl,-rpath,$NEWER_SUITES/lib" "${@:2}"
}

# Debian has criterion as source. It is built once, for every kind of test run.
build_criterion() {
    local folder=$ROOT/build/criterion
    mkdir -p "$folder/src" "$folder/.cargo"
    (
        cd "$folder" || exit
        flock 9
        [ -f src/lib.rs ] || touch src/lib.rs
        printf '[package]\nname = "user"\nversion = "0.0.0"\n[workspace]\n[dependencies]\ncriterion = { version = "*", default-features = false }\n[profile.dev]\ndebug = false\n' >Cargo.toml
        printf '[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "/usr/share/cargo/registry"\n' >.cargo/config.toml
        CARGO_HOME=$folder/home CARGO_TARGET_DIR=target cargo build -q --offline 2>log || cat log >&2
    ) 9>"$folder/lock"
    echo "$folder/target/debug/deps"
}

# suite_project NAME
suite_project() {
    case $1 in
    google-benchmark) cxx_project google_benchmark.cpp -lbenchmark -pthread ;;
    newer-google-benchmark) newer_project google_benchmark.cpp -lbenchmark -pthread ;;
    googletest) cxx_project googletest.cpp -lgtest -lgtest_main -pthread ;;
    doctest)
        [ -f "$BIN/doctest.o" ] || g++ -x c++ -c -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN - -o "$BIN/doctest.o" <<<"#include <doctest/doctest.h>"
        cxx_project test_cases.cpp "$BIN/doctest.o"
        ;;
    catch2) cxx_project test_cases.cpp -DCATCH2 -lCatch2WithMain ;;
    newer-catch2) newer_project test_cases.cpp -DCATCH2 -lCatch2Main -lCatch2 ;;
    libtest) rust_project libtest.rs --test ;;
    criterion)
        local libraries
        libraries=$(build_criterion)
        rust_project criterion.rs -L "$libraries" --extern criterion
        ;;
    esac
    : >flags
    printf 'suite\nout\nprofrun.out\ntarget\n' >.gitignore
}

planted_line() { echo "$SOURCE:$(grep -n '[/*] grows' "$SOURCE" | cut -d: -f1)"; }
names() { record '.regions | keys_unsorted[]' "$@"; }
totals() { record '.regions | map_values(.totals.Ir) | tojson' "$@"; }
