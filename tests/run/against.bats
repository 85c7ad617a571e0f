#!/usr/bin/env bats
# --against: the merge base, built and measured beside the work tree.
load ../helpers

# The region `paths` costs more for each byte of the program's path, its source's path and its environment.
project() {
    new_repository
    cp "$PROGRAMS/spin.h" .
    cat >app.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "spin.h"
extern char **environ;
__attribute__((noipa)) long measure(const char *s) { long n = 0; while (((volatile const char *)s)[n]) n++; return n; }
__attribute__((noipa)) void paths(char *self) { measure(self); measure(__FILE__); measure(getenv("PWD")); }
__attribute__((noipa)) void job(void) { spin(10000); }
__attribute__((noipa)) void reads(FILE *f) { while (f && getc(f) != EOF) spin(10); }
int main(int c, char **v) {
    paths(v[0]);
    job();
    reads(c > 1 ? fopen(v[1], "r") : stdin);
    return 0;
}
END
    # shellcheck disable=SC2016 # make expands it
    printf 'app: app.c\n\techo $(CURDIR) >>%s\n\tgcc -O2 -g $(CURDIR)/app.c -o app\n' "$BATS_TEST_TMPDIR/builds" >Makefile
    printf 'app\nout\njob.*\n' >.gitignore
    profile "regions: [job, paths]" "build: make" "limits: {Ir: +0%}"
    commit_all first
    git checkout -qb change
}

grow() { sed -i 's/spin(10000)/spin(10200)/' app.c; }
builds() { wc -l <"$BATS_TEST_TMPDIR/builds"; }
state() { git status --porcelain && git for-each-ref && git worktree list && find .git -type f -exec sha1sum {} + | sort; }

@test "an unchanged tree shows no change, though its paths count, and the repository is untouched" {
    project
    before=$(state)
    measure --against main "$PWD/app"
    assert_success
    assert_line "no change"
    assert_equal "$(state)" "$before"
    assert_equal "$(sort -u "$BATS_TEST_TMPDIR/builds" | awk '{ print length }' | xargs)" "${#PWD} ${#PWD}"
    [ ! -e "$(tail -1 "$BATS_TEST_TMPDIR/builds")" ]
    is_clean
}

@test "paths do not move the counts in a deep folder behind a link, nor with a long TMPDIR" {
    mkdir -p some/deep/checkout/of/it "$TMPDIR/a-folder-with-a-name-that-is-longer-than-the-checkout-is"
    ln -s some/deep/checkout/of/it link
    cd link
    project
    mkdir inner
    cd inner
    for tmp in "$TMPDIR" "$TMPDIR"/*; do
        TMPDIR=$tmp run profrun -p ../p.yaml --against main --build "make -C .." ../app
        assert_line "no change"
        assert_says "building the base"
    done
}

@test "the merge base is compared, not the branch's tip, and changes that are not committed count" {
    project
    git checkout -q main && sed -i 's/spin(10000)/spin(20000)/' app.c && commit_all later && git checkout -q change
    grow
    measure --against main --summary summary.md ./app
    assert_failure 122
    assert_says "(+2.00%)"
    assert_equal "$(head -1 summary.md)" "### ❌ Failed: 1 limit exceeded, in 'job'"
    assert_equal "$(profrun diff --format json base out | jq .regions.job.total.old)" "$(git stash -q && make -s && raw_total job ./app)"
}

@test "the base's result is kept, until its conditions change" {
    project
    measure --against main ./app
    grow
    measure --against main ./app
    assert_failure 122
    assert_equal "$(builds)" 3
    # Each of these is a base of its own.
    measure --against main ./app /dev/null
    CFLAGS=-O1 measure --against main ./app
    echo "events: branches" >>p.yaml
    measure --against main ./app
    assert_equal "$(builds)" 9
}

@test "a region whose function the base lacks is new, and passes only relative limits" {
    project
    sed -i 's/^int main.*/__attribute__((noipa)) void fresh(void) { spin(777); }\n& fresh();/' app.c
    profile "regions: [job, fresh]" "build: make" "limits: {Ir: +0%, calls(fresh): 1}"
    measure --against main ./app
    assert_success
    assert_line --regexp " new .* fresh$"
    measure --against main -r fresh ./app
    assert_success
    measure --against main --limit Ir:100 -r fresh ./app
    assert_failure 122
}

@test "a function that each finds may be renamed or removed" {
    project
    profile "regions: {all: {each: [job*, paths*, reads*]}}" "build: make" "limits: {Ir: +0%}"
    sed -i 's/\bjob\b/job_two/; s/\breads\b/other/' app.c
    measure --against main ./app
    assert_success
    assert_line --regexp " 0% .* job_two \(renamed from job\)$"
    assert_line --regexp " vanished .* reads$"
}

@test "lines that have moved are found in the base" {
    project
    sed -i '1i /* one */\n/* two */' app.c
    profile "regions: {call: {lines: 'app.c:13'}, added: {lines: 'app.c:15'}}" "build: make" "limits: {Ir: +0%}"
    sed -i 's/    return 0;/    spin(5);\n&/' app.c
    run profrun -p p.yaml -o out --against main ./app
    assert_success
    assert_equal "$(profrun diff --format json base out | jq -c '.regions | map_values([.status, .total.old > 30000])')" '{"call":["same",true],"added":["new",false]}'
}

@test "both sides read the same input: a file that is not committed, or standard input" {
    project
    profile "regions: [reads]" "build: make" "limits: {Ir: +0%}"
    for size in 100 200; do
        head -c $size /dev/zero >input
        measure --against main ./app input
        assert_line "no change"
        measure --against main ./app <input
        assert_line "no change"
    done
    run -125 bash -c "cat input | profrun -p p.yaml --against main ./app"
    assert_says "a pipe can be read only once"
}

@test "a submodule is checked out at the base's commit" {
    mkdir library && (cd library && new_repository && echo "#define TURNS 10000" >turns.h && commit_all)
    mkdir user && cd user
    project
    git -c protocol.file.allow=always submodule -q add ../library
    sed -i 's/spin(10000)/spin(TURNS)/; 1i #include "library/turns.h"' app.c
    commit_all && git branch -qf main
    echo "#define TURNS 10200" >library/turns.h
    measure --against main ./app
    assert_failure 122
    assert_says "(+2.00%)"
}

@test "a shallow clone, an unknown ref, no repository and a missing build are refused" {
    mkdir origin && cd origin
    project
    grow && commit_all
    refused "there is no branch or commit named 'mian'" -p p.yaml --against mian ./app
    refused "named 'master'; did you mean main?" -p p.yaml --against master ./app
    refused "there is no \`build\`" -f job --against main ./app
    refused "give one" -p p.yaml --against main --baseline out ./app
    git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
    cd ../shallow
    for ref in main origin/main HEAD~; do refused "this is a shallow clone" -p p.yaml --against $ref ./app; done
    git fetch -q --unshallow
    refused "did you mean origin/main?" -p p.yaml --against main ./app
    run -122 profrun -p p.yaml --against origin/main ./app
    cd "$BATS_TEST_TMPDIR/work"
    refused "needs a git work tree" -p origin/p.yaml --against main ./app
}

@test "a base that does not build, or whose program fails, is never a pass" {
    project
    cp app.c good.c
    echo "#error broken on purpose" >>app.c && commit_all && cp good.c app.c
    refused "does not build, so nothing was compared" -p p.yaml --against HEAD --summary summary.md ./app
    assert_says "broken on purpose"
    grep -q "broken on purpose" summary.md
    sed -i 's/return 0/return 3/' app.c && commit_all && cp good.c app.c
    measure --against HEAD ./app
    assert_failure 122
    assert_says "the program failed, so there is no complete result to compare with"
    refused "\`build\` must make the program" -p p.yaml --against main --build true ./app
    is_clean
}

@test "a case that fails only on the base counts as new" {
    project
    cp app.c good.c
    sed -i 's/return 0/return c > 1/' app.c && commit_all && cp good.c app.c
    profile "regions: [job]" "build: make" "limits: {Ir: +0%}" "cases: {plain: [], mended: [/dev/null]}"
    measure --against HEAD ./app
    assert_success
    assert_says "the case 'mended' failed, so its regions count as new"
    assert_line "passed: 1 limit held"
}

@test "the base may not run the work tree's code" {
    project
    make -s
    cp app "$TMPDIR/outside"
    refused "is outside the work tree" -p p.yaml --against main "$TMPDIR/outside"
    printf '#!/bin/sh\nexec %s/app\n' "$PWD" >start && chmod +x start && commit_all
    profile "build: make" "limits: {Ir: +1%}"
    refused "from your work tree and not from its own" -p p.yaml --against HEAD ./start
    refused "it has the code of $PWD/app.c, from your work tree" -p p.yaml --against HEAD --build true ./start
    strip -g app
    measure --against HEAD --build true ./start
    assert_says "both sides run $PWD/app, so no change to that can show"
}

@test "a kill during the base's build leaves no tree, no process and no trace in the repository" {
    project
    printf '#!/bin/sh\nmake\n[ -f mine ] || { sleep 100 & echo $! >%s/child; wait; }\n' "$BATS_TEST_TMPDIR" >build
    chmod +x build && commit_all && touch mine
    before=$(state)
    start -p p.yaml -o out --against HEAD --build ./build ./app
    eventually test -s "$BATS_TEST_TMPDIR/child"
    kill -KILL "$JOB"
    finish
    eventually test ! -e "$(tail -1 "$BATS_TEST_TMPDIR/builds")"
    eventually bash -c "! grep -qs sleep /proc/$(<"$BATS_TEST_TMPDIR/child")/cmdline"
    assert_equal "$(state)" "$before"
}
