#!/usr/bin/env bats
# Other tools read profrun's files rightly, and profrun reads theirs.
load ../helpers

setup_file() {
    build gate gate.c
}

# What KCachegrind loads when it is given this file.
opened_with() { echo "$1"*; }

@test "every file has a name that KCachegrind opens alone, and the summary gives it" {
    profile "regions: {job: job, job_first: first, second: second}" "separate: [calls]"
    measure "$BIN/gate" 11
    assert_says "in KCachegrind, open out/view.callgrind.out.job,alone"
    for file in $(record '.regions[].files[]'); do
        name=out/view.$file,alone
        [ -e "$name" ] || name=out/$file
        assert_equal "$(opened_with "$name")" "$name"
        cmp "$name" "out/$file"
    done
}

@test "a file that opens alone gets no link, and an earlier run's links go with it" {
    profile "regions: {job: job, job_first: first}"
    measure "$BIN/gate"
    run profrun -f job -o out "$BIN/gate"
    refute_output --partial KCachegrind
    assert_equal "$(cd out && echo *)" "callgrind.out.job run.json valgrind.log"
}

@test "callgrind_annotate does not take a call that was already open for its caller's own cost" {
    with_spin app.c <<'END'
KEEP void opens(void) { sink++; }
KEEP void closes(void) { sink--; }
KEEP void inner(void) { opens(); spin(10000); }
KEEP void outer(void) { inner(); spin(100); closes(); sink++; }
int main(void) { outer(); }
END
    gcc -O1 -g app.c -o app
    profile "regions: {window: {from: opens, to: closes}}"
    measure ./app
    for function in inner outer; do
        theirs=$(callgrind_annotate --auto=no --threshold=100 out/callgrind.out.window | awk -v f=":$function" 'index($0, f) { gsub(",", "", $1); sum += $1 } END { print sum }')
        assert_equal "$theirs" "$(of_function window $function self.Ir)"
    done
    assert_equal "$(of_function window inner calls)" 0
}

@test "a recursive call is marked, and its cost is not counted again" {
    with_spin app.c <<'END'
long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
void work(void) { sink = fib(15); spin(300000); }
int main(void) { work(); }
END
    gcc -g app.c -o app
    profrun -q -f work -o out ./app
    assert_equal "$(profrun annotate --format csv out fib | awk -F, '$(NF - 1) == "fib" { print $3 }')" 0
    run profrun annotate out fib
    assert_line --regexp '^ +→ fib \([0-9,]+ calls, recursive\)$'
}

@test "numbers without names, as old callgrind and yappi write them, are read with a warning" {
    printf 'creator: callgrind-0.10.1\nevents: Ir\nfn=(1) f\n1 5\ncob=(2)\ncfn=(2) g\ncalls=1 2\n1 10\nob=(2)\nfn=(2)\n2 10\ntotals: 15\n' >old.out
    printf 'events: Ticks\nfl=(1) a.py\nfn=(1) f\n1 5\ncfl=(2)\ncfn=(2)\ncalls=1 0\n1 9\n' >yappi.out
    assert_equal "$(profrun report --format json old.out yappi.out | jq -c '[.regions[].totals[], (.warnings | length)]')" "[15,5,2]"
    for verb in report annotate "export --format folded" "diff old.out" "merge -o merged"; do
        # shellcheck disable=SC2086 # a verb and its options
        run profrun $verb old.out
        assert_success
        assert_says "old.out uses numbers for names that it never defines"
    done
}

@test "a uftrace of 0.14 or later is told to begin off in the way that prints nothing" {
    build uftrace marked.c -finstrument-functions "${MARKERS[@]}"
    mkdir bin
    for pair in 0.13:--disable 0.14:--trace=off 1.0:--trace=off; do
        printf '#!/bin/sh\necho "uftrace v%s ( x86_64 )"\n' "${pair%:*}" >bin/uftrace
        chmod +x bin/uftrace
        PATH=$PWD/bin:$PATH run profrun -qn --engine uftrace "$BIN/uftrace"
        assert_says " ${pair#*:} "
    done
}

@test "a caller's lines are right where callgrind wrote none of its own cost" {
    with_spin app.c <<'END'
void work(void) { sink++; }
void deep(int n)
{
    if (n)
        deep(n - 1);
    work();
    sink++;
    work();
}
int main(void) { deep(2); }
END
    gcc -g app.c -o app
    profrun -q -f work -o out ./app
    assert_equal "$(awk '/^calls=/ { target = $2; getline; print target, $1 }' out/callgrind.out.work | sort -u | xargs)" "2 7 2 9"
}

@test "the calls that cachegrind does not record are unknown, and pass no limit" {
    printf 'desc: none\ncmd: ./a\nevents: Ir\nfl=a.c\nfn=main\n1 5\nfn=work\n2 100\nsummary: 105\n' >cachegrind.out
    assert_equal "$(profrun report --format json cachegrind.out | jq -c '[.regions[].functions[] | [.name, .self.Ir, .calls]]')" '[["work",100,null],["main",5,null]]'
    run -122 profrun diff --limit 'calls(work):0' cachegrind.out cachegrind.out
    assert_says "the limit on calls(work) was not checked: its file records no calls"
}

@test "a function that Xdebug 2.0 calls in another file has one row" {
    printf 'version: 0.9.6\ncmd: a.php\npart: 1\n\nevents: Time\n\nfl=php:internal\nfn=php::usleep\n3 100\n\nfl=a.php\nfn={main}\n\nsummary: 105\n\n0 5\ncfn=php::usleep\ncalls=1 0 0\n3 100\n' >xdebug.out
    assert_equal "$(profrun report --format json xdebug.out | jq -c '[.regions[].functions[] | select(.name == "php::usleep") | [.calls, .self.Time]]')" "[[1,100]]"
}
