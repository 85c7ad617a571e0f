#!/usr/bin/env bats
# A meson project's tests, run as `meson test` would.
load ../helpers
load ../projects

@test "meson's tests are built, chosen, run and judged as meson does" {
    project meson
    mkdir there && touch there/here
    cat >>meson.build <<'END'
test('setting', steps, args: ['variable', 'a b', 'find', 'here', 'unset', 'MALLOC_PERTURB_'], env: {'WANTED': 'a b'},
     workdir: meson.current_source_dir() / 'there', suite: 'good')
test('expected', steps, args: ['spin', '10000', 'exit', '3'], should_fail: true, suite: 'good')
test('skips', steps, args: ['exit', '77'], suite: 'good')
test('tap', steps, args: ['print', '1..2', 'print', 'ok', 'print', 'not ok # TODO'], protocol: 'tap', suite: 'good')
test('twin', steps, args: ['spin', '20000'], suite: 'good')
foreach name : ['a', 'b']
    test(name, steps, args: ['make', 'lock', 'sleep', '300', 'remove', 'lock'], is_parallel: false, suite: 'good')
endforeach
test('twin', steps, args: ['spin', '30000'], suite: 'bad')
test('unexpected', steps, should_fail: true, suite: 'bad')
test('error', steps, args: ['exit', '99'], should_fail: true, suite: 'bad')
test('bad tap', steps, args: ['print', '1..1', 'print', 'not ok'], protocol: 'tap', suite: 'bad')
benchmark('timed', steps, args: ['spin', '40000'])
END
    meson setup build >/dev/null
    auto meson test -C build --no-suite bad
    assert_success
    assert_equal "$(names)" "unit/Unit.grows, unit/Unit.steady, plain, setting, expected, skips, tap, sample:good/twin, a, b"
    assert_region plain 1 "$(LD_BIND_NOW=1 raw_total main build/steps grow once)"
    spins sample:good/twin 20000
    assert_equal "$(record .regions.skips.empty)" "the suite skipped it"
    assert_equal "$(ls build/meson-logs)" meson-log.txt

    FAIL=1 auto meson test -C build unit twin unexpected error 'bad tap'
    assert_failure 1
    assert_equal "$(failed_tests)" "bad tap, error, unexpected, unit/Unit.steady"
    spins sample:bad/twin 30000
    auto meson test -C build --benchmark
    assert_equal "$(names)" timed
    echo "broken" >>work.c
    refused "did not list its tests" --harness auto meson test -C build
}

# bats test_tags=long
@test "--against needs no build: a rise fails and names its line, and an added test changes no other" {
    project meson
    CFLAGS=-DUNUSED meson setup build -Doptimization=2 >/dev/null
    auto --save-baseline b.json meson test -C build
    sed -i 's,/\* added tests \*/,TEST(Unit\, added) { free(malloc(999)); },' unit.cpp
    echo "test('added', steps, suite: 'new')" >>meson.build
    auto --baseline b.json --allow-new --limit Ir:+0% meson test -C build
    assert_line "passed: 3 limits held"
    line=$(plant_rise work.c)
    auto -v --against main --limit Ir:+1% meson test -C build
    assert_failure 122
    assert_equal "${lines[-1]}" "failed: 2 limits exceeded, in 'unit/Unit.grows', 'plain'"
    assert_regex "$(first_culprit)" "^  $line  \+4,000 "
    assert_says "-Doptimization=2 -Dc_args=-DUNUSED"
}
