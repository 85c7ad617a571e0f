#!/usr/bin/env bats
# The HTML page. What it shows in a browser is checked in page/, against the command line's figures.
load ../helpers
load ../history

setup_file() {
    cd "$BIN" || return
    mkdir src
    cp "$PROGRAMS/spin.h" .
    cp "$PROGRAMS"/reviewed/*.c src
    local keys=("stacks: 16" "events: [cache]" "reproducible: yes" "limits: {Ir: +1%}")
    gcc -O2 -g src/*.c -o app
    printf '%s\n' "regions: {job: job, steady: steady, dropped: left}" "${keys[@]}" >p.yaml
    profrun -q -p p.yaml -o old --save-baseline old.json ./app
    sed -i '2i /* Three lines\n * that move\n * the others. */' src/reviewed.c
    gcc -O2 -g -DAFTER src/*.c -o app
    printf '%s\n' "regions: {job: job, steady: steady, added: right}" "${keys[@]}" >p.yaml
    profrun -q -p p.yaml -o new ./app 2>/dev/null
    printf '%s\n' "regions: [job]" "events: [cache]" >flat.yaml
    profrun -q -p flat.yaml -o inferred ./app

    {
        for i in $(seq 200); do echo "KEEP void bench_$i(void) { spin(${i}0); sink++; }"; done
        echo "int main(void) { $(printf 'bench_%s(); ' $(seq 200)) }"
    } | with_spin suite.c
    gcc -O1 -g suite.c -o suite
    echo "regions: {all: {each: 'bench_*'}}" >suite.yaml
    profrun -q -p suite.yaml -o many ./suite
    g++ -O2 -g -pthread "$PROGRAMS/heap.cpp" -o allocating
    profrun -q -p heap -f main -o heap ./allocating >/dev/null
    /usr/bin/python3 -B "$ROOT/tests/page/samples.py"

    with_spin sized.c <<'END'
#include <stdlib.h>
void *volatile kept;
KEEP void job(long n)
{
    kept = malloc(n);
    spin(100 * n);
    for (long i = 0; i < n * n / 10; i++) sink++;
}
int main(int c, char **v) { job(atol(v[1])); return 0; }
END
    gcc -O2 -g sized.c -o sizes
    echo "{regions: [job], events: [heap], sizes: [100, 200, 400, 800]}" >sized.yaml
    profrun -q -p sized.yaml -o sized ./sizes "{size}"

    mkdir repository && cd repository && history_project /dev/null
    edit '<img src=x onerror="document.title=1"></script>' '/end of parse/i\    spin(5000);'
    edit "break it" '1i#error secret'
    edit "mend it" '1d; /end of render/i\    spin(700);'
    edit "add more" '/end of render/i\    spin(701);'
}

in_browser() {
    command -v "$2" >/dev/null || skip "there is no $2"
    cd "$BIN" || return
    # A browser's sockets need a short path.
    BROWSER=$1 TMPDIR=/tmp /usr/bin/python3 -B -m unittest discover -s "$ROOT/tests/page"
}

@test "the page works in Chromium" {
    in_browser chromium chromedriver
}

# bats test_tags=long
@test "the page works in Firefox" {
    in_browser firefox geckodriver
}

# color_under PARENT: the color of work's frame under that caller, which is the next after the caller's.
color_under() { grep -A1 "<title>$1 " diff.svg | sed -n 's/.*<title>work .*fill="rgb(\([0-9,]*\))".*/\1/p'; }

@test "the differential svg colors each path by its own change" {
    profrun diff -r job --format svg -o diff.svg "$BIN/old" "$BIN/new"
    assert_regex "$(color_under left)" ',245$'
    assert_regex "$(color_under right)" '^245,'
    grep -q '<title>work .*this path .*, -50\.00%' diff.svg
}

@test "against a baseline, a function with two frames has no color, and the svg says why" {
    profrun diff -r job --format svg -o diff.svg "$BIN/old.json" "$BIN/new"
    assert_equal "$(color_under left) $(color_under right)" "228,228,228 228,228,228"
    grep -q "a baseline has no stacks" diff.svg
}

@test "a call tree keeps apart the namesakes that one function calls" {
    printf 'events: Ir\nfn=top\n1 1\ncfi=a.c\ncfn=f\ncalls=1 1\n1 10\ncfi=b.c\ncfn=f\ncalls=1 1\n1 20\nfl=a.c\nfn=f\n1 10\nfl=b.c\nfn=f\n1 20\n' >twins.out
    assert_equal "$(profrun export --format folded twins.out 2>/dev/null | xargs)" "top 1 top;f 20 top;f 10"
}
