#!/usr/bin/env bats
# Profiles: as people save them, and what is wrong with them.
load ../helpers

setup_file() { build nested nested.c; }

plan() { profrun -q -n -p "$1" "$BIN/nested"; }

# rejects MESSAGE LINE...
rejects() {
    profile "${@:2}"
    refused "$1" -p p.yaml "$BIN/nested"
}

# same_as_clean COMMAND: the profile that the command prints, from the clean one, means the same as that.
same_as_clean() {
    profile "regions:" "  r:" "    functions: [outer, inner]" "instr-atstart: no" "entry-depth: 1000" "events: [cache]"
    expected=$(plan p.yaml)
    [[ $expected == *--instr-atstart=no*--cache-sim=yes*--separate-callers1000=inner* ]]
    "$@" <p.yaml >variant.yaml
    assert_equal "$(plan variant.yaml)" "$expected"
}

@test "a byte-order mark and any kind of line end are harmless" {
    same_as_clean sed '1s/^/\xef\xbb\xbf/; s/$/\r/'
    same_as_clean tr '\n' '\r'
}

@test "UTF-16 with a byte-order mark is read, in either byte order" {
    same_as_clean iconv -t UTF-16
    same_as_clean bash -c "printf '\xfe\xff' && iconv -t UTF-16BE"
}

@test "blanks at the ends of lines, empty documents and DOS's end mark are harmless" {
    same_as_clean bash -c "printf '# café\n---\n\t\n' && sed 's/$/ \t/' && printf -- '---\n\x1a'"
}

@test "no-break spaces that stand for plain ones are harmless" {
    same_as_clean sed 's/^  /\xc2\xa0\xc2\xa0/'
    same_as_clean sed 's/ /\xc2\xa0/g; s/\[/&\xc2\xa0/; s/$/\xc2\xa0\r/'
}

@test "keys and values may have any letter case and spelling" {
    same_as_clean printf '%s\n' "REGIONS: {r: {Functions: [outer, inner]}}" "Instr_AtStart: Off" "entry_depth: 1_000" "events: CACHE"
}

@test "anchors and merge keys work" {
    same_as_clean printf '%s\n' "x-both: &both {functions: [outer, inner]}" "regions: {r: {<<: *both}}" "<<: {instr-atstart: false, entry-depth: 5}" \
        "entry-depth: 1k" "events: cache"
}

@test "JSON is a profile too" {
    same_as_clean printf '{\n\t"regions": {"r": ["outer", "inner"]},\n\t"instr-atstart": false, "entry-depth": 1000.0, "events": ["cache"]\n}'
}

@test "tidying changes no value, quoted, plain or in a block" {
    # Each ~ is a no-break space. The first line has wide characters, which must not shift what follows.
    printf '%s\r\n' "description:~世界 é" "command:" "~~-~printf" '~~- "[%s]"' '~~- "a,~b:~c ~d-~e~"' "~~- '~f'" "~~- g,~h" \
        "~~- |~" "    ~i  " $'    j\t' "    k~" | sed 's/~/\xc2\xa0/g' >p.yaml
    run --separate-stderr profrun -q -p p.yaml
    assert_equal "${output//$'\xc2\xa0'/\~}" $'[a,~b:~c ~d-~e~][~f][g,~h][~i  \nj\t\nk~\n]'
}

@test "a no-break space beside a value is refused in UTF-16, which is not tidied" {
    printf 'command: [echo,\xc2\xa0a]\n' | iconv -f UTF-8 -t UTF-16 >p.yaml
    refused "p.yaml:1:16: this has a no-break space" -p p.yaml
}

@test "a control character is refused, with its place" {
    printf 'stacks: 1\r\nevents: \x1b\r\n' >p.yaml
    refused "p.yaml:2:9: not valid YAML: control characters" -p p.yaml true
}

@test "an error gives file, line, column and the nearest spelling" {
    rejects "p.yaml:2:1: unknown key 'collect-at-start'" "stacks: 3" "collect-at-start: no"
    assert_says "did you mean 'collect-atstart'?"
    rejects "did you mean 'branches'?" "events: [branchs]"
    rejects "did you mean 'functions'?" "regions: {r: {function: outer}}"
}

@test "a value of the wrong kind is refused" {
    rejects "must be a whole number" "stacks: 1,5"
    rejects "must be yes or no" "children: maybe"
    rejects "not a length of time" "timeout: soon"
}

@test "a region that is incomplete is refused" {
    rejects "names no function" "regions: {r: {functions: []}}"
    rejects "needs both 'from' and 'to'" "regions: {r: {from: outer}}"
}

@test "a limit that is ambiguous, or on no measured event, is refused" {
    rejects "is ambiguous" "limits: {Ir: +5}"
    rejects "no event 'D1mr' is measured" "limits: {D1mr: 5}"
}

@test "an option of valgrind's that would undo profrun's own is refused" {
    rejects "use the key regions" "valgrind: {args: [--toggle-collect=x]}"
}

@test "a cwd or a stdin that does not exist is refused" {
    rejects "not a folder" "cwd: nowhere"
    rejects "cannot be read" "stdin: nothing"
}

@test "a newer format is refused before its keys are read" {
    rejects "newer than this profrun reads" "format: 2" "future-key: 1"
}

@test "a duplicate key is refused, in any spelling" {
    rejects "p.yaml:2:1: duplicate key 'stacks'" "stacks: 1" "stacks: 2"
    rejects "duplicate key 'entry-depth'" "entry-depth: 1" "Entry_Depth: 2"
    rejects "duplicate key 'r'" "regions: {r: outer, r: inner}"
}

@test "common slips in YAML get their cause named" {
    rejects "a tab is used for indentation" "regions:" $'\tr: outer'
    rejects "unquoted '*'" "regions: {r: *uter}"
    rejects "unquoted '*'" "regions:" "  r: *::grow"
    rejects "indent it below 'r'" "regions:" "  r:" "  functions: outer"
    rejects "a space must follow each colon" "stacks:3"
    rejects "typographic quotes" 'regions: {r: “outer”}'
    rejects "Markdown fence" '```yaml' "stacks: 1" '```'
    rejects "a second YAML document" "stacks: 1" "---" "stacks: 2"
}

# bats test_tags=callgrind
@test "combinations that cannot be exact are refused" {
    rejects "marker regions cannot be measured in one run with other kinds" "regions: {a: outer, b: {marker: m}}"
    rejects "cannot be exact with \`separate: [threads]\`" "regions: {a: {functions: outer, threads: all}}" "separate: threads"
    rejects "past \`max-dumps\`" "regions: {a: {functions: outer, skip: 1M}}"
}

@test "input past a limit is refused quickly, in little memory" {
    is_sanitized || ulimit -v 200000
    {
        echo "x-0: &a0 [x, x, x, x, x, x, x, x, x, x]"
        for i in $(seq 12); do echo "x-$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..10})]"; done
    } >p.yaml
    refused "aliases expanded" -p p.yaml true
    printf 'regions: %s\n' "$(printf '[%.0s' {1..50000})" >p.yaml
    refused "nested deeper" -p p.yaml true
    yes '# comment' | head -c 3000000 >p.yaml
    refused "too large" -p p.yaml true
    refused "1:1: the byte 0x00" -p /dev/zero true
}

@test "profiles that extend one another are refused" {
    echo "extends: b.yaml" >a.yaml
    echo "extends: a.yaml" >b.yaml
    refused "goes round in a cycle" -p a.yaml true
}

@test "extends is relative to its file, overrides keys, and adds regions" {
    mkdir -p deep/er
    printf '%s\n' "regions: {a: outer, b: shared}" "stacks: 3" "events: cache" >deep/base.yaml
    printf '%s\n' "extends: ../base.yaml" "regions: {b: inner}" "stacks: 5" >deep/er/child.yaml
    [[ $(plan deep/er/child.yaml) == *--separate-callers=5*--cache-sim=yes* ]]
    assert_equal "$(profrun check -p deep/er/child.yaml --format json "$BIN/nested" | jq -r 'map(.region + "=" + .name) | join(" ")')" "a=outer b=inner"
}

@test "a name is looked up to the repository's root, then in XDG's folder, then among the ready ones" {
    mkdir -p .git profiles a/b "$XDG_CONFIG_HOME/profrun"
    printf '%s\n' "extends: cache" "stacks: 7" >profiles/cache.yaml
    echo "stacks: 8" | tee "$XDG_CONFIG_HOME/profrun/mine.yaml" >"$XDG_CONFIG_HOME/profrun/branches.yaml"
    cd a/b
    [[ $(plan cache) == *--separate-callers=7*--cache-sim=yes* ]]
    [[ $(plan mine) == *--separate-callers=8* && $(plan branches) != *--branch-sim* ]]
    refused "did you mean 'cache'?" -p cahce true
}

@test "the ready profiles run" {
    for name in whole cache branches allocator heap; do
        run profrun -p $name -o $name sort "$ROOT/Makefile"
        assert_success
    done
    assert_equal "$(record '.regions[].totals | has("D1mr")' cache) $(record '.regions[].totals | has("Bcm")' branches)" "true true"
    (($(calls allocate allocator) > 0))
}

@test "command, env, stdin and cwd, with paths relative to where profrun starts" {
    mkdir inside
    cp "$(command -v bash)" shell
    echo "from the file" >input
    profile "command: [./shell, -c, 'cat; echo \$A \${HOME-unset} \${PWD##*/}']" "env: {A: 'x  y', HOME: ~}" "stdin: input" "cwd: inside" "output: {dir: runs}"
    run --separate-stderr profrun -p p.yaml
    assert_output $'from the file\nx y unset inside'
    [ -f runs/p/latest/run.json ]
}

@test "the parser, the schema and the manual have the same keys" {
    parser=$("$PROFRUN_BUILD/unit/list_keys" | sort)
    schema=$(jq -r '(.properties | keys[] | select(. != "$schema")), (."$defs" | to_entries[] | select(.value.title) | .value.title + "." + (.value.properties | keys[]))' \
        "$ROOT/share/schema/profile.schema.json" | sort)
    assert_equal "$schema" "$parser"
    manual=$(awk '/^# / { prefix = $0 == "# KEYS" ? "" : $0 == "# KEYS OF A REGION" ? "regions." : "none" }
        prefix != "none" && /^\*[a-z.-]+\*:/ { split($0, part, "*"); print prefix part[2] }' "$ROOT/man/profrun-profile.5.scd" | sort)
    assert_equal "$manual" "$parser"
}

@test "the schema takes the ready profiles, and refuses a misspelt key" {
    echo "stack: 3" >wrong.yaml
    check() {
        /usr/bin/python3 -c 'import json, sys, jsonschema, yaml
for path in sys.argv[2:]: jsonschema.validate(yaml.safe_load(open(path)), json.load(open(sys.argv[1])))' "$ROOT/share/schema/profile.schema.json" "$@"
    }
    check "$ROOT"/profiles/*.yaml "$ROOT/tests/bench/reader.yaml"
    run ! check wrong.yaml
}
