#!/usr/bin/env bats
# A pull request is gated on each kind of suite, with its real library.
load ../helpers
load ../suites

# gate_holds SUITE GROWS FIXTURE: the names of the test with the planted line, and of one with set-up. Each makes 10,000 turns.
gate_holds() {
    new_repository
    suite_project "$1"
    profile "harness: auto" "build: make" "command: ./suite" "limits: {Ir: +1%}"
    commit_all
    chosen=(-r "$2" -r "$3")

    measure --against main "${chosen[@]}"
    assert_success
    assert_line "no change"
    assert_equal "${lines[-1]}" "passed: 2 limits held"
    assert_equal "$(record .harness)" "${1#newer-}"
    before=$(total "$2")
    # A turn takes two or three instructions, and set-up has 30,000 turns.
    (($(total "$2") >= 20000 && $(total "$2") < 31000 && $(total "$3") >= 20000))
    [ "$1" = libtest ] || (($(total "$3") < 31000))

    make -s
    measure -r "$2" --repeat 10
    assert_equal "$(record '.regions[].repeat | "\(.runs) \(.min) \(.max)"')" "10 $before $before"

    echo "$RISE" >flags
    measure --against main "${chosen[@]}"
    assert_failure 122
    assert_says "is kept from an earlier run"
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in '$2'"
    assert_regex "$(first_culprit)" "^  $(planted_line)  \+[46]00 "

    echo "$HARMLESS" >flags
    measure --against main "${chosen[@]}" --limit Ir:+0.1%
    assert_success
    assert_near "$(total "$2")" "$before" $((before / 1000))

    # One process finds the same tests, and gives them the same counts.
    make -s
    measure --one-process
    assert_success
    assert_equal "$(names | sort)" "$(profrun check -p p.yaml --format json 2>/dev/null | jq -r '.[].region' | sort)"
    assert_near "$(total "$2")" "$before" $((before / 1000))

    FAIL=1 measure -r '*fails'
    assert_failure
    assert_says "it went wrong"
    assert_regex "${lines[-1]}" "^failed: the test '.*fails' failed"
}

@test "Google Benchmark" { gate_holds google-benchmark BM_grows Prepared/fixture; }
@test "a newer Google Benchmark" { gate_holds newer-google-benchmark BM_grows Prepared/fixture; }
# bats test_tags=long
@test "googletest" { gate_holds googletest Plain.grows Prepared.fixture; }
# bats test_tags=long
@test "doctest" { gate_holds doctest "it grows" fixture; }
# bats test_tags=long
@test "Catch2" { gate_holds catch2 "it grows" fixture; }
@test "a newer Catch2" { gate_holds newer-catch2 "it grows" fixture; }
# bats test_tags=long
@test "libtest" { gate_holds libtest grows nested::grows_not; }
# bats test_tags=long
@test "criterion" { gate_holds criterion grows fixture; }
