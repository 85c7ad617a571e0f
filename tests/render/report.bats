#!/usr/bin/env bats
# Reading results: report, annotate, export and init.
load ../helpers

setup_file() {
    build nested nested.c
    build shapes shapes.c "$PROGRAMS/twin.c"
    build words words.c
    cd "$BIN" || return
    printf '%s\n' "regions: [outer, main]" "stacks: 16" "events: [cache, branches]" "detail: instructions" >p.yaml
    profrun -q -p p.yaml -o stacks ./nested
    profrun -q -f outer -o flat ./nested
}

field() { profrun report --format json "${@:2}" | jq -r "$1"; }

hostile_file() {
    printf 'events: Ir\nfl=<i>.c\nfn=%s\n1 50\nfn==cmd|"x",*y*;\\\n1 7\nfn=bad\xff\x1b[31m\n1 3\n' '</script><img src=x onerror="document.title=1">' >hostile.out
}

@test "every file of the corpus gives its expected sums and top function" {
    corpus=$ROOT/../shared/corpus
    [ -d "$corpus" ] || skip "there is no corpus"
    while IFS='|' read -r file events sums top self; do
        assert_equal "$(field '.regions[] | [(.totals | keys_unsorted | join(" ")), ([.totals[]] | join(" ")), .functions[0].name // "",
            ([.functions[0].self[]?][0] // 0)] | join("|")' "$corpus/$file")" "$events|$sums|$top|$self"
    done < <(tail -n +2 "$corpus/EXPECTED.tsv" | tr '\t' '|')
}

@test "multi-part, per-thread, jump and context files agree with a plain one" {
    plain_callgrind "$BIN/shapes"
    table='[.regions[].functions[] | select(.object | test("shapes")) | [.name, .file, .calls, .self.Ir, .inclusive.Ir]] | sort | tojson'
    expected=$(field "$table" raw.out)
    [[ $expected == *deep_region* ]]
    for options in "--combine-dumps=yes --dump-before=begin" "--collect-jumps=yes --dump-instr=yes" --separate-callers=5 "--compress-strings=no --compress-pos=no"; do
        # shellcheck disable=SC2086 # one word for each option
        plain_callgrind $options "$BIN/shapes"
        assert_equal "$(field "$table" raw.out)" "$expected"
    done
    plain_callgrind --separate-threads=yes "$BIN/shapes"
    assert_equal "$(field "$table" raw.out-01)" "$expected"
}

@test "inclusive cost under recursion equals a toggle on each function" {
    plain_callgrind "$BIN/shapes"
    mv raw.out whole.out
    for name in even odd ping pong leaf; do
        assert_equal "$(field ".regions[].functions[] | select(.name == \"$name\").inclusive.Ir" whole.out)" "$(raw_total $name "$BIN/shapes")"
    done
}

@test "inclusive cost in an unmarked cycle stays within the total" {
    printf 'events: T\nfn=main\ncfn=a\ncalls=1 0\n1 30\nfn=a\n1 20\ncfn=b\ncalls=2 0\n1 40\nfn=b\n1 10\ncfn=a\ncalls=1 0\n1 25\n' >cycle.out
    assert_equal "$(field '[.regions[].functions[].inclusive.T] | max' cycle.out)" 30
}

@test "gzip, CRLF, a BOM and stray blanks read the same" {
    file=$BIN/flat/callgrind.out.outer
    gzip -c "$file" >a.gz
    tr '\n' '\r' <"$file" >b
    { printf '\xef\xbb\xbf' && sed 's/$/ \r/' "$file"; } >c
    sed 's/^/ /; G' "$file" >d
    refused "LF or CRLF line ends" report b
    for variant in a.gz c d; do assert_equal "$(profrun report --format csv $variant)" "$(profrun report --format csv "$file")"; done
}

@test "a callgrind file may come through a pipe" {
    file=$BIN/flat/callgrind.out.outer
    assert_equal "$(profrun report --format csv <(cat "$file") | cut -d, -f2-)" "$(profrun report --format csv "$file" | cut -d, -f2-)"
}

@test "a file that is cut at any line gets an error with its line, never a total" {
    file=$BIN/flat/callgrind.out.outer
    for lines in $(seq 0 $(($(wc -l <"$file") - 1))); do
        head -n "$lines" "$file" >cut.out
        run profrun report cut.out
        assert_failure 125
        assert_output --regexp '^profrun: cut.out:[0-9]+: '
    done
}

@test "a cut gzip file is an error" {
    file=$BIN/flat/callgrind.out.outer
    gzip -c "$file" | head -c 150 >cut.gz
    refused "gzip data is damaged" report cut.gz
}

@test "totals that do not add up are an error, with their line" {
    file=$BIN/flat/callgrind.out.outer
    sed 's/^totals: .*/totals: 5/' "$file" >wrong.out
    refused "wrong.out:$(wc -l <"$file"): the Ir costs add up to" report wrong.out
}

@test "a count that overflows, or is no whole number, is an error with its line" {
    printf 'events: A\nfn=f\n1 9223372036854775807\n2 1\n' >over.out
    refused "over.out:4: a count overflows 64 bits" report over.out
    printf 'events: A\nfn=f\n1 1,000\n' >comma.out
    refused "comma.out:3: a cost is not a whole number" report comma.out
}

@test "a file of another kind is an error" {
    refused "not in callgrind format" report "$ROOT/Makefile"
}

@test "a line past the limit is refused" {
    head -c 20000000 /dev/zero | tr '\0' x >long.out
    refused "longer than the limit" report long.out
}

@test "a run of a newer format is refused" {
    cp -r "$BIN/flat" newer
    jq '.format += 1' "$BIN/flat/run.json" >newer/run.json
    refused "newer than this profrun reads" report newer
}

@test "--sort orders the functions" {
    run=$BIN/stacks
    assert_equal "$(field '[.regions.outer.functions[].name] | join(" ")' --sort inclusive "$run")" "outer shared inner"
}

@test "--threshold leaves out what is cheap" {
    run=$BIN/stacks
    assert_equal "$(field '[.regions.outer.functions[].name] | join(" ")' --threshold 1 "$run")" shared
}

@test "--by object sums up to the total" {
    run=$BIN/stacks
    assert_equal "$(field '.regions.outer.objects[0].self.Ir' --by object "$run")" "$(total outer "$run")"
}

@test "cycles are derived by the stated weights" {
    run=$BIN/stacks
    assert_equal "$(field '.regions.outer | .derived.cycles == (.totals | (.I1mr + .D1mr + .D1mw) as $l1 | (.ILmr + .DLmr + .DLmw) as $ll |
        (.Ir + .Dr + .Dw - $l1) + 5 * ($l1 - $ll) + 35 * $ll)' "$run")" true
}

@test "--callers lists them by cost" {
    run=$BIN/stacks
    assert_equal "$(field '[.regions.outer.callers[] | "\(.caller) \(.calls)"] | join(", ")' --callers shared "$run")" "outer 1, inner 2"
}

@test "--tree indents by depth" {
    run=$BIN/stacks
    run profrun report --tree --threshold 0 -r outer "$run"
    assert_line --regexp '[0-9]    shared$'
}

@test "--sort takes a derived event, and corrects a misspelt one" {
    run=$BIN/stacks
    profrun report --sort D1-miss --format markdown "$run" | grep -q '^| self Ir'
    refused "did you mean 'D1mr'?" report --sort D1rm "$run"
}

@test "--hide folds a function into its callers" {
    self() { field ".regions.main.functions[] | select(.name == \"$1\").$2.Ir" "${@:3}" "$BIN/stacks"; }
    assert_equal "$(self inner self --hide shared)" "$(self inner inclusive)"
    assert_equal "$(field '[.regions.main.functions[].self.Ir] | add' --hide 'sh*' --hide inner "$BIN/stacks")" "$(total main "$BIN/stacks")"
    assert_equal "$(self outer self --hide 'sh*' --hide inner)" "$(self outer inclusive)"
}

@test "a report fits the terminal, and keeps what names a function" {
    printf 'events: Ir\nfn=%s\n1 5\n' 'std::vector<int> ns::Table<std::map<std::string, std::vector<long>>>::lookup<char>(std::string const&, unsigned long) const' >long.out
    COLUMNS=80 run profrun report long.out
    assert_says "::lookup<"
    (($(LC_ALL=C.UTF-8 wc -L <<<"$output") <= 80))
}

@test "wide characters keep a table's columns in line" {
    printf 'events: Ir\nfl=a.c\nfn=世界\n1 5\nfn=e\xcc\x81abc\n1 4\n' >wide.out
    assert_equal "$(profrun report wide.out | grep 'a\.c$' | while read -r line; do LC_ALL=C.UTF-8 wc -L <<<"$line"; done | uniq | wc -l)" 1
}

@test "annotate shows a function's instructions" {
    run profrun annotate -r outer "$BIN/stacks" shared
    assert_line --regexp "$(of_function outer shared self.Ir "$BIN/stacks" | sed 's/...$/,&/') Ir$"
    assert_line --regexp '0x[0-9a-f]+  +ret'
}

@test "annotate shows each line's cost and calls" {
    run profrun annotate "$BIN/flat"
    assert_says "→ inner (1 call)"
    assert_equal "$(profrun annotate --format json "$BIN/flat" | jq '[.[] | select(.callee == "").cost] | add')" "$(total outer "$BIN/flat")"
}

@test "annotate shows inlined code under its own file" {
    profrun -q -f leaf -o out "$BIN/shapes"
    run profrun annotate out leaf
    assert_line --regexp '/spin.h: [0-9,]+ Ir'
}

@test "annotate finds moved source, and warns when it is newer than the run" {
    mkdir moved
    cp "$PROGRAMS/nested.c" moved
    run profrun annotate --source-map "$PROGRAMS=moved" "$BIN/flat"
    assert_says "moved/nested.c is newer than the run"
}

@test "true stacks add up exactly" {
    run --separate-stderr profrun export --format folded -r outer "$BIN/stacks"
    assert_equal "$stderr" ""
    assert_equal "$(awk '{ sum += $NF } END { print sum }' <<<"$output")" "$(total outer "$BIN/stacks")"
    assert_line "outer;inner;shared $((2 * ($(raw_total inner "$BIN/nested") / 3 - $(of_function main inner self.Ir "$BIN/stacks") / 3)))"
}

@test "inferred stacks add up too, and say that they are inferred" {
    run --separate-stderr profrun export --format folded "$BIN/flat"
    [[ $stderr == *inferred* ]]
    assert_equal "$(awk '{ sum += $NF } END { print sum }' <<<"$output")" "$(total outer "$BIN/flat")"
    profrun export --format svg "$BIN/flat" | grep -q inferred
}

@test "speedscope's weights add up to the total" {
    assert_equal "$(profrun export --format speedscope "$BIN/stacks" | jq '.profiles[0].weights | add')" "$(total outer "$BIN/stacks")"
}

@test "names stay text in every format" {
    hostile_file
    profrun export --format svg hostile.out | /usr/bin/python3 -c 'import sys, xml.dom.minidom as x; assert not x.parse(sys.stdin).getElementsByTagName("img")'
    profrun export --format dot hostile.out | dot -Tsvg | grep -qF '=cmd|&quot;x&quot;'
    profrun export --format speedscope hostile.out | jq -e '.shared.frames | length == 3'
    profrun report --format csv hostile.out | grep -qF "\"'=cmd|\"\"x\"\""
    run profrun report --format markdown hostile.out
    assert_says '=cmd\|"x",\*y\*'
    refute_output --partial '<img'
    run profrun report hostile.out
    assert_says 'bad\xff\x1b[31m'
    assert_equal "$(profrun export --format folded hostile.out 2>/dev/null | grep -c ';')" 0
}

@test "init prints a profile of the main phases, which runs" {
    profrun init "$BIN/words" "$ROOT/README.md" >p.yaml 2>/dev/null
    measure
    assert_success
    assert_equal "$(record '.regions | keys | join(" ")')" "print_commonest read_words sort_words"
    assert_equal "$(profrun report --format json out | jq -r '.regions.sort_words.calls')" 1
}

@test "init names a destructor, an operator and a second function of one name with their class" {
    with_spin app.cpp <<<'struct Box {
            __attribute__((noipa)) ~Box() { spin(9000); spin(1); }
            __attribute__((noipa)) void operator()() { spin(8000); spin(1); }
            __attribute__((noipa)) void fill() { spin(7000); spin(1); }
        };
        struct Bag { __attribute__((noipa)) void fill() { spin(6000); spin(1); } };
        int main() { Box box; box.fill(); box(); Bag().fill(); }'
    g++ -O2 -gdwarf-4 app.cpp -o app
    profrun init ./app >p.yaml
    measure
    assert_success
    assert_equal "$(record '.regions | keys | join(" ")')" "Bag::fill Box::operator() Box::~Box fill"
}

@test "names may have any numbers, near or far apart" {
    {
        echo "events: Ir"
        for id in 0 1048575 1048576 4000000000000; do printf 'fn=(%s) f%s\n1 1\n' $id $id; done
        for id in 1048575 1048576 1048576 4000000000000; do printf 'fn=(%s)\n1 10\n' $id; done
    } >far.out
    assert_equal "$(profrun export --format folded far.out 2>/dev/null | LC_ALL=C sort | xargs)" "f0 1 f1048575 11 f1048576 21 f4000000000000 11"
}

@test "a name's number that was never defined is an error in a file from today's callgrind" {
    printf 'creator: callgrind-3.19.0\nevents: Ir\nfn=(1048576) f\n1 1\nfn=(1048577)\n1 1\ntotals: 2\n' >far.out
    refused "never defined" report far.out
}

@test "the quick way through plain lines reads what the slow way does, which CRLF forces" {
    plain_callgrind --separate-callers=3 sqlite3 :memory: "select 1"
    mkdir slow
    sed 's/$/\r/' raw.out >slow/raw.out
    profrun merge -q -o by-quick raw.out
    (cd slow && profrun merge -q -o ../by-slow raw.out)
    cmp by-{quick,slow}/callgrind.out.raw.out
    assert_equal "$(profrun report --format csv raw.out)" "$(profrun report --format csv slow/raw.out)"
    line=$(($(grep -n '^calls=' raw.out | tail -1 | cut -d: -f1) + 1))
    sed -i "${line}s/\$/x/" raw.out
    refused "raw.out:$line: a cost is not a whole number" report raw.out
}

@test "a carriage return among a line's last blanks is no part of a name" {
    assert_equal "$(profrun report --format json "$ROOT/tests/fuzz/cases/callgrind/stray-return" | jq -c '.regions[].functions[] | [.name, .self]')" '["f",{"Ir":16}]'
}
