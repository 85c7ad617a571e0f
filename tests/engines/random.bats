#!/usr/bin/env bats
# Programs and profiles that nobody picked. tests/random/check.py says how they are judged.
load ../helpers

# bats test_tags=both
@test "random programs and profiles agree with the oracle" {
    [ "$(uname -m)" = x86_64 ] || skip "the oracle is for x86-64"
    run "$ROOT/tests/random/check.py" "${ENGINE:-profgrind}" 1 "${SEEDS:-36}" "$PROFRUN_BUILD/failed-seeds"
    assert_success
    echo "# $output" >&3
}

@test "random programs allocate what their model does" {
    for engine in profgrind dhat; do
        run python3 -B "$ROOT/tests/random/heap.py" $engine 99 $((${SEEDS:-36} / 2)) "$PROFRUN_BUILD/failed-seeds"
        assert_success
        assert_output --regexp " [1-9][0-9]+ regions exact"
        echo "# $output" >&3
    done
}
