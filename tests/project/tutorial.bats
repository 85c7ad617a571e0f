#!/usr/bin/env bats
# profrun-tutorial(7), followed as a reader would.
load ../helpers

PAGE=$ROOT/man/profrun-tutorial.7.scd

# Writes each file that the page says to save; and for each command N, ../N.command and its output on the page, ../N.shown.
unpack_page() {
    sed 's/\\\\/\\/g' "$PAGE" | awk '
        /^```/ { inside = !inside; if (!inside) file = ""; next }
        !inside && match($0, /Save this as _[^_]+_/) { file = substr($0, RSTART + 14, RLENGTH - 15) }
        !inside { next }
        file { print >file; next }
        /^\$ / { step = sprintf("../%02d", ++steps); print substr($0, 3) >(step ".command"); printf "" >(step ".shown"); next }
        { print >(step ".shown") }'
}

# Figures depend on the compiler, and the trend and the widths of columns on the figures. Commits' hashes depend on the time.
without_figures() {
    sed -E 's/^step: [0-9a-f]+/step:/; s/(▁|▂|▃|▄|▅|▆|▇|█)+/TREND/; s/[0-9][0-9,.]*/N/g; s/ +/ /g; s/^ //' "$1"
}

@test "every command works, and prints what the page shows" {
    export GIT_{AUTHOR,COMMITTER}_NAME=tests GIT_{AUTHOR,COMMITTER}_EMAIL=tests@example.invalid
    unpack_page
    steps=(../*.command)
    ((${#steps[@]} >= 18))
    for step in "${steps[@]%.command}"; do
        bash -e -c "$(sed 's/; echo/ || echo/' "$step.command")" >"$step.printed" 2>&1 || fail "$(cat "$step.command" "$step.printed")"
        assert_equal "$(<"$step.command"): $(grep -vxFf <(without_figures "$step.printed") <(without_figures "$step.shown"))" "$(<"$step.command"): "
    done
    grep -qx "status 122" ../*.printed
    assert_equal "$(sed -n 's/^step: [0-9a-f]* //p' "${steps[-1]%.command}.printed")" "$(git log --reverse --format=%s v1..)"
}

@test "the output in the README is the tutorial's" {
    awk '/^```/ { inside = $0 == "```console"; next } inside && !/^\$ /' "$ROOT/README.md" >shown
    (($(wc -l <shown) >= 8))
    assert_equal "$(grep -vxFf "$PAGE" shown)" ""
}

@test "the README lists every page, and the manual refers to no page that is missing" {
    cd "$ROOT"
    assert_equal "$(sed -n 's/^| \[.*\](\(man\/[^)]*\)).*/\1/p' README.md | sort)" "$(printf '%s\n' man/*.scd | sort)"
    while read -r page; do
        [ -f "man/$page.scd" ] || fail "there is no $page"
    done < <(grep -ohE 'profrun[-a-z]*\*?\([1-7]\)' README.md share/CHANGELOG.md man/*.scd | tr -d '*)' | tr '(' . | sort -u)
}
