#!/usr/bin/env bats
# --against: both sides are built and run alike, each from its own sources and from equal inputs, or it is refused.
load ../helpers

# project [MAKEFILE]: `work` costs so much for each byte of the file that is its argument, or else of "default.txt".
project() {
    mkdir project && cd project || return
    new_repository
    cat >app.c <<'END'
#include <stdio.h>
volatile long sink;
__attribute__((noipa)) void work(FILE *f) { do for (int i = 0; i < 100; i++) sink++; while (f && getc(f) != EOF); }
int main(int count, char **words) {
    FILE *f = fopen(count > 1 ? words[1] : "default.txt", count > 2 ? words[2] : "r");
    work(f);
    for (int i = 0; count > 2 && i < 1000; i++) fputs("row\n", f);
    return count > 1 && !f;
}
END
    printf '%b' "${1:-app: app.c\n\tgcc -g -O1 app.c -o app\n}" >Makefile
    printf 'app\nbuild\nprofrun.out\n*.ignored\n' >.gitignore
    commit_all first
    git checkout -qb change
}

grow() { sed -i 's/i < 100; i++) sink/i < 150; i++) sink/' app.c; }
rows() { yes row | head -"$1" >"$2"; }
gate() { run profrun -f work --against "${REF:-main}" --build "${BUILD_WITH:-make}" --limit Ir:+1% "$@"; }

# The loop is nearly all of the cost, and has grown by half.
sees_growth() {
    assert_failure 122
    assert_output --regexp "in the baseline \(\+4[0-9]\.[0-9]+%\)"
}

# shellcheck disable=SC2016 # make expands it
@test "a variable, a link or PATH that leads into the work tree leads into each side's own" {
    project 'app: $(APP_HOME)/app.c\n\tgcc -g -O1 $< -o app\n'
    grow
    APP_HOME=$PWD gate ./app && sees_growth
    ln -s project ../link && cd ../link
    BUILD_WITH="gcc -g -O1 $PWD/app.c -o app" gate ./app && sees_growth
    APP_HOME=$PWD PATH=$PWD:$PATH gate app && sees_growth
    git stash -q && ln -s "$PWD" sources && commit_all && git stash pop -q
    REF=HEAD APP_HOME=sources gate ./app && sees_growth
}

@test "a build that names the work tree itself is refused, with debug information or without" {
    for flags in -g -s; do
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")"
        project "app:\n\tgcc $flags -rdynamic -O1 $PWD/project/app.c -o app\n"
        grow
        gate ./app
        assert_failure 125
        assert_says "$PWD/app.c, from your work tree and not from its own"
    done
}

@test "a stale CMake cache and stale objects are on neither side" {
    project
    printf 'cmake_minimum_required(VERSION 3.10)\nproject(a C)\nadd_executable(app app.c)\n' >CMakeLists.txt
    echo 'cmake -B build && cmake --build build' >build.sh
    echo profrun.out >.gitignore
    commit_all && grow
    cmake -B build -DCMAKE_BUILD_TYPE=Release >/dev/null
    REF=HEAD BUILD_WITH="sh build.sh" gate build/app && sees_growth
    git stash -q && make -s && git stash pop -q && touch app
    REF=HEAD gate ./app && sees_growth
}

# shellcheck disable=SC2016 # make expands it
@test "a shared folder of objects hides no rise, and is left with the work tree's code" {
    project 'app: $(O)/app.o\n\tgcc $< -o app\n$(O)/app.o: app.c\n\tgcc -g -O1 -c $< -o $@\n'
    mkdir ../objects && export O=$PWD/../objects
    grow && make -s && grown=$(raw_total work ./app)
    # The base is built, kept, and then built again for another input.
    for size in 10 10 20; do
        rows $size input
        gate ./app input && sees_growth
        make -s
        assert_equal "$(raw_total work ./app)" "$grown"
    done
}

# shellcheck disable=SC2016
@test "objects and libraries that one side takes from the other are refused" {
    project 'app:\n\t[ -f $(O)/app.o ] || gcc -g -O1 -c app.c -o $(O)/app.o\n\tgcc $(O)/app.o -o app\n'
    mkdir ../objects && O=$(realpath ../objects) && export O
    grow
    gate ./app
    assert_failure 125
    assert_says "so the two sides share what they build"
    printf 'app:\n\tgcc -O1 -shared -fPIC app.c -o $(O)/libapp.so\n\tgcc $(O)/libapp.so -o app\n' >Makefile
    gate ./app
    assert_failure 125
    assert_says "a build has just written $O/libapp.so"
}

@test "an input that the program changes is the same for both: untracked, ignored, or refused if it is outside" {
    project && grow
    mkdir data.ignored
    for file in db.txt db.ignored data.ignored/db; do
        rows 1000 $file
        gate ./app $file a+ && sees_growth
        assert_equal "$(wc -l <$file)" 2000
    done
    rows 1000 ../db.txt
    gate ./app ../db.txt a+
    assert_failure 125
    assert_says "db.txt changed between the two runs"
    gate --engine callgrind ./app ../db.txt a+
    assert_failure 125
}

@test "a committed input that shrinks hides no rise, and one that grows is no false alarm" {
    project
    rows 1000 default.txt && commit_all
    rows 2000 default.txt
    REF=HEAD gate ./app
    assert_success
    assert_line "note: both sides had the work tree's default.txt, so the cost of changing it is not measured"
    rows 500 default.txt && grow
    REF=HEAD gate ./app && sees_growth
    rm default.txt
    REF=HEAD gate ./app && sees_growth
}

@test "a committed input that the build copies hides no rise either" {
    project 'app: app.c\n\tgcc -g -O1 app.c -o app\n\tcp -r inputs build\n'
    mkdir inputs && rows 1000 inputs/rows && commit_all
    rows 500 inputs/rows && grow
    REF=HEAD gate ./app build/rows && sees_growth
}

@test "an ignored folder is the same for both, whether it is copied or linked, and its changes end a kept base" {
    project && grow
    mkdir data.ignored
    for size in 1000 500 700 300; do
        rows $size data.ignored/rows
        gate ./app data.ignored/rows && sees_growth
        ((size != 500)) || truncate -s 100M data.ignored/large
    done
}

@test "a script is each side's own, and its data is the work tree's" {
    project
    echo 'for line in $(cat default.txt); do :; done' >walk.sh
    rows 1000 default.txt && commit_all
    sed -i 's/:;/: : : : : : : : : :;/' walk.sh && rows 600 default.txt
    run profrun --against HEAD --build true --limit Ir:+1% sh walk.sh
    assert_failure 122
    assert_says "both sides had the work tree's default.txt, so"
}

@test "a kept base is used only while every file that it read is the same, named or not" {
    project
    mkdir ../corpus ../elsewhere
    ln -s ../corpus/in.txt default.txt && commit_all && grow
    rows 1000 ../corpus/in.txt
    REF=HEAD gate ./app && sees_growth
    touch ../corpus/in.txt
    REF=HEAD gate ./app && sees_growth
    assert_says "is kept from an earlier run"
    rows 500 ../corpus/in.txt
    REF=HEAD gate ./app && sees_growth
    refute_output --partial "is kept"
}

@test "a kept base ends when a header or a static library outside the tree changes, and not at any edit" {
    outside=$PWD/outside && mkdir outside
    # shellcheck disable=SC2016 # make expands it
    project 'app: app.c\n\tgcc -g -O1 -I$(O) -include inline.h app.c $(O)/libouter.a -o app\n'
    sed -i 's/{ do for/{ inner(); outer(); do for/' app.c && commit_all
    loop='{ for (volatile int i = 0; i < COUNT; i++) {} }'
    header() { echo "void outer(void); static inline void inner(void) ${loop/COUNT/$1}" >"$outside/inline.h"; }
    library() {
        echo "void outer(void) ${loop/COUNT/$1}" | gcc -O1 -c -x c - -o "$outside/outer.o"
        ar rcs "$outside/libouter.a" "$outside/outer.o"
    }
    is_unchanged() {
        O=$outside REF=HEAD gate --limit Ir:+0% ./app
        assert_success
        assert_line --regexp "^ *([0-9,]+) +\\1 +0 +0% .*work$"
    }
    header 2000 && library 2000 && is_unchanged
    sed -i 's/^int main/long unused(void) { return sink * sink; }\n&/' app.c && is_unchanged
    assert_says "is kept from an earlier run"
    library 1000 && is_unchanged
    header 3000 && is_unchanged
}

@test "a relative path that leaves the tree is followed in the command, and refused in the program" {
    project && grow
    rows 100 ../input
    gate ./app ../input && sees_growth
    sed -i 's|default.txt|../input|' app.c && commit_all
    REF=HEAD gate ./app
    assert_failure 125
    assert_says "by a path that leaves the tree"
}

@test "the work tree's run has the user's paths, and its tree is not built in" {
    project && grow
    gate -o ../out ./app
    profrun annotate ../out | grep -q 'i < 150'
    grep -q "^fl=.* $PWD/app.c$" ../out/callgrind.out.work
    assert_equal "$(git status --porcelain --ignored | xargs)" "M app.c !! profrun.out/"
}

@test "cases may each name their own program" {
    project && grow
    profile "regions: [work]" "build: make" "cases: {a: [./app], b: [./app, /dev/null]}" "limits: {Ir: +1%}"
    run -122 profrun -p p.yaml --against main
    assert_line --regexp "^failed: 2 limits exceeded"
}

@test "the repository's own settings and filters shape the base's files too" {
    project
    # The build takes the file in, so each side has its own.
    printf 'app: app.c\n\tgcc -g -O1 app.c -o app\n\tcp in.dat default.txt\n' >Makefile
    seq 2000 >in.dat && commit_all
    git config core.autocrlf true && rm in.dat && git checkout -q in.dat
    REF=HEAD gate ./app
    assert_line "no change"
    git config --unset core.autocrlf && rm in.dat && git checkout -q in.dat
    git lfs install --local && git lfs track '*.dat' && git add .gitattributes && git add --renormalize . && commit_all
    REF=HEAD gate ./app
    assert_line "no change"
}

@test "a partial clone fetches what the base needs, and a build can ask git for its version" {
    project 'app: app.c\n\tgit describe --tags | grep ^v1\n\tgcc -g -O1 app.c -o app\n'
    git tag v1 && git config uploadpack.allowFilter true
    grow && commit_all
    git clone -q --filter=blob:none -b change "file://$PWD" ../partial && cd ../partial
    REF=origin/main gate ./app && sees_growth
}

@test "a tree of another user's is taken if safe.directory names it, and refused if not" {
    [ "$(id -u)" -eq 0 ] || skip "this takes root"
    project && grow
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
    chown -R 1001 .
    gate ./app
    assert_failure 125
    git config --global --add safe.directory "$PWD"
    gate ./app && sees_growth
}

@test "it works from a hook, in a subfolder of a linked work tree, and runs no hook itself" {
    project
    mkdir sub && git mv app.c Makefile sub && commit_all
    git worktree add -q ../linked -b linked
    printf '#!/bin/sh\ncd sub && exec profrun -f work --against HEAD --build make --limit Ir:+1%% ./app\n' >.git/hooks/pre-commit
    printf '#!/bin/sh\ntouch %s/hooked\n' "$BATS_TEST_TMPDIR" >.git/hooks/post-checkout
    chmod +x .git/hooks/{pre-commit,post-checkout}
    cd ../linked/sub && grow
    run git commit -qam slower
    assert_line "failed: 1 limit exceeded, in 'work'"
    [ ! -e "$BATS_TEST_TMPDIR/hooked" ]
}

@test "a folder that the build has made read-only goes too" {
    go_public
    cp "$PROFRUN_BUILD"/{profrun,profgrind-*} .
    project 'app: app.c\n\tmkdir -p dep/in && touch dep/in/x && chmod a-rwx dep/in && chmod a-w dep\n\tgcc -g -O1 app.c -o app\n'
    [ "$(id -u)" -ne 0 ] || chown -R 65534 .
    run as_user env PATH=/usr/bin:/bin ../profrun -f work --against main --build "sh -c make;pwd>>$PUBLIC/trees" ./app
    assert_success
    assert_equal "$(wc -l <"$PUBLIC/trees")" 2
    while read -r tree; do [ ! -e "$tree" ]; done <"$PUBLIC/trees"
}

# The base's program waits for a signal, once.
waiting_base() {
    project
    cp app.c plain.c
    cat >waits.h <<END
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static void quit(int number) { _exit(0); }
__attribute__((constructor)) static void wait_once(void) { $1; if (fopen("$BATS_TEST_TMPDIR/waiting", "wx")) pause(); }
END
    echo '#include "waits.h"' >>app.c && commit_all && cp plain.c app.c
    start -f work --against HEAD --build make --limit Ir:+1% ./app
    eventually test -e "$BATS_TEST_TMPDIR/waiting"
    stop
}

@test "SIGTERM while the base runs ends profrun by that signal" {
    waiting_base ""
    assert_equal "$status" 143
}

@test "a base that was interrupted is no verdict, and is not kept" {
    waiting_base "signal(SIGTERM, quit)"
    assert_equal "$status" 125
    REF=HEAD gate ./app
    assert_line "passed: 1 limit held"
}

@test "a second gate waits for the first one's base, and output.keep removes no run that is being judged" {
    project
    cp app.c plain.c
    echo "__attribute__((constructor)) static void hold(void) { fclose(fopen(\"$BATS_TEST_TMPDIR/held\", \"w\")); while (remove(\"$BATS_TEST_TMPDIR/go\")); }" >>app.c
    profile "regions: [work]" "build: make" "command: ./app" "output: {keep: 1}" "limits: {Ir: +1%}" "reproducible: yes"
    commit_all && cp plain.c app.c && make -s
    start -p p.yaml --against HEAD
    eventually test -e "$BATS_TEST_TMPDIR/held"
    profrun -q -p p.yaml
    profrun -p p.yaml --against HEAD >second.out 2>second.err 3>&- &
    eventually grep -q "waiting for another run" second.err
    touch "$BATS_TEST_TMPDIR/go"
    wait $!
    grep -q "is kept from an earlier run" second.err
    finish
    assert_success
}
