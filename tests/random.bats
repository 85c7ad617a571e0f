#!/usr/bin/env bats
# Programs and profiles that nobody picked. tests/random/check.py says how they are judged.
load helpers

@test "random programs and profiles agree with the oracle" {
    [ "$(uname -m)" = x86_64 ] || skip "the oracle is for x86-64"
    run "$ROOT/tests/random/check.py" 1 "${SEEDS:-36}" "$PROFRUN_BUILD/failed-seeds"
    assert_success
    echo "# $output" >&3
}
