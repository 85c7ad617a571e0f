profrun-suites(7)

# NAME

profrun-suites - measure the tests and benchmarks that a project already has

# DESCRIPTION

Put *profrun --harness auto* before the command that runs your tests or benchmarks. Each test becomes a region, and the project
needs no change:

```
profrun --harness auto --against main --limit Ir:+1% \\
    ctest --test-dir build
profrun --harness auto meson test -C build
profrun --harness auto cargo test --release
profrun --harness auto pytest tests/
profrun --harness auto -j 4 ./bench --benchmark_filter=parse
```

The command is either a _runner_, such as ctest, or a program built with a _suite_, such as Google Benchmark. All tests together
make one run, with one baseline and one verdict. Programs must keep their symbols, and need *-g* to show lines.

*profrun check --harness auto* _COMMAND_ lists the tests. Select among them with the command's own filters, or with *-r* and a
name or a pattern. Saving such a run leaves the baseline's other tests unchanged. *--shard*, limits and reports work as for other
regions. Each program may have 10,000 tests.

*-f* _FUNCTION_ measures that function in every test that calls it, as the region _TEST_/_FUNCTION_. Under a runner or pytest, the
profile's regions are measured in the same way.

If a test fails, profrun shows the end of its output, runs the other tests, and exits with the status that the runner or suite
would give. All output is kept in the run's _suite.log_. A skipped test is an optional region that measured nothing.

*harness* cannot be combined with *cases*, *separate*, or an *instr-atstart* of *no* or a function. This page describes profgrind.
callgrind supports less, and the other engines support no suites; see *profrun-engines*(7).

# LIMITS FOR ONE TEST

To override the profile's limits for one test, add a region that has the test's name and only *limits*:

```
harness: auto
limits: {Ir: +1%}
regions:
  BM_parse/1024: {limits: {Ir: +5%}}
```

# CTEST, MESON AND CARGO

profrun asks the runner for its tests, and runs each as the runner would: with its command, folder, variables, fixtures, expected
failures, skips and patterns. The runner itself is not measured.

|[ *The test runs*
:< *The region is*
:< *Example name*
|  a suite
:  the body of each of the suite's tests
:  unit/Parser.reads_numbers
|  another program of the project
:  that program's *main*
:  roundtrip
|  a script or a tool
:  *main* of the project's programs that it starts, or else the whole script
:  compare-output

Under cargo, a name starts with the package and the target, as in _json/test/numbers/parses_zero_.

profrun runs as many tests at once as the runner would, and honours serial tests and locks. *-j* overrides the number. The
runner's time-outs are multiplied by 40, unless *timeout* replaces them.

meson and cargo build their tests first, as usual, and cargo's tests get debug information and symbols. ctest builds nothing.
profrun does not set meson's random MALLOC_PERTURB\_, and does not provide ctest's RESOURCE_GROUPS.

cargo's documentation tests run unmeasured, with a note. So does a ctest fixture that is a script or may start a server.

*--against* needs no *build* with a runner. Each side is configured with the compilers and options that you gave your own build
folder, and is built with debug information. Each side keeps its own project defaults, so a change to a default shows. Give
*--build* for a ctest preset, and for tests outside CMake's default target.

# PYTEST

Each test's body is a region, without collection, imports or fixtures. With the *benchmark* fixture, the region is one call of the
callable, after the warm-up. pytest-benchmark need not be installed.

Reports and verdicts show the lines of your native extensions, but not lines of Python. *--against* needs *--build* only for
extensions.

Python starts once under valgrind, or once for each job of *-j* or xdist's *-n*. To make counts repeat:

- Each test runs in a fork, so it does not see the imports and caches of other tests.
- In the fork, garbage collection is off, and the allocator's pools start empty.
- PYTHONHASHSEED is 0 unless you set it, *random* is seeded, and coverage is off.

If a test fails in its fork, all tests run again in one process, and that result counts. There is no fork while a fixture holds a
thread, a child process, shared memory or an open file. A count can then depend on earlier tests.

The interpreter's caches depend on addresses, so adding a test can change another by up to about 2,000 instructions. A smaller
rise passes relative limits, unless the cost of your own compiled code rose.

# SUITES

|[ *Harness*
:< *The region is*
:< *It leaves out*
|  google-benchmark
:  one iteration, or as many as Iterations() sets
:  code outside the loop, and between PauseTiming and ResumeTiming
|  criterion
:  one iteration of the closure
:  code outside the closure, and the set-up of iter_batched
|  googletest
:  the test's body
:  fixtures, SetUp and TearDown
|  doctest, catch2
:  the test's body, once for each subcase or section
:  fixtures, and BENCHMARKs in Catch2 version 3
|  libtest
:  the test function, or one pass through a bench function
:  the harness
|  cmocka, unity, check
:  the test function
:  fixtures

*calls* is the number of iterations. Tests with the same name are numbered, and in cmocka they get their group's name.

profrun overrides a suite's options and variables for repeating, shuffling, sharding and reporting. Without *reproducible*, a test
gets LD_BIND_NOW=1 and OMP_WAIT_POLICY=passive, unless you set those. Under libtest, *reproducible* does not set MALLOC_ARENA_MAX,
so that a test does not share its heap with the main thread.

Catch2 version 2 has two limitations. It repeats a BENCHMARK by the clock, so a test that contains one varies, and gets a warning.
A test from METHOD_AS_TEST_CASE is not recognised, and measures nothing.

# BENCHMARKS

profrun measures one iteration after a warm-up, so a table that is built on first use does not count. *warm-up* sets the number of
warm-up iterations: the default is 1, and 0 measures the first iteration.

The warm-up normally runs in the benchmark's own loop. With Iterations(), Threads() or KeepRunningBatch, profrun instead runs the
whole benchmark once first, which warms up static variables but not local ones. criterion cannot be run twice, so where it would
need that, the first iteration is measured, with a warning.

With UseManualTime, iter_custom or a custom criterion measurement, only the code between the benchmark's own readings of the clock
counts. If the benchmark does not read the clock in pairs, the whole iteration counts, with a warning.

Benchmarks with sizes, such as _BM\_sort/1024_, also get an order of growth; see *profrun-growth*(7).

# ONE PROCESS FOR EACH TEST

Each test has its own process, so its count does not depend on other tests, and includes the threads that it starts. *timeout*
applies to each test.

The program starts once, and forks at *main* for each test. This gives the same counts as a fresh start. If the program already
has a second thread, a child process, shared memory or an open file at *main*, it is started anew for each test.

A test that fails in a fork is run again in a fresh process. If it fails there too, but the suite passes without valgrind, the
test is measured in a run of the whole suite.

*--one-process* runs all tests in one process, for tests that depend on each other. Each test then inherits the heap of the
previous one, so a change to one test can change another's count. Work on other threads counts as under *threads: auto*. profrun
tells the tests apart by the suite's output, and falls back to separate processes if it cannot.

cmocka, Unity and Check cannot list their tests, so their programs always run once, in one process. So does a suite that its
runner expects to fail, or judges by a pattern or by TAP.

# WITHOUT A SUITE

If your benchmarks are plain functions, *each* makes a region of every matching function:

```
regions:
  benchmarks: {each: "bench_*", limits: {Ir: +1%}}
```

The functions run in one process, as the program calls them. *-r benchmarks* selects all of them. A function that never runs is an
error only if it ran in the baseline, or if none of them runs.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-gate*(7), *profrun-recipes*(7)
