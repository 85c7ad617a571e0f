#!/usr/bin/env bats
# A cargo workspace's tests and benchmarks. tests/project/recipes.bats has profrun as cargo's runner.
load ../helpers
load ../projects

@test "every program of a workspace runs with cargo's folder and variables, and keeps its symbols" {
    project cargo
    auto cargo test --release --offline
    assert_success
    assert_equal "$(names)" "sample/grows, sample/steady, sample/test/outer/steady, tool/bin/tool/steady"
    spins sample/grows 100000
    spins tool/bin/tool/steady 10000
    assert_says "the documentation tests have run, but are not measured"
    auto cargo test --release --offline -p sample --test outer -- --ignored
    assert_equal "$(names)" sample/test/outer/ignored
    FAIL=1 auto cargo test --release --offline steady
    assert_failure 101
    assert_equal "$(names): $(failed_tests)" "sample/steady, sample/test/outer/steady, tool/bin/tool/steady: sample/steady"
    assert_says "it went wrong"
    FAIL_EXAMPLE=1 auto cargo test --release --offline -p sample
    assert_failure 101
    assert_equal "$(failed_tests)" documentation
    auto cargo bench --offline
    assert_equal "$(names)" sample/bench/own
    spins sample/bench/own 40000
    auto -f sample::spin cargo test --release --offline --lib
    assert_equal "$(names)" sample/steady/sample::spin
    echo "broken" >>core/src/lib.rs
    refused "could not compile" --harness auto cargo test --release --offline
}

# bats test_tags=long
@test "--against needs no build: a rise fails and names its line, and an added test changes no other" {
    project cargo
    sed -i 's,// added tests,#[test] fn added() { black_box(vec![0u8; 999]); },' core/src/lib.rs
    CARGO_TARGET_DIR=$PWD/../shared auto --against main --limit Ir:+0% cargo test --release --offline
    assert_line "passed: 4 limits held"
    line=$(plant_rise core/src/lib.rs)
    auto --against main --limit Ir:+1% cargo test --release --offline
    assert_failure 122
    assert_equal "${lines[-1]}" "failed: 1 limit exceeded, in 'sample/grows'"
    assert_regex "$(first_culprit)" "^  $line  \+4,000 "
    [ ! -e target ]
}

as_runner() {
    project cargo
    profile "harness: auto"
    export CARGO_HOME=$PWD/../home
    mkdir "$CARGO_HOME"
    printf '[target.%s]\nrunner = ["profrun", "-p", "%s/p.yaml"]\n' "'cfg(unix)'" "$PWD" >"$CARGO_HOME/config.toml"
}

@test "as cargo's runner, it passes a listing through, and refuses a test program that is stripped" {
    as_runner
    run cargo test --offline --lib -- --list
    assert_line "grows: test"
    run -125 cargo test --release --offline --lib
    assert_says "set \`strip = false\` in cargo's profile"
}

@test "as nextest's runner, it measures each test" {
    cargo nextest --version >/dev/null 2>&1 || skip "there is no cargo-nextest"
    as_runner
    CARGO_PROFILE_RELEASE_STRIP=false cargo nextest run --release --offline --lib
    assert_equal "$(find core/profrun.out -name run.json -print0 | xargs -0 jq -r '.regions | keys[]' | sort | xargs)" "grows steady"
}
