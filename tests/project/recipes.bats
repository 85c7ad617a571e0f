#!/usr/bin/env bats
# The recipes of profrun-recipes(7), taken from the page itself.
load ../helpers

# recipe HEADING [N]: the Nth block under a heading.
recipe() {
    awk -v heading="# $1" -v wanted="${2:-1}" '/^# / && !inside { here = $0 == heading } /^```/ { inside = !inside; count += here && inside; next }
        here && inside && count == wanted' "$ROOT/man/profrun-recipes.7.scd"
}

project() {
    new_repository
    cp "$PROGRAMS/spin.h" .
    sed 's/\bjob\b/parse/' "$PROGRAMS/gate.c" >app.c
    printf 'CFLAGS = -O2 -g\napp: app.c\n' >Makefile
    mkdir profiles
    recipe "A GATE IN THE REPOSITORY" >profiles/ci.yaml
    make -s
    printf 'app\nprofrun.out\n' >.gitignore
    recipe "A STORED BASELINE" | bash -e
}

grow() { sed -i 's/define EXTRA 0/define EXTRA 900/' app.c; }

# script PYTHON_EXPRESSION: commands from the YAML on standard input.
script() { /usr/bin/python3 -c "import sys, yaml; y = yaml.safe_load(sys.stdin); print('\n'.join($1))"; }

# step NAME: runs that step of the GitHub workflow.
step() { bash -ec "$(recipe "GITHUB ACTIONS" | script "s['run'] for s in y['jobs']['profile']['steps'] if s.get('name') == '$1'")"; }

@test "the gate in the repository passes, and then fails on a regression" {
    project
    commit_all
    recipe "A GATE IN THE REPOSITORY" 2 | bash -e
    grow
    run -122 bash -e <(recipe "A GATE IN THE REPOSITORY" 2)
}

@test "a run that exceeded its limit is accepted, and then passes" {
    project
    grow && make -s
    run bash <(recipe "A STORED BASELINE" 2)
    assert_line "failed: 1 limit exceeded, in 'parse'"
    profrun -p ci --baseline perf.json
}

# shellcheck disable=SC2016 # jq expands it
@test "the GitHub workflow posts a pass, then the failed limit, in a comment of its own" {
    project
    commit_all
    git update-ref refs/remotes/origin/main main
    export RUNNER_TEMP=$BATS_TEST_TMPDIR GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=$BATS_TEST_TMPDIR/summary.md PULL=1
    export GITHUB_REPOSITORY=o/r GITHUB_WORKFLOW=profile GITHUB_JOB=profile COMMENTS=$BATS_TEST_TMPDIR/comments.json
    echo '[{"id": 1, "user": {"type": "Bot"}, "body": "Coverage rose."}]' >"$COMMENTS"
    # shellcheck disable=SC2317 # the step calls it
    gh() {
        local change file=${*: -1}
        case $* in
        "api --paginate repos/o/r/issues/1/comments") cat "$COMMENTS" && return ;;
        "api --silent repos/o/r/issues/1/comments -F body=@"*) change='. + [{id: (length + 1), user: {type: "Bot"}, body: $body}]' ;;
        "api --silent -X PATCH repos/o/r/issues/comments/"*) change="(.[] | select(.id == ${5##*/})).body = \$body" ;;
        *) return 1 ;;
        esac
        change=$(jq --rawfile body "${file#body=@}" "$change" "$COMMENTS") && echo "$change" >"$COMMENTS"
    }
    export -f gh
    posted() {
        rm -f "$GITHUB_STEP_SUMMARY" && step "Post the verdict"
        jq -er --rawfile summary "$GITHUB_STEP_SUMMARY" '.[1].body | select(startswith($summary))' "$COMMENTS"
    }
    step "Compare with the base"
    assert_regex "$(posted)" "^### ✅ Passed: 1 limit held"
    grow
    run -122 step "Compare with the base"
    assert_regex "$(posted)" "^### ❌ Failed: 1 limit exceeded, in 'parse'.*the limit is \+1%"
    step "Make the page"
    grep -q '"change":{"old"' profile.html
    echo "#error" >>app.c
    run -125 step "Compare with the base"
    assert_regex "$(posted)" "^### ❌ Failed: profrun could not do its job"
    GITHUB_WORKFLOW=another step "Post the verdict"
    assert_equal "$(jq -c '[length, .[0].body]' "$COMMENTS")" '[3,"Coverage rose."]'
}

@test "the GitHub workflow installs profrun from a clone" {
    [ -n "${INSTALLS:-}" ] || skip "make stress runs this: it builds profrun again"
    [ -e "$ROOT/.git" ] || skip "this is no clone"
    RUNNER_TEMP=$PWD GITHUB_PATH=path PROFRUN_REPOSITORY=$ROOT CFLAGS=-O0 step "Install profrun"
    "$(<path)/profrun" -q -o out true
    (($(total all) > 0))
}

@test "actionlint accepts the GitHub workflows" {
    command -v actionlint >/dev/null || skip "there is no actionlint"
    for heading in "GITHUB ACTIONS" "A HISTORY ON GITHUB PAGES"; do
        recipe "$heading" >workflow.yml
        grep -q runs-on workflow.yml
        actionlint workflow.yml
    done
}

@test "the workflow for a history makes its page, and a later job measures only the new commit" {
    project
    commit_all && git tag v1.0
    measure_history() { bash -ec "$(recipe "A HISTORY ON GITHUB PAGES" | script "s['run'] for s in y['jobs']['history']['steps'] if s.get('name') == 'Measure the history'")"; }
    grow && commit_all guilty
    RUNNER_TEMP=$BATS_TEST_TMPDIR GITHUB_RUN_ID=1 measure_history
    echo "/* later */" >>app.c && commit_all later
    RUNNER_TEMP=$BATS_TEST_TMPDIR GITHUB_RUN_ID=2 run measure_history
    assert_output --regexp '^profrun: \[2/2\] [0-9a-f]+ is measured: later$'
    grep -q '"steps":\[{"commit":1,' "$BATS_TEST_TMPDIR/site/index.html"
}

@test "the GitLab jobs shard, merge and gate" {
    project
    echo "cases: {a: [1], b: [2], c: [3]}" >>profiles/ci.yaml
    profrun -q -p ci --save-baseline new.json && mv new.json perf.json
    recipe GITLAB | script "y['profile']['script']" >shard
    for index in 1 2; do CI_NODE_INDEX=$index CI_NODE_TOTAL=2 bash -e shard; done
    recipe GITLAB | script "y['gate']['script']" | bash -e
    assert_equal "$(calls c/parse merged)" 3
}

# A crate as `cargo init` makes it, with a library, a program, and a test in each.
crate() {
    cargo init -q --lib --vcs none --name app
    cp "$PROGRAMS/lexer.rs" src/main.rs
    printf '#[test]\nfn tallies() { assert_eq!(tally("abc".chars()), 600); }\n' >>src/main.rs
    printf '/// ```\n/// app::nothing();\n/// ```\npub fn nothing() {}\n' >>src/lib.rs
    mkdir .cargo profiles
    recipe CARGO >.cargo/profrun.toml
    recipe CARGO 2 >profiles/cargo.yaml
    export CARGO_NET_OFFLINE=true
}

cargo_test_with() {
    recipe CARGO | sed "s/\"cargo\"/&, $1/" >.cargo/profrun.toml
    run cargo --config .cargo/profrun.toml test --release --lib --bins
}

@test "cargo test, bench and run work on a stock crate, and its hash maps repeat" {
    crate
    recipe CARGO 3 | bash -e
    assert_equal "$(jq -r '.regions | keys[]' profrun.out/cargo/2*/run.json | xargs)" "tests::it_works tallies cargo"
    cargo_test_with '"--save-baseline", "perf.json"'
    assert_equal "$(jq -c '.regions | keys' perf.json)" '["tallies","tests::it_works"]'
    cargo_test_with '"--baseline", "perf.json", "--limit", "Ir:+0%"'
    assert_success
    assert_equal "$(grep -cx "no change" <<<"$output")" 2
    # In one arena, the test's count would depend on how far the main thread had come.
    assert_equal "$(jq -r .fingerprint.pins perf.json)" "environment binding stack processors"
    assert_equal "$(jq -r '[.regions[].own_functions[].lines | keys[]] + [.regions[].own_functions[].file] | .[]' perf.json | grep -c random.c)" 0
}

@test "a test of one of cargo's programs is not held to its namesake in another" {
    crate
    printf '#[cfg(test)]\nmod tests { #[test] fn it_works() { super::tally("a".chars()); } }\n' >>src/main.rs
    cargo_test_with '"--save-baseline", "perf.json"'
    cargo_test_with '"--baseline", "perf.json", "--limit", "Ir:+1%"'
    assert_failure 122
    assert_says "shares no function with the test of that name"
}

@test "git bisect finds the commit that made it slower" {
    project
    git add . && git commit -qm first && git tag v1.0
    for message in harmless guilty later last; do
        [ $message != guilty ] || grow
        echo "/* $message */" >>app.c
        git commit -qam $message
    done
    recipe "GIT BISECT" | bash -e
    assert_equal "$(git log -1 --format=%s refs/bisect/bad)" guilty
}

@test "git bisect does not take a commit whose region never runs for a slow one" {
    project
    git add . && git commit -qm first && git tag v1.0
    for message in harmless idle busy guilty last; do
        [ $message != idle ] || sed -i 's/i < labs(turns)/i + 1 < labs(turns)/' app.c
        [ $message != busy ] || sed -i 's/i + 1 < labs(turns)/i < labs(turns)/' app.c
        [ $message != guilty ] || grow
        echo "/* $message */" >>app.c
        git commit -qam $message
    done
    recipe "GIT BISECT" | bash -e
    assert_equal "$(git log -1 --format=%s refs/bisect/bad)" guilty
    git bisect log | grep -q "^# skip: .* idle"
}
