#!/usr/bin/env bats
# A limit passes only if it was applied, and the figures show that it holds.
load ../helpers

setup_file() { build jobs jobs.c; }

# fails_everywhere TEXT LIMIT: diff rejects the limit, for the run in out and for its baseline b.json.
fails_everywhere() {
    for side in out b.json; do
        run -122 profrun diff --limit "$2" $side $side
        assert_says "$1"
    done
}

@test "-f keeps the limits of the region that it replaces" {
    profile "regions: {work_a: {functions: work_a, limits: {Ir: 10}}}"
    run -122 profrun -p p.yaml -f work_a "$BIN/jobs" a1
    assert_says "Ir is $(raw_total work_a "$BIN/jobs" a1 | sed -E ':a; s/([0-9])([0-9]{3})\b/\1,\2/; ta'); the limit is 10"
}

@test "--limit overrides a region's own limit on the same figure, and no other" {
    profile "regions: {work_a: {functions: work_a, limits: {Ir: 1G, calls: 1}}}"
    run -122 profrun -p p.yaml --limit Ir:10 "$BIN/jobs" a1
    assert_says "the limit is 10"
    run -0 profrun -p p.yaml --limit Ir:2G "$BIN/jobs" a1
    assert_says "passed: 2 limits held"
}

@test "a limit on a function's calls does not pass in a region where a copy of it ran" {
    with_spin app.cpp <<'END'
#include <vector>
static inline __attribute__((always_inline)) void helper(int n) { spin(n); sink = n; }
void (*volatile pointer)(int) = helper;
std::vector<int> numbers;
KEEP void inlines() { helper(10); numbers.push_back(1); }
KEEP void calls() { pointer(10); }
void (std::vector<int>::*volatile member)(int &&) = &std::vector<int>::push_back;
int main() { inlines(); calls(); }
END
    g++ -O2 -g app.cpp -o app
    run -0 profrun -f calls --limit "calls(helper):1" ./app
    assert_says "passed: 1 limit held"
    run -122 profrun -f inlines --limit "calls(helper):0" ./app
    assert_says "calls(helper) is 0; the limit is 0, but inlined copies ran too"
    profrun -q -f inlines -o out --save-baseline b.json ./app
    fails_everywhere "inlined copies ran too" "calls(helper):0"
    fails_everywhere "inlined copies ran too" "calls(std::vector::push_back):0"
}

@test "a packed baseline knows which functions ran inlined" {
    {
        echo 'volatile int sink; static inline __attribute__((always_inline)) void helper(int n) { sink = n; }'
        seq -f '__attribute__((noinline)) void f%g(void) { sink = __LINE__; }' 2600
        echo '__attribute__((noinline)) void work(void) { helper(1);'
        seq -f 'f%g();' 2600
        echo '} int main(void) { work(); }'
    } >app.c
    gcc -O1 -g app.c -o app
    profrun -q -f work -o out --save-baseline b.json ./app
    assert_equal "$(jq '.regions.work | has("functions")' b.json)" false
    fails_everywhere "inlined copies ran too" "calls(helper):0"
    profrun diff -q --limit "calls(f7):1" b.json b.json
}

@test "a limit on a region's calls, or per call, does not pass if inlining hides them" {
    with_spin app.c <<'END'
static inline __attribute__((always_inline)) void work(int n) { spin(n); sink = n; }
void (*volatile pointer)(int) = work;
int main(int n, char **) { work(1000); if (n > 1) pointer(10); }
END
    gcc -O2 -g app.c -o app
    profrun -q -f work -o out --save-baseline b.json ./app
    fails_everywhere "ran only as inlined copies" Ir/call:1M
    fails_everywhere "ran only as inlined copies" Ir/call:+1%
    run -122 profrun -f work --limit calls:1 ./app once
    assert_says "inlined copies ran too"
    profile "regions: {work: {functions: work, inlined: no}}" "limits: {calls: 1}"
    run -0 profrun -p p.yaml ./app once
    assert_says "passed: 1 limit held"
}

@test "no relative limit passes against a run that failed" {
    with_spin app.c <<<'KEEP void work(int n) { spin(n); sink = n; } int main(int n, char **) { work(1000 * n); return n > 1; }'
    gcc -O2 -g app.c -o app
    run -1 profrun -f work -o old ./app fail
    profrun -q -f work -o new ./app
    run -122 profrun diff --limit Ir:+1% old new
    assert_says "region 'work' cannot be compared with old, whose counts may be partial"
    profrun diff -q --limit Ir:1M old new
}

@test "a rise does not pass because it ended a function's folding with a dearer twin" {
    cat >app.cc <<'END'
#define BODY long s = 0; for (int i = 0; i < n; i++) s += p[i] * p[i] % 7;
__attribute__((noinline)) long prices(const long *p, int n) { BODY RISE return s; }
__attribute__((noinline)) long weights(const long *p, int n) { BODY return s; }
long a[1000];
int main(int c, char **) { a[c] = 3; return prices(a, 10 * c) + weights(a, 1000 * c) == 1; }
END
    for flags in -flto "-ffunction-sections -fuse-ld=lld -Wl,--icf=all"; do
        read -ra folding <<<"$flags"
        g++ -O2 -g -DRISE= "${folding[@]}" app.cc -o app
        profrun -q -f prices --save-baseline b.json ./app
        profrun -q -f prices --baseline b.json --limit Ir:+1% ./app
        g++ -O2 -g -DRISE='for (int i = 0; i < n; i++) s += p[i] / 3;' "${folding[@]}" app.cc -o app
        run -122 profrun -f prices --baseline b.json --limit Ir:+1% ./app
        assert_says "its function's code: \"folded\" before, \"own\" now"
    done
}

@test "a marker that another thread ends passes no limit, and spoils no other marker" {
    with_spin app.c <<'END'
#include <profrun.h>
#include <pthread.h>
static void *begin(void *) { profrun_begin("handed"); return 0; }
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, 0, begin, 0);
    pthread_join(thread, 0);
    spin(100000);
    profrun_end("handed");
    profrun_begin("plain");
    spin(10);
    profrun_end("plain");
}
END
    gcc -O2 -g -I"$ROOT/share/markers" app.c "$PROFRUN_BUILD/libprofrun.a" -o app
    run -122 profrun -o out --limit Ir:50000 ./app
    assert_says "region 'handed': its marker was begun on one thread and ended on another"
    profile "regions: {a: {marker: handed}, b: {marker: plain, limits: {Ir: 50000}}}"
    profrun -q -p p.yaml ./app
    run -122 profrun -p p.yaml --limit Ir:50000 ./app
}

@test "calls that overlap pass no limit if count cannot tell them apart" {
    with_spin app.c <<'END'
#include <pthread.h>
static pthread_barrier_t both;
KEEP void *work(void *) { pthread_barrier_wait(&both); spin(1000); return 0; }
int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&both, 0, 2);
    pthread_create(&thread, 0, work, 0);
    work(0);
    pthread_join(thread, 0);
}
END
    gcc -O2 -g app.c -o app
    profile "regions: {work: {functions: work, threads: all, count: 1}}" "limits: {Ir: 1M}"
    run -122 profrun -p p.yaml ./app
    assert_says "kept or skipped together"
    profile "regions: {work: {functions: work, threads: all}}" "limits: {Ir: 1M}"
    profrun -q -p p.yaml ./app
}

@test "the counts of a killed process are missed even if another process gets its number" {
    unshare -Urpf --mount-proc sh -c 'echo 50 >/proc/sys/kernel/ns_last_pid' || skip "process numbers cannot be chosen here"
    with_spin app.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
KEEP void work(void) { spin(1000); sink = 1; }
int main(void)
{
    int ready[2];
    pid_t first, second;
    if (pipe(ready) || !(first = fork())) {
        work();
        return write(ready[1], "", 1) + pause();
    }
    if (read(ready[0], &(char){0}, 1) != 1 || kill(first, SIGKILL) || wait(0) != first)
        return 1;
    FILE *last = fopen("/proc/sys/kernel/ns_last_pid", "w");
    fprintf(last, "%d", first - 1);
    fclose(last);
    if (!(second = fork()))
        return work(), 0;
    return wait(0) != first;
}
END
    gcc -O2 -g app.c -o app
    run unshare -Urpf --mount-proc profrun -f work -o out ./app
    assert_equal "$(record '[.exit.code, .regions.work.caveats[].kind] | tojson')" '[0,"lost-process"]'
}

@test "-q does not hide a stored run's warnings" {
    with_spin app.c <<<'int main(void) { spin(10); __builtin_trap(); }'
    gcc -O2 -g app.c -o app
    run profrun -o out ./app
    for verb in report annotate "export --format svg"; do
        read -ra words <<<"$verb"
        run profrun "${words[@]}" -q out
        assert_says "warning: the program died of"
    done
}
