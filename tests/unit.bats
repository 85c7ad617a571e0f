#!/usr/bin/env bats
# The cmocka tests, and the cases that are kept for the fuzz targets.
load helpers

@test "random models are written and read back the same" { "$PROFRUN_BUILD/unit/format_test"; }

@test "random programs are split exactly" { "$PROFRUN_BUILD/unit/split_test"; }

@test "callgrind loses none of the per-function options" { "$PROFRUN_BUILD/unit/options_test"; }

@test "tidying a profile changes no value" { "$PROFRUN_BUILD/unit/tidy_test"; }

@test "numbers, names, packets and machine code" { "$PROFRUN_BUILD/unit/parsing_test"; }

@test "idle stop never costs much, and saves what it can" { "$PROFRUN_BUILD/unit/pacing_test"; }

@test "the fuzz targets pass their kept cases" {
    for folder in "$ROOT"/tests/fuzz/cases/*; do
        (($("$PROFRUN_BUILD/replay/$(basename "$folder")" "$folder"/*) > 0))
    done
}
