#!/usr/bin/env bats
# The recipes of profrun-recipes(7), taken from the page itself.
load helpers

# recipe HEADING [N]: the Nth block under a heading.
recipe() {
    awk -v heading="# $1" -v wanted="${2:-1}" '/^# / && !inside { here = $0 == heading } /^```/ { inside = !inside; count += here && inside; next }
        here && inside && count == wanted' "$ROOT/man/profrun-recipes.7.scd"
}

project() {
    git init -q -b main
    git config user.email tests@example.invalid
    git config user.name tests
    cp "$PROGRAMS/spin.h" .
    sed 's/\bjob\b/parse/' "$PROGRAMS/gate.c" >app.c
    printf 'CFLAGS = -O2 -g\napp: app.c\n' >Makefile
    mkdir profiles
    recipe "A GATE IN THE REPOSITORY" >profiles/ci.yaml
    make -s
    recipe "A GATE IN THE REPOSITORY" 2 | bash -e
}

grow() { sed -i 's/define EXTRA 0/define EXTRA 900/' app.c; }

# script PYTHON_EXPRESSION: commands from the YAML on standard input, but for those that install.
script() { /usr/bin/python3 -c "import sys, yaml; y = yaml.safe_load(sys.stdin); print('\n'.join($1))" | grep -v apt-get; }

@test "the GitHub workflow's commands pass, then fail on a regression" {
    project
    recipe "GITHUB ACTIONS" | script "step['run'] for step in y['jobs']['profile']['steps'] if 'run' in step" >steps
    export GITHUB_STEP_SUMMARY=summary.md
    bash -e steps
    grep -q "no change" summary.md
    [ -s profile.html ]
    grow
    run -122 bash -e steps
}

@test "actionlint accepts the GitHub workflow" {
    command -v actionlint >/dev/null || skip "there is no actionlint"
    recipe "GITHUB ACTIONS" >workflow.yml
    grep -q runs-on workflow.yml
    actionlint workflow.yml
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

@test "cargo's runner setting" {
    mkdir -p src .cargo profiles
    cp "$PROGRAMS/lexer.rs" src/main.rs
    printf '[package]\nname = "app"\nversion = "0.0.0"\n' >Cargo.toml
    echo "regions: [tally]" >profiles/ci.yaml
    recipe CARGO >.cargo/profrun.toml
    recipe CARGO 2 | CARGO_NET_OFFLINE=true bash -e
    assert_equal "$(calls tally profrun.out/ci/latest)" 1
}

@test "git bisect finds the commit that made it slower" {
    project
    printf 'app\nprofrun.out\n' >.gitignore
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
    printf 'app\nprofrun.out\n' >.gitignore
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
