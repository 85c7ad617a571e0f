#!/usr/bin/env bats
# A Python project's tests, with Debian's Python and pytest.
load ../helpers
load ../projects

FILE=tests/test_sample.py

python_project() {
    project python
    echo "gcc -O2 -g -shared -fPIC $(/usr/bin/python3-config --includes) extension.c work.c -o native.so" >build.sh
    commit_all
    sh build.sh
    unset PYTHONHASHSEED PYTHONDONTWRITEBYTECODE
}

@test "each test's body is a region, without imports and fixtures, and a benchmark's is its steady call" {
    python_project
    STARTS=$PWD/starts auto pytest-3 -W error::pytest_benchmark.logger.PytestBenchmarkWarning tests/
    assert_success
    assert_equal "$(names | sed "s,$FILE::,,g")" 'test_grows, test_steady, test_cached, test_sized[a b], test_sized[[\xe9]], test_benchmark, test_skipped, test_expected, TestCase::test_method'
    assert_equal "$(of_function $FILE::test_grows grow self.Ir)" "$(raw_total grow /usr/bin/python3 -S -c 'import native; native.grow()')"
    spins $FILE::test_grows 100000 6000
    spins $FILE::test_benchmark 30000 6000
    spins $FILE::test_expected 40000 8000
    spins $FILE::TestCase::test_method 60000 6000
    assert_equal $(($(total "$FILE::test_sized[[\\xe9]]") - $(total "$FILE::test_sized[a b]"))) 30000
    assert_equal "$(record ".regions[\"$FILE::test_skipped\"].empty")" "the suite skipped it"
    assert_equal "$(<starts)" prepared
}

# bats test_tags=long
@test "--against: a rise fails and names the extension's line, and an added test changes no other" {
    python_project
    sed -i 's/^# added tests/def test_added():\n    test_cached()\n    EARLIER = [[n] for n in range(9999)]/' $FILE
    line=$(plant_rise work.c)
    auto --against main --build "sh build.sh" --limit Ir:+0.1% /usr/bin/python3 -m pytest
    assert_failure 122
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in '$FILE::test_grows'"
    assert_regex "$(first_culprit)" "^  $line  \+4,000 "
}

# bats test_tags=long
@test "a slight rise passes in the interpreter, and fails in an extension" {
    python_project
    printf 'import native\ndef test_small():\n    native.spin(1)\n    text = "a"\n' >$FILE
    auto --save-baseline b.json pytest-3
    sed -i 's/"a"/"a".upper()/' $FILE
    auto --baseline b.json --limit Ir:+1% pytest-3
    assert_success
    (($(total $FILE::test_small) > $(jq '.regions[].totals.Ir' b.json) * 102 / 100))
    sed -i 's/spin(1)/spin(101)/' $FILE
    auto --baseline b.json --limit Ir:+1% pytest-3
    assert_failure 122
    assert_line --regexp "^  work.c:[0-9]+  \+[23]00 "
}

# bats test_tags=long
@test "a failing test fails the run, and one that only needs an earlier test does not" {
    python_project
    cat >>$FILE <<'END'
EARLIER = []
def test_first(): EARLIER.append(1)
def test_second():
    native.spin(70000)
    assert EARLIER
@pytest.fixture
def file(tmp_path):
    with open(tmp_path / "file", "w+") as opened:
        yield opened
        assert opened.tell() == 4
def test_file(file): file.write("text")
@pytest.mark.xfail(strict=True)
def test_unexpected(): assert "FAIL" in os.environ
END
    auto pytest-3 -k 'first or second or file or unexpected or steady'
    assert_success
    spins $FILE::test_second 70000 8000
    FAIL=1 auto pytest-3 -k 'unexpected or steady or grows'
    assert_failure 1
    assert_equal "$(failed_tests)" "$FILE::test_steady, $FILE::test_unexpected"
    assert_says "it went wrong"
    printf 'def test_hangs():\n    __import__("time").sleep(600)\n' >>$FILE
    auto --timeout 30 pytest-3 -k 'grows or hangs'
    assert_failure 124
    assert_equal "$(failed_tests)" $FILE::test_hangs
    echo "import nothing" >>$FILE
    refused "No module named 'nothing'" --harness auto pytest-3
}

# bats test_tags=long
@test "the benchmark fixture needs no plug-in, and xdist only says how many run at once" {
    python_project
    printf '#!/bin/sh\nexec /usr/bin/python3 -m pytest "$@"\n' >pytest && chmod +x pytest
    auto ./pytest -p no:benchmark -n 2 -k 'benchmark or grows'
    assert_success
    spins $FILE::test_benchmark 30000 6000
    auto -f spin -r '*steady' -r '*grows' pytest-3
    assert_equal "$(names)" "$FILE::test_steady/spin"
    spins $FILE::test_steady/spin 50000
}
