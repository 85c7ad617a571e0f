#!/usr/bin/env bats
# The cmocka tests, and the cases that are kept for the fuzz targets.
load ../helpers

@test "random models are written and read back the same" { "$PROFRUN_BUILD/unit/format_test"; }

@test "random programs are split exactly" { "$PROFRUN_BUILD/unit/split_test"; }

@test "callgrind loses none of the per-function options" { "$PROFRUN_BUILD/unit/options_test"; }

@test "tidying a profile changes no value" { "$PROFRUN_BUILD/unit/tidy_test"; }

@test "numbers, names, packets and machine code" { "$PROFRUN_BUILD/unit/parsing_test"; }

@test "lines are paired by their text, after random edits" { "$PROFRUN_BUILD/unit/lines_test"; }

@test "sizes, times, and the interval of a median" { "$PROFRUN_BUILD/unit/amounts_test"; }

@test "orders of growth, on made-up counts" { "$PROFRUN_BUILD/unit/curve_test"; }

@test "the cursor walks every kind of DWARF as libdw does" {
    for compiler in "g++ "{-gdwarf-2,-gdwarf-4,-gdwarf-5,"-g -gdwarf64","-g -flto","-g -gz","-gdwarf-4 -gsplit-dwarf","-gdwarf-4 -fdebug-types-section"} \
        "clang++ "{-gdwarf-3,-gdwarf-5,"-g -gsplit-dwarf"}; do
        $compiler -O2 -c "$PROGRAMS/inlined.cpp" -o app.o
        $compiler -O2 app.o -o app
        "$PROFRUN_BUILD/unit/compare_dies" app || fail "$compiler"
    done
    rustc -O -g "$PROGRAMS/iterators.rs" -o app
    "$PROFRUN_BUILD/unit/compare_dies" app
}

@test "damaged DWARF ends a walk, and never the process" {
    g++ -O2 -g "$PROGRAMS/inlined.cpp" -o whole
    read -r size start < <(objdump -h whole | awk '$2 == ".debug_info" { print $3, $6 }')
    RANDOM=1
    for round in $(seq 60); do
        cp whole app
        offset=$((round < 12 ? round - 1 : (RANDOM * 32768 + RANDOM) % 16#$size))
        printf '\377\377\377' | dd of=app bs=1 seek=$((16#$start + offset)) conv=notrunc status=none
        run profrun list ./app
        ((status == 0)) || fail "status $status with damage at $offset"
    done
}

@test "the fuzz targets pass their kept cases" {
    for folder in "$ROOT"/tests/fuzz/cases/*; do
        (($("$PROFRUN_BUILD/replay/$(basename "$folder")" "$folder"/*) > 0))
    done
}
