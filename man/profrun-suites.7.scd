profrun-suites(7)

# NAME

profrun-suites - measure the tests and benchmarks that a project already has

# DESCRIPTION

With *--harness auto*, or *harness: auto* in the profile, each test or benchmark of a suite is a region, under the suite's
own name for it. The suite needs no change, but it must keep its symbols. Build it with *-g* to see its lines.

```
profrun --harness auto ./bench
profrun --harness auto -j 4 ./bench --benchmark_filter=parse
profrun --harness auto --against main --build make --limit Ir:+1% ./bench
```

*profrun check --harness auto* _PROGRAM_ lists the names. The suite's own filters choose among them, and so does *-r*, with a
name or a pattern. *-j*, *--shard*, limits, baselines and every report work as for other regions. A run with a filter, on the
command line or in a variable such as GTEST_FILTER, leaves a baseline's other tests as they are.

# WHAT COUNTS

|[ *Harness*
:< *A region is*
:< *Left out*
|  google-benchmark
:  one iteration of the loop, or those of Iterations()
:  all outside the loop, and what lies between PauseTiming and ResumeTiming
|  googletest
:  the test's body
:  fixtures, SetUp and TearDown
|  doctest, catch2
:  the test's body, once for each subcase or section
:  fixtures; version 3's BENCHMARKs
|  libtest
:  the test's function, or one pass through a bench function
:  the harness
|  criterion
:  one iteration of the closure
:  all outside it, and the set-up of iter_batched

*calls* is the number of iterations. A first iteration pays for what later ones find ready, such as a static's
initialisation. Two tests of one name are numbered, with a warning.

Unless the profile has *reproducible*, the suite gets LD_BIND_NOW=1 and OMP_WAIT_POLICY=passive, where those are not set.
Its options for repeating, shuffling and reporting are overridden.

# A PROCESS FOR EACH

By default each test has a process to itself, so its count does not depend on its neighbours, and the work of the threads
that it starts counts. *timeout* holds for each process.

*--one-process* runs all in one, which is much faster for a large suite. A test then finds the heap as the last one left it,
so its count can move when another changes. It has the work that it hands to other threads, as under *threads: auto*.

# FAILING TESTS

A test that fails fails the run, with the suite's own status, and the end of its output is shown. The others still run. All
output is kept in the run's _suite.log_. A test that the suite skips is an optional region that measured nothing.

# LIMITS FOR ONE TEST

A region with a test's name, and nothing but *limits*, replaces the profile's limits for that test:

```
harness: auto
limits: {Ir: +1%}
regions:
  BM_parse/1024: {limits: {Ir: +5%}}
```

Regions that name code apply only to a program that is no suite. *harness* cannot be used with *cases*, *separate*, a
start that you choose, or another engine than profgrind or callgrind.

# HOME-MADE SUITES

*each* makes a region of every function that matches, named after the function:

```
regions:
  benchmarks: {each: "bench_*", limits: {Ir: +1%}}
```

These run in one process, as the program calls them. *-r benchmarks* means all of them.

# WHAT IS NOT KNOWN

Catch2 version 2 repeats a BENCHMARK by the clock, so a test with one varies, and gets a warning. A test from its
METHOD_AS_TEST_CASE is not recognised, and measures nothing. A suite may list 10,000 tests.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-recipes*(7)
