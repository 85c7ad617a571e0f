#!/usr/bin/env bats
# `profrun history`: the steps of a range of commits, and what it need not build or run.
load ../helpers
load ../history

LOG=$BATS_TEST_TMPDIR/log

project() { history_project "$LOG" && : >"$LOG"; }
count() { grep -c "^$1$" "$LOG" || true; }
# found FILTER ARG...
found() { profrun history -q -p p.yaml --format json "${@:2}" </dev/null | jq -rc "$1"; }
STEPS='[.steps[] | "\(.subject): \(.region) \(.new - .old), \(.own_lines[0].text)"] | join("; ")'
STATUSES='[.commits[].status] | join(", ")'
grow() { edit grow '/end of parse/i\    spin(5000);'; }
state() { git status --porcelain && git for-each-ref && find .git -type f -exec sha1sum {} + | sort; }

@test "30 commits give just their two steps, their drift, their rename and their broken commit; and again with no build" {
    project
    history_of_30
    before=$(state)
    found . -j 2 v0..main >out.json
    facts() { jq -rc "$1" out.json; }
    assert_equal "$(facts '[.commits[].commit] | join(" ")')" "$(git rev-list --reverse v0..main | xargs)"
    assert_equal "$(facts '[.steps[] | [.subject, .region, .own_lines[0].line, .own_lines[0].text]]')" \
        '[["check the input","parse_file",6,"spin(5000); /* checks */"],["check it again","parse_file",7,"spin(3000); /* checks again */"]]'
    assert_equal "$(facts '[.drift[] | [.region, .rises, (.percent * 10 | round), .since, .commit]]')" \
        "[[\"render\",6,24,\"$(git rev-parse main~22)\",\"$(git rev-parse main~15)\"]]"
    assert_equal "$(facts '[.renames[] | [.commit, .from, .to]]')" "[[\"$(git rev-parse main~13)\",\"parse\",\"parse_file\"]]"
    assert_equal "$(facts '[.commits[] | select(.status != "measured") | "\(.subject): \(.status)"] | join(", ")')" \
        "explain 3: unchanged, explain 12: unchanged, break the build: does not build, explain 28: unchanged"
    assert_equal "$(count build) $(count run)" "28 27"
    assert_equal "$(state)" "$before"
    is_clean

    run profrun history -p p.yaml v0..main
    assert_equal "$(count build)" 28
    assert_line "Ir over 30 commits of v0..main: 26 measured, 3 unchanged, 1 does not build"
    assert_line "step: $(git rev-parse --short=7 main~23) check the input"
    assert_line --regexp "^drift: render: \+2\.40% from .* in 6 rises that each stay under 1%$"
    assert_line --partial "#error broken"
    assert_equal "$(found '[(.steps | length), (.drift | length)]' --limit Ir:+3% v0..main)" "[1,0]"
    assert_equal "$(profrun history -p p.yaml --format csv v0..main | awk -F, '$8 > 0 && NR > 1 { print $3 }' | xargs)" "check the input check it again"
    refute_regex "$(profrun history -p p.yaml --format markdown v0..main)" "error broken"

    make -s app
    assert_equal "$(facts '.commits[-1].regions.parse_file.totals.Ir')" "$(raw_total parse_file ./app)"
    git checkout -q v0 && make -s app
    assert_equal "$(facts '.base.regions.parse_file.totals.Ir')" "$(raw_total parse ./app)"
}

@test "--step finds the same steps and the drift with at most 14 builds, and says what it can miss" {
    project
    history_of_30
    assert_equal "$(found '[.steps[].subject, .drift[].region]' --step 1% v0..main)" '["check the input","check it again","render"]'
    built=$(count build)
    ((built <= 14))
    run profrun history -p p.yaml --step 1% v0..main
    assert_says "misses a rise that is undone"
    assert_equal "$(count build)" "$built"
}

# bats test_tags=long
@test "--step finds a step that no edited line explains, past commits that do not build" {
    project
    echo "#define TURNS 100000" >>spin.h
    edit "use a macro" 's/spin(100000)/spin(TURNS)/'
    git tag start
    for i in $(seq 12); do
        case $i in
        1 | 6) edit "break $i" '1i#error broken' ;;
        3 | 8) edit "mend $i" 1d ;;
        10) edit "more turns" 's/100000/110000/' spin.h ;;
        *) edit "comment $i" "\$a /* $i */" ;;
        esac
    done
    assert_equal "$(found '[.steps[] | [.subject, .notes]]' --step 1% start..main)" '[["more turns",[]]]'
    assert_equal "$(found '[.base.status, .steps[].subject]' --step 1% main~11..main)" '["does not build","more turns"]'
}

@test "a commit is run again only if it changes what the program is built from, reads or looks for" {
    project
    edit "look for options" 's/^    parse();/    if (!access("options", F_OK)) parse();\n&/; 1i#include <unistd.h>'
    git tag start
    edit "edit the README" '1a More.' README
    git commit -q --allow-empty -m "change nothing"
    edit "edit another program" 's/0/1/' other.c
    mkdir docs && echo notes >docs/notes && commit_all "add notes"
    edit "edit the notes" '1a More.' docs/notes
    edit "more data" '1a more data' data.txt
    touch options && commit_all "add options"
    : >"$LOG"
    assert_equal "$(found "$STATUSES" -j 2 start..main)" "unchanged, unchanged, unchanged, unchanged, unchanged, measured, measured"
    assert_equal "$(count run)" 3
    assert_equal "$(found '[.steps[] | [.subject, .region, .notes]]' start..main)" \
        '[["more data","load",["data.txt changed too, which the run reads"]],["add options","parse",[]]]'
}

@test "a commit that undoes a broken one is not run again, whether or not that one is still being built" {
    project
    edit "break the build" '1i#error broken'
    edit "undo that" 1d
    for jobs in 1 2; do
        rm -rf profrun.out
        assert_equal "$(found "$STATUSES" -j $jobs v0..main)" "does not build, unchanged"
    done
    assert_equal "$(count run)" 2
}

# bats test_tags=long
@test "a build that asks git for the commit is made for each" {
    project
    # shellcheck disable=SC2016 # make expands it
    edit "count the commits" 's/gcc/gcc -DCOMMITS=$(shell git rev-list --count HEAD)/' Makefile
    edit "use that" 's/spin(100000)/spin(COMMITS * 1000)/'
    edit "edit the README" '1a More.' README
    assert_equal "$(found '.steps[] | "\(.subject): \(.new - .old)"' main~1..main)" "edit the README: 5000"
}

@test "a commit that fails or lacks a region is shown as that, and a step across it says so" {
    project
    edit "fail" 's/return 0/return puts("out") + fputs("no luck", stderr)/'
    grow
    edit "mend" 's/return puts.*/return 0;/'
    edit "stop rendering" '/^    render();/d'
    assert_equal "$(found "$STATUSES" v0..main)" "fails, fails, measured, lacks a region"
    assert_equal "$(found '[.commits[].regions | keys]' v0..main)" '[[],[],["load","parse","render"],["load","parse"]]'
    run profrun history -p p.yaml v0..main
    assert_success
    assert_line "  note: compared with $(git rev-parse --short=7 v0), so the cause may be in the 2 commits between them"
    assert_line "    no luck"
    assert_line "  it has no figures for 'render'"
}

@test "a fall names the line that went, or the edit that made others fall" {
    project
    grow
    edit "undo" '/spin(5000);/d'
    edit "take a shortcut" 's/^    spin(100000);/    if (sink == 1)\n&/'
    assert_equal "$(found '[.steps[] | [.percent > 0, .own_lines[0].text]]' v0..main)" '[[true,"spin(5000);"],[false,"spin(5000);"],[false,"if (sink == 1)"]]'
}

@test "a function is followed through renames, by its first name or its last, and a new callee is no rename" {
    project
    edit "rename" 's/\bparse(/scan(/'
    edit "rename again" 's/\bscan(/lex(/'
    grow
    edit "call another" 's/^    render();/    draw();/; s/^int main/KEEP void draw(void) { spin(7); }\n&/'
    for name in parse lex; do
        profile "regions: [$name, draw]" "command: [./app]" "build: make"
        assert_equal "$(found '[.base, .commits[] | .regions | keys | join("+")] | join(" ")' v0..main)" "$name $name $name $name draw+$name"
        assert_equal "$(found "$STEPS" v0..main)" "grow: $name 25001, spin(5000);"
    done
    assert_equal "$(found '.commits[0].regions | keys' v0)" '["lex"]'
}

@test "a region of each, or a test, is followed through a rename by its figures" {
    project
    profile "regions: {all: {each: 'par*'}}" "command: [./app]" "build: make"
    edit "rename" 's/\bparse(/parse_file(/'
    grow
    assert_equal "$(found '[.base.regions.parse_file.named, .renames[0].kind, .steps[].region]' v0..main)" '["parse","region","parse_file"]'
}

# bats test_tags=long
@test "a range of lines is followed through edits above it and a rename of its file" {
    project
    edit "move it down" '1i/* One line more. */'
    git mv app.c main.c && edit "rename the file" 's/app\.c/main.c/g' Makefile
    profile "regions: {second: {lines: 'main.c:12'}}" "command: [./app]" "build: make"
    assert_equal "$(found '[.base, .commits[] | .regions.second.totals.Ir / 50001 | round]' v0..main)" "[5,5,5]"
}

# bats test_tags=long
@test "a merge is one commit, and the first commit of all has no base" {
    project
    git checkout -qb side && grow && edit comment '1i/* c */' && git checkout -q main
    git merge -q --no-ff -m "merge side" side
    assert_equal "$(found '[.base, .commits[].subject, .steps[].subject]' main)" '[null,"first","merge side","merge side"]'
}

@test "it is stopped by a signal or a kill, keeps no commit that was cut short, and goes on" {
    project
    edit "wait" "s|^\tgcc|\twhile [ -e $BATS_TEST_TMPDIR/hold ]; do sleep 0.05; done\n&|" Makefile
    for signal in TERM KILL; do
        touch ../hold
        start history -p p.yaml v0..main
        has_begun() { [ "$(count build)" = "$1" ]; }
        eventually has_begun "$([ $signal = TERM ] && echo 2 || echo 3)"
        kill -$signal "$JOB"
        finish
        assert_equal "$(kill -l "$status")" $signal
        eventually is_clean
    done
    rm ../hold
    assert_equal "$(OLDPWD=/ SSH_TTY=other found "$STATUSES" v0..main) $(count build)" "unchanged 4"
    SETTING=other run profrun history -p p.yaml v0..main
    assert_says "the kept results are from another profile, command or environment"
    assert_equal "$(count build)" 6
}

# bats test_tags=long
@test "neither a time-out nor another engine's result is taken from what is kept" {
    project
    edit "wait" "s|^    parse();|    while (!access(\"$BATS_TEST_TMPDIR/hold/.\", F_OK)) sleep(1);\n&|; 1i#include <unistd.h>"
    mkdir ../hold
    assert_equal "$(found "$STATUSES" --timeout 5 v0..main)" fails
    rmdir ../hold
    assert_equal "$(found "$STATUSES" v0..main) $(count build)" "measured 3"
    edit "allocate" 's|^    /\* end of parse.*|    fopen("README", "r");|'
    assert_equal "$(found .event main~1..main) $(found .event --engine dhat main~1..main)" "Ir bytes"
}

@test "kept results make no step after the tools have changed" {
    project
    echo -O2 >../flags
    edit "take flags from outside" "s|-O2|\$(shell cat $BATS_TEST_TMPDIR/flags)|" Makefile
    edit "comment" '1i/* one */'
    found . main~1..main >/dev/null
    grow
    assert_equal "$(found '[.steps[].subject]' main~2..main) $(count build)" '["grow"] 4'
    echo -O0 >../flags
    edit "comment again" '1i/* two */'
    assert_equal "$(found '[.steps[].subject]' main~3..main) $(count build)" '["grow"] 8'
}

# bats test_tags=long
@test "a result is not kept once untracked data or a source outside the tree has changed" {
    project
    echo "#define TURNS 1000" >../turns.h && echo "static inline void outside(void) { spin(TURNS); }" >>../turns.h
    git rm -q --cached data.txt
    edit "take things from elsewhere" "s|^#include \"spin.h\"|&\n#include \"$BATS_TEST_TMPDIR/turns.h\"|; s/spin(100000)/outside()/"
    edit "comment" '1i/* one */'
    totals() { found '.commits[0].regions | [.parse, .load | .totals.Ir / 5000 | round]' main~1..main; }
    assert_equal "$(totals)" "[1,10]"
    echo "more data" >>data.txt
    assert_equal "$(totals)" "[1,20]"
    sed -i s/1000/2000/ ../turns.h
    assert_equal "$(totals)" "[2,20]"
}

# bats test_tags=long
@test "every commit reads all of standard input, also when several run at once" {
    project
    edit "read standard input" 's/fopen("data.txt", "r")/stdin/'
    edit "comment" '1i/* one */'
    edit "comment again" '1i/* two */'
    run profrun history -q -p p.yaml -j 3 --format json main~2..main <data.txt
    assert_equal "$(jq -c '[.base, .commits[] | .regions.load.totals.Ir / 5000 | floor]' <<<"$output")" "[10,10,10]"
    run -125 bash -c "{ echo data; touch ../written; sleep 1; } | { until [ -e ../written ]; do sleep 0.01; done; profrun history -p p.yaml main; }"
    assert_says "a pipe can be read only once"
}

# bats test_tags=long
@test "reading the work tree meanwhile fails no commit, but a build that takes its sources from there does" {
    project
    edit "read the user's file" "s|^\tgcc|\tcat $PWD/other.c >/dev/null\n&|; s/^all: app other/all: app/" Makefile
    edit "edit that" 's/0/1/' other.c
    assert_equal "$(found .base.status main~1..main)" measured
    for flags in -g ""; do
        edit "build the user's file" "s|gcc .*|gcc -O2 $flags $PWD/app.c -o app|" Makefile
        grow
        refused "from your work tree and not from its own" history -p p.yaml main~1..main
    done
}

# bats test_tags=long
@test "the heap has a history too" {
    project
    profile "regions: [parse]" "events: [heap]" "build: make"
    edit "allocate" 's|^    /\* end of parse.*|    sink += !!strdup("1234567");|; 1i#include <string.h>'
    edit "allocate more" 's/sink += !!strdup("1234567");/static char *volatile kept; kept = strdup("123456789012345");/'
    assert_equal "$(found '[.event, (.steps[-1] | .subject, .new)]' -e bytes v0..main -- ./app)" '["bytes","allocate more",16]'
}

# bats test_tags=long
@test "random histories have plain callgrind's figures at every commit" {
    run /usr/bin/python3 -B "$ROOT/tests/random/histories.py" 1 "${HISTORY_SEEDS:-1}"
    assert_success
    assert_output --regexp "agree, with [1-9]"
}

@test "what cannot be a history is refused, and nothing of it is kept" {
    project
    grow
    refused "no branch or commit named 'v9'" history -p p.yaml v9..main
    refused "the older end comes first" history -p p.yaml main..v0
    refused "write it with two dots" history -p p.yaml v0...main
    refused "there is no \`build\`" history -f parse v0..main -- ./app
    refused "no program to run" history -f parse --build make v0..main
    refused "no figures for 'prase'" history -f prase --build make v0..main -- ./app
    refused "so it has no history" history -p p.yaml --engine uftrace v0..main
    refused "no event" history -p p.yaml -e bytes v0..main
    echo 'exit 1' >../build
    refused "no commit could be measured" history -p p.yaml --build "sh $BATS_TEST_TMPDIR/build" v0..main
    echo make >../build
    assert_equal "$(found "$STATUSES" --build "sh $BATS_TEST_TMPDIR/build" v0..main)" measured
    git clone -q --depth 1 "file://$PWD" ../shallow && cp p.yaml ../shallow && cd ../shallow
    refused "this is a shallow clone" history -p p.yaml main
}
