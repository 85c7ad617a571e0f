#!/usr/bin/env bats
# A CMake project's tests, run as ctest would.
load ../helpers
load ../projects

setup_file() {
    mkdir "$BIN/sample" && cd "$BIN/sample" && project cmake
    cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo >/dev/null && make -s -C build >/dev/null
}

# with_tests: a build folder whose tests are those on standard input, in which STEPS and UNIT are the sample's programs.
with_tests() {
    mkdir -p build
    sed "s,STEPS,$BIN/sample/build/steps,g; s,UNIT,$BIN/sample/build/unit,g" >build/CTestTestfile.cmake
}

failed_under_ctest() { ctest --test-dir build | sed -n '/tests FAILED/,$s/^\s*[0-9]* - \(.*\) (.*/\1/p' | sort | paste -sd, | sed 's/,/, /g'; }

@test "a suite's tests are regions, and any other program is one from main, as plain callgrind has them" {
    auto ctest --test-dir "$BIN/sample/build"
    assert_success
    assert_equal "$(names)" "unit/Unit.grows, unit/Unit.steady, plain, tuned"
    assert_region plain 1 "$(LD_BIND_NOW=1 raw_total main "$BIN/sample/build/steps" grow once)"
    assert_region unit/Unit.grows 1 "$(LD_BIND_NOW=1 raw_total 'Unit_grows_Test::TestBody()' "$BIN/sample/build/unit")"
    assert_equal "$(profrun check --harness auto --format json ctest --test-dir "$BIN/sample/build" | jq -r 'map(.region) | join(", ")')" "$(names)"
    run --separate-stderr profrun -n --harness ctest ctest --test-dir "$BIN/sample/build"
    assert_equal "${#lines[@]}" 4
}

@test "ctest's filters, -r and shards choose tests, and only a whole run misses one of the baseline" {
    local command=(ctest --test-dir "$BIN/sample/build")
    auto --save-baseline b.json "${command[@]}"
    auto --baseline b.json --limit Ir:+0% "${command[@]}" -R 'pl|tu' -E tuned
    assert_success
    assert_equal "$(names)" plain
    auto -r '*.grows' -r tuned "${command[@]}"
    assert_equal "$(names)" "unit/Unit.grows, tuned"
    for i in 1 2; do profrun -q --harness auto --shard $i/2 -o out$i "${command[@]}"; done
    run profrun merge -o out3 --baseline b.json --limit Ir:+0% out1 out2
    assert_line "passed: 4 limits held"
    with_tests <<<'add_test(plain STEPS grow once)'
    auto --baseline b.json --limit Ir:+1% ctest --test-dir build
    assert_failure 122
    assert_says "is missing from the new run"
    run -123 profrun --harness auto "${command[@]}" -R nothing
    refused "has run no test named 'plian'" --harness auto -r plian "${command[@]}"
}

@test "-f measures a function in every test that has it" {
    auto --repeat 2 -f spin -f grow ctest --test-dir "$BIN/sample/build"
    assert_success
    assert_equal "$(names)" "unit/Unit.grows/grow, unit/Unit.steady/spin, plain/grow, tuned/spin"
    assert_equal "$(record '[.regions[].repeat | .max - .min] | unique[]')" 0
    assert_region tuned/spin 1 "$(raw_total spin "$BIN/sample/build/steps" spin 20000)"
    assert_region unit/Unit.steady/spin 1 "$(raw_total spin "$BIN/sample/build/unit")"
    run -123 profrun --harness auto -f nowhere ctest --test-dir "$BIN/sample/build"
    assert_says "no test has called 'nowhere'"
}

@test "each test passes, fails or is skipped just as under ctest" {
    mkdir there && touch there/here
    with_tests <<END
add_test(folder STEPS find here)
set_tests_properties(folder PROPERTIES WORKING_DIRECTORY $PWD/there)
add_test(variable STEPS variable "a b:c" unset HOME)
set_tests_properties(variable PROPERTIES ENVIRONMENT "WANTED=a b" ENVIRONMENT_MODIFICATION "WANTED=path_list_append:c;HOME=unset:")
add_test(expected STEPS spin 10000 exit 3)
add_test(unexpected STEPS exit 0)
add_test(crashes STEPS signal 9)
set_tests_properties(expected unexpected crashes PROPERTIES WILL_FAIL ON)
add_test(skips STEPS exit 77)
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
add_test(says_skip STEPS print "not here" exit 1)
set_tests_properties(says_skip PROPERTIES SKIP_REGULAR_EXPRESSION "^not")
add_test(matches STEPS print "{1} [ok]" exit 1)
add_test(matches_not STEPS print "1 ok")
set_tests_properties(matches matches_not PROPERTIES PASS_REGULAR_EXPRESSION [=[nothing;{1} \[[a-z]+\]]=])
add_test(forbidden STEPS print ERROR)
set_tests_properties(forbidden PROPERTIES FAIL_REGULAR_EXPRESSION "ERR")
add_test(whole UNIT)
set_tests_properties(whole PROPERTIES PASS_REGULAR_EXPRESSION "PASSED.* 2 tests")
add_test(disabled STEPS exit 1)
set_tests_properties(disabled PROPERTIES DISABLED ON)
add_test(unbuilt ./nowhere)
add_test(lacks_file STEPS)
set_tests_properties(lacks_file PROPERTIES REQUIRED_FILES nowhere)
add_test(fails STEPS print "it went wrong" exit 124)
END
    auto ctest --test-dir build -j 2
    assert_failure 8
    assert_equal "$(failed_tests)" "$(failed_under_ctest)"
    assert_equal "$(failed_tests)" "crashes, fails, forbidden, lacks_file, matches_not, unbuilt, unexpected"
    assert_says "it went wrong"
    assert_says "these tests are disabled: 'disabled'"
    spins expected 10000
    assert_equal "$(record '[.regions.skips.empty, .regions.says_skip.empty] | unique[]')" "the suite skipped it"
    auto ctest --test-dir build -E 'crash|fail|forbid|lacks|not|unbuilt|unexp'
    assert_success
}

@test "fixtures come first and last, even with a filter, and one that fails fails its tests" {
    with_tests <<'END'
add_test(clean STEPS remove data)
add_test(uses STEPS find data spin 10000)
add_test(make sh -c "sleep 0.5; test -z \"$FAIL\" && touch data")
set_tests_properties(make PROPERTIES FIXTURES_SETUP data)
set_tests_properties(uses PROPERTIES FIXTURES_REQUIRED data)
set_tests_properties(clean PROPERTIES FIXTURES_CLEANUP data)
END
    auto -j 3 ctest --test-dir build -R uses
    assert_success
    spins uses 10000
    assert_says "these fixtures have run, but are not measured: 'make'"
    [ ! -e build/data ]
    auto -r uses ctest --test-dir build
    assert_success
    assert_equal "$(names)" uses
    FAIL=1 auto ctest --test-dir build
    assert_says "its fixture 'make' failed"
    assert_equal "$(failed_tests)" "$(FAIL=1 failed_under_ctest)"
}

# bats test_tags=long
@test "as many tests run at once as ctest's would, but for serial ones and those that share a lock" {
    with_tests <<'END'
add_test(first STEPS make first await second)
add_test(second STEPS make second await first)
set_tests_properties(first second PROPERTIES TIMEOUT 1)
END
    auto ctest --test-dir build -j2
    assert_success
    rm build/{first,second}
    auto -j 1 --timeout 2 ctest --test-dir build -j2
    assert_failure 124
    assert_equal "$(failed_tests)" first
    for mark in 'RUN_SERIAL ON' 'RESOURCE_LOCK it' 'PROCESSORS 3'; do
        with_tests <<END
add_test(a STEPS make lock sleep 300 remove lock)
add_test(b STEPS make lock sleep 300 remove lock)
set_tests_properties(a b PROPERTIES $mark)
END
        auto ctest --test-dir build -j4
        assert_success
    done
}

# bats test_tags=long
@test "a time-out is scaled for valgrind, and still ends a test that hangs" {
    with_tests <<'END'
add_test(slow STEPS sleep 500)
add_test(hangs STEPS await nothing)
set_tests_properties(slow hangs PROPERTIES TIMEOUT 0.1)
END
    auto ctest --test-dir build -j2
    assert_failure 124
    assert_equal "$(failed_tests)" hangs
}

@test "a script's count is that of the project's programs that it starts, or else its own" {
    with_tests <<'END'
add_test(script bash -c "STEPS spin 10000; seq 1000 | sort >/dev/null; STEPS spin 20000")
add_test(python python3 -c "import subprocess; subprocess.run(['STEPS', 'spin', '30000'])")
add_test(alone sh -c "echo nothing")
END
    auto ctest --test-dir build
    assert_success
    assert_equal "$(names)" "script, python, alone"
    assert_region script 2 $(($(LD_BIND_NOW=1 raw_total main "$BIN/sample/build/steps" spin 10000) + $(LD_BIND_NOW=1 raw_total main "$BIN/sample/build/steps" spin 20000)))
    spins python 30000
    assert_no_warning
    (($(total alone) > 0))
}

# bats test_tags=long
@test "tests that CMake has discovered keep their names, and their program starts once" {
    build forks suites/forks.cpp -lgtest
    with_tests <<END
add_test(Sizes.small $BIN/forks --gtest_filter=Sizes.small --gtest_also_run_disabled_tests)
add_test(pretty $BIN/forks --gtest_filter=Sizes.large --gtest_also_run_disabled_tests)
add_test(Unit.grows UNIT --gtest_filter=Unit.grows)
add_test(Unit.steady UNIT --gtest_filter=Unit.steady)
add_test(last STEPS)
add_test(later STEPS exit 1)
set_tests_properties(last PROPERTIES FIXTURES_REQUIRED it)
set_tests_properties(later PROPERTIES FIXTURES_SETUP it)
END
    FAIL=1 auto ctest --test-dir build
    assert_failure 8
    assert_equal "$(names)" "Sizes.small, pretty/Sizes.large, Unit.grows, Unit.steady, later"
    assert_equal "$(failed_tests)" "Unit.steady, last, later"
    assert_equal "$(grep -c valgrind build/starts)" 1
    auto ctest --test-dir build -R pretty
    assert_equal "$(names)" pretty/Sizes.large
}

@test "--against needs no build: a rise fails and names its line, an added test changes no other, and a changed default shows" {
    project cmake
    cmake -B ../outside -DCMAKE_BUILD_TYPE=Release -DEXTRA=ON >/dev/null
    line=$(plant_rise work.c)
    sed -i 's,/\* added tests \*/,TEST(Unit\, added) { free(malloc(999)); },' unit.cpp
    auto --against main --limit Ir:+1% ctest --test-dir ../outside
    assert_failure 122
    assert_equal "${lines[-1]}" "failed: 2 limits exceeded, in 'unit/Unit.grows', 'plain'"
    assert_regex "$(first_culprit)" "^  $line  \+4,000 "
    assert_equal "$(names)" "unit/Unit.added, unit/Unit.grows, unit/Unit.steady, plain, tuned, extra"
    auto --against main --limit Ir:+0% ctest --test-dir ../outside -R unit -E plain
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in 'unit/Unit.grows'"
    [ ! -e ../outside/steps ]

    git checkout -q .
    sed -i 's/TURNS 20000/TURNS 21000/' CMakeLists.txt
    cmake -B build -DCMAKE_BUILD_TYPE=Release >/dev/null
    auto --against main --limit Ir:+1% ctest --test-dir build -R tuned
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in 'tuned'"
    refused "is not a CMake build folder" --harness auto --against main ctest --test-dir nowhere
}
