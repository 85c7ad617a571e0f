profrun-suites(7)

# NAME

profrun-suites - measure the tests and benchmarks that a project already has

# DESCRIPTION

With *--harness auto*, or *harness: auto* in the profile, each test or benchmark is a region. Give the command that you
run them with. The project needs no change.

```
profrun --harness auto --against main --limit Ir:+1% ctest --test-dir build
profrun --harness auto meson test -C build
profrun --harness auto cargo test --release
profrun --harness auto pytest tests/
profrun --harness auto -j 4 ./bench --benchmark_filter=parse
```

That is one run, with one baseline and one verdict. Programs must keep their symbols; build them with *-g* to see their lines.

*profrun check --harness auto* _COMMAND_ lists the names. The command's own filters choose among them, and so does *-r*, with a
name or a pattern. A run with a filter leaves a baseline's other tests as they are. *--shard*, limits and every report work as
for other regions. A run may have 10,000 tests in each program.

*-f* _FUNCTION_ measures that function in every test that calls it, as the region _TEST_/_FUNCTION_. Under a runner or pytest,
so do the profile's regions.

A test that fails fails the run, with the status that its runner or suite would give, and the end of its output is shown. The
others still run. All output is kept in the run's _suite.log_. A test that is skipped is an optional region that measured nothing.

# CTEST, MESON AND CARGO

profrun asks the runner for its tests, and runs each as the runner would: with its command, folder, variables, fixtures, expected
failures, skips and patterns. The runner itself is not measured.

|[ *A test's program is*
:< *The regions are*
:< *Such as*
|  one of the suites below
:  the bodies of its tests
:  unit/Parser.reads_numbers
|  another of the project's
:  all from its *main*
:  roundtrip
|  a script or a tool
:  all from the *main* of the project's programs that it starts; with none, all of it
:  compare-output

Under cargo a name begins with the package and the target, as _json/test/numbers/parses_zero_ does.

As many tests run at once as under the runner, with its serial marks and locks. *-j* overrides the number. The runner's time-outs
are multiplied by 40, or by 150 under callgrind; *timeout* replaces them.

meson and cargo build their tests first, as they always do, and cargo's get debug information and symbols. ctest builds nothing.
meson's random MALLOC_PERTURB\_ is not set.

These run, but are not measured, and a note says so: cargo's documentation tests, and a fixture of ctest's that is a script or
may start a server. ctest's RESOURCE_GROUPS are not provided.

*--against* needs no *build* here. Each side is configured with the compilers and options that you gave your own build folder, and
built with debug information. The project's defaults stay each side's own, so a change to one shows. Give *--build* for a ctest
preset, and for tests that are not in CMake's default target.

# PYTEST

Each test's body is a region, without collection, imports or fixtures. With the *benchmark* fixture it is one call of the
callable, after the warm-up; pytest-benchmark need not be installed. Lines of your native extensions are shown and blamed like any
others. Python's own lines are not seen. *--against* needs *--build* only for extensions.

Python starts once under valgrind, or once for each of *-j* or xdist's *-n*. It forks for each body, so no test finds the imports
and caches of another. The fork has no garbage collection, and an allocator with empty pools. PYTHONHASHSEED is 0 unless you set it,
*random* is seeded, and coverage is off. If a test fails in its fork, all run once more in one process, and that decides. While a
fixture holds a thread, a child, shared memory or an open file, there is no fork, and a count can depend on the tests before it.

The interpreter's caches go by addresses, so adding a test can move another by up to about 2,000 instructions. A smaller rise
exceeds no relative limit, unless your own compiled code has risen.

# SUITES

|[ *Harness*
:< *A region is*
:< *Left out*
|  google-benchmark
:  one iteration of the loop, or those of Iterations()
:  all outside the loop, and what lies between PauseTiming and ResumeTiming
|  criterion
:  one iteration of the closure
:  all outside it, and the set-up of iter_batched
|  googletest
:  the test's body
:  fixtures, SetUp and TearDown
|  doctest, catch2
:  the test's body, once for each subcase or section
:  fixtures; version 3's BENCHMARKs
|  libtest
:  the test's function, or one pass through a bench function
:  the harness
|  cmocka, unity, check
:  the test's function
:  fixtures

*calls* is the number of iterations. Two tests of one name are numbered, and cmocka's get their group's name.

Unless the profile has *reproducible*, a test gets LD_BIND_NOW=1 and OMP_WAIT_POLICY=passive, where those are not set. A suite's
options and variables for repeating, shuffling, sharding and reporting are overridden.

Catch2 version 2 repeats a BENCHMARK by the clock, so a test with one varies, and gets a warning. A test from its
METHOD_AS_TEST_CASE is not recognised, and measures nothing.

# BENCHMARKS

A benchmark's figure is its steady iteration. One iteration runs first, so a table that is built on first use does not count.
*warm-up* sets how many; 0 measures the first.

profrun gives the benchmark's own loop a few more iterations, and counts one whole turn of it. Where it cannot, it runs all of the
benchmark first, which warms up static variables but not local ones. That is so with Iterations(), Threads() or KeepRunningBatch,
and under callgrind. criterion cannot be run twice, so there a warning says that the first iteration counts.

With UseManualTime, iter_custom or another of criterion's measurements, only what lies between the benchmark's own readings of
the clock counts. If it reads none, or not in pairs, all of the iteration counts, with a warning.

A family such as _BM\_sort/1024_ also gets its order of growth; see *profrun-growth*(7).

# A PROCESS FOR EACH

Each test has a process to itself, so its count does not depend on its neighbours, and the work of the threads that it starts
counts. *timeout* holds for each.

The program starts once, and forks at *main* for each test, with the counts that a fresh start gives. It starts anew for each test
if it then has a second thread, a child, shared memory or an open file. A test that fails in a fork is run again by itself. If
it fails then too, though the suite passes without valgrind, it is measured in a run of the whole suite.

*--one-process* runs all in one, for tests that need one another. A test then finds the heap as the last one left it, so its count
can move when another changes. It has the work that it hands to other threads, as under *threads: auto*. Which test ran
when is read from what the suite prints. If that does not show it, each test gets a process after all.

cmocka, Unity and Check cannot list their tests, so their programs run once, as they are. So does a suite that its runner expects
to fail, or judges by a pattern or by TAP.

# LIMITS FOR ONE TEST

A region with a test's name, and nothing but *limits*, replaces the profile's limits for that test:

```
harness: auto
limits: {Ir: +1%}
regions:
  BM_parse/1024: {limits: {Ir: +5%}}
```

*harness* cannot be used with *cases*, *separate*, a start that you choose, or another engine than profgrind or callgrind. Only
profgrind forks, follows a benchmark's clock, measures a function in a suite's tests, and knows pytest and the C suites.

# HOME-MADE SUITES

*each* makes a region of every function that matches, named after the function:

```
regions:
  benchmarks: {each: "bench_*", limits: {Ir: +1%}}
```

These run in one process, as the program calls them. *-r benchmarks* means all of them. One that never runs is no fault, unless
none does, or it ran in the baseline.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-recipes*(7)
