#!/usr/bin/env bats
# No false alarm: what a relative limit sets aside, and what it still judges.
load ../helpers

# gate FLAGS_BEFORE FLAGS_AFTER: builds app.c each way, and holds the second to the first.
gate() {
    [ -f p.yaml ] || profile "regions: [work]" "reproducible: yes" "limits: {Ir: +1%}"
    # shellcheck disable=SC2086 # one word for each flag
    gcc -O2 -g -fno-builtin app.c $1 -o app && rm -f b.json && profrun -q -p p.yaml --save-baseline b.json ./app
    # shellcheck disable=SC2086
    gcc -O2 -g -fno-builtin app.c $2 -o app
    measure --baseline b.json ./app
}

comparisons() {
    cat >app.c <<'END'
#include <string.h>
static _Alignas(64) char memory[2][256];
volatile long sink;
__attribute__((noipa)) void work(char *a, char *b) {
    for (int i = 0; i < CALLS; i++)
        sink += strcmp(a, b);
    for (int i = 0; i < OWN; i++)
        sink++;
}
int main(void) { work(memset(memory[0] + SHIFT, 'x', LENGTH), memset(memory[1], 'x', LENGTH)); }
END
}
SAME="-DCALLS=1000 -DLENGTH=60 -DOWN=0"

@test "random calls of libc's routines have the model's bytes, and their noise is set aside" {
    "$ROOT/tests/random/routines.py" 1 "${ROUTINE_SEEDS:-6}"
}

@test "strcmp at another alignment passes, and Ir stays the true count" {
    comparisons
    gate "$SAME -DSHIFT=0" "$SAME -DSHIFT=5"
    assert_success
    assert_line --regexp "^set aside: \+[0-9,]+ Ir in 1 region: strcmp did the same work"
    (($(region_change work set_aside b.json out) * 10 > $(jq .regions.work.totals.Ir b.json)))
    assert_equal "$(region_change work set_aside b.json out)" "$(region_change work total.delta b.json out)"
    rm p.yaml && profrun -q -f work -o out ./app
    assert_equal "$(total work)" "$(raw_total work ./app)"
}

@test "twice the calls and twice the bytes fail" {
    comparisons
    gate "$SAME -DSHIFT=0" "-DCALLS=2000 -DLENGTH=60 -DOWN=0 -DSHIFT=0"
    assert_failure 122
    assert_regex "$(first_culprit)" "^  app.c:6  \+[0-9,]+  strcmp 1,000 → 2,000 calls  \(in work\)$"
    gate "$SAME -DSHIFT=0" "-DCALLS=1000 -DLENGTH=120 -DOWN=0 -DSHIFT=0"
    assert_failure 122
}

@test "noise that falls hides no rise of the user's own, and gets no blame when it rises" {
    comparisons
    gate "$SAME -DSHIFT=5" "-DCALLS=1000 -DLENGTH=60 -DOWN=400 -DSHIFT=0"
    assert_failure 122
    (($(region_change work total.delta b.json out) < 0))
    gate "$SAME -DSHIFT=0" "-DCALLS=1000 -DLENGTH=60 -DOWN=400 -DSHIFT=5"
    assert_regex "$(first_culprit)" "^  app.c:[78] "
    refute_output --partial app.c:6
}

@test "a memchr whose match moves later fails" {
    cat >app.c <<'END'
#include <string.h>
static char memory[4096] = {[AT] = 1};
__attribute__((noipa)) void *work(void) { return memchr(memory, 1, sizeof memory); }
int main(void) { for (int i = 0; i < 100; i++) work(); }
END
    gate -DAT=1000 -DAT=2000
    assert_failure 122
    assert_equal "$(record '.regions.work.routines.memchr[:2] | tojson')" "[100,200100]"
}

@test "a region that is the routine is judged whole" {
    comparisons
    profile "regions: [strcmp]" "reproducible: yes" "limits: {Ir: +1%}"
    gate "$SAME -DSHIFT=0" "$SAME -DSHIFT=5"
    assert_failure 122
    assert_equal "$(region_change strcmp set_aside b.json out)" 0
}

@test "the user's own malloc and strlen are judged whole" {
    with_spin app.c <<'END'
static char heap[1 << 16];
KEEP void *malloc(unsigned long size) { spin(IN_MALLOC); return heap; }
KEEP unsigned long strlen(const char *text) { spin(IN_STRLEN); return 0; }
KEEP void work(void) { sink += strlen(malloc(8)); }
int main(void) { work(); }
END
    for flags in "-DIN_MALLOC=200 -DIN_STRLEN=100" "-DIN_MALLOC=100 -DIN_STRLEN=200"; do
        gate "-DIN_MALLOC=100 -DIN_STRLEN=100" "$flags"
        assert_failure 122
    done
}

@test "a test that is added or removed leaves its neighbour another heap and other bindings, and that passes" {
    cat >app.c <<'END'
#include <stdlib.h>
void *volatile kept[8];
static void use(int count, int size) { for (int i = 0; i < count; i++) kept[i] = malloc(size); for (int i = 0; i < count; i++) free(kept[i]); }
__attribute__((noipa)) void work(void) { use(4, 2000); }
int main(void) { use(FIRST, 40); use(ADDED, 100); work(); }
END
    profile "regions: [work]" "limits: {Ir: +0%}"
    for flags in "-DFIRST=4 -DADDED=8" "-DFIRST=0 -DADDED=0"; do
        gate "-DFIRST=4 -DADDED=0" "$flags"
        assert_success
        (($(region_change work set_aside b.json out) > 50))
    done
    assert_says "lazy binding"
}

@test "a routine that faults on its argument does so in the program" {
    cat >app.c <<'END'
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
sigjmp_buf back;
volatile long sink, faults;
void escape(int number) { faults++; siglongjmp(back, 1); }
__attribute__((noipa)) void work(char *text) { if (!sigsetjmp(back, 1)) sink = strlen(text); }
int main(void) {
    signal(SIGSEGV, escape), signal(SIGBUS, escape);
    char *page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    work(page), mprotect(page, 4096, PROT_NONE), work(page), work(0);
    work(mmap(0, 4096, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0));
    return faults != 3;
}
END
    gcc -O2 -g app.c -o app
    profrun -q -f work -o out ./app
    assert_equal "$(calls work)" 4
}

@test "ignore-below is a floor under relative limits, and under no other" {
    with_spin app.c <<<"KEEP void work(void) { spin(TURNS); } int main(void) { work(); }"
    profile "regions: [work]" "limits: {Ir: +1%}" "ignore-below: 500"
    gate -DTURNS=100 -DTURNS=199
    assert_success
    assert_equal "$(region_change work total.delta b.json out)" 495
    gate -DTURNS=100 -DTURNS=200
    assert_failure 122
    measure --limit Ir:1000 ./app
    assert_failure 122
}

@test "a failed limit, and a spread, name the function that reads the clock" {
    with_spin app.c <<'END'
#include <time.h>
KEEP void stamp(void) { struct timespec now; sink += READ; }
KEEP void work(void) { stamp(); spin(TURNS); }
int main(void) { work(); }
END
    for read in 'clock_gettime(CLOCK_MONOTONIC,&now)' 'time(0)' '__builtin_ia32_rdtsc()'; do
        gate "-DREAD=$read -DTURNS=100" "-DREAD=$read -DTURNS=200"
        assert_failure 122
        assert_line --partial "  stamp reads the clock"
    done
    gate "-DREAD=0 -DTURNS=100" "-DREAD=0 -DTURNS=200"
    refute_output --partial clock
    echo '#include <stdlib.h>
        void *volatile kept[200];
        __attribute__((noipa)) void work(void) { for (int i = 0; i < 20000; i++) { free(kept[i % 200]); kept[i % 200] = malloc(1000 + i * 3); } }
        int main(void) { work(); }' | gcc -O2 -g -x c - -ljemalloc -o app
    run profrun --repeat 2 -f work ./app
    assert_output --regexp "a spread of 0%|libjemalloc.so\) reads the clock"
}

@test "a rise that is all in Python's collector fails, and is named as that" {
    cat >e.c <<'END'
#include <Python.h>
static PyObject *make(PyObject *self, PyObject *size) { PyObject *l = PyList_New(0); for (long i = PyLong_AsLong(size); i--;) PyList_Append(l, PyList_New(0)); return l; }
static PyMethodDef methods[] = {{"make", make, METH_O}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "e", 0, -1, methods};
PyMODINIT_FUNC PyInit_e(void) { return PyModule_Create(&module); }
END
    # shellcheck disable=SC2046 # one word for each flag
    gcc -O2 -g -shared -fPIC $(/usr/bin/python3-config --includes) e.c -o e.so
    profile "regions: {make: {functions: make, object: e.so}}" "reproducible: yes" "limits: {Ir: +1%}"
    # From 3.12 on, the collector runs only between two steps of the interpreter.
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info >= (3, 12))' || skip "this Python collects in no extension"
    with() { measure "$1" b.json /usr/bin/python3 -c "import e, gc; gc.collect(); k = [[] for i in range($2)]; e.make($3)"; }
    with --save-baseline 100 300
    with --baseline 600 300
    assert_failure 122
    assert_regex "$(first_culprit)" "^  the rise is all in Python's garbage collector"
    with --baseline 100 400
    assert_failure 122
    refute_output --partial garbage
}
