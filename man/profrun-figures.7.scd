profrun-figures(7)

# NAME

profrun-figures - measurements of profrun's speed, memory and reliability

# DESCRIPTION

On sqlite3, profrun is 4.6 times as fast as plain callgrind. This page has every measured figure, with
its method. To repeat the measurements, run these in profrun's source tree:

```
make setup bench     # speed and memory
make setup stress    # the gate on real projects, and the long tests
```

# THE GATE ON REAL PROJECTS

*make stress* makes seeded random edits to three projects from Debian 12's sources. After each edit, it checks every test of the
project's own suite against *Ir: +1%*, with default settings.

|[ *Project*
:] *Tests*
:] *Edits of each kind*
:< *Compared with*
|  cJSON
:  71
:  60
:  the merge base (*--against*)
|  pugixml
:  892
:  20
:  a stored baseline, of 0.8 MB
|  yaml-cpp
:  33 of its tests
:  20
:  a stored baseline

There are two kinds of edit:

*100 harmless edits*
	These are comments, renames, unused strings and functions, added tests, and another folder and environment. None fails the
	gate.

*100 edits that raise the cost of some test by 3% or more*
	These add loops, a new function, *malloc* or *memchr*. All fail the gate, and in 99 the verdict names the edited line first.

Four more edits fail the gate, and are not counted as harmless. Each adds an unused function to pugixml, built with *-O3*. *nm*(1)
shows that gcc then generated different code for existing functions. gcc no longer inlined one of them, and a test really ran 2%
more instructions.

# SPEED AND MEMORY

*make bench* runs the commands of each comparison in turn, and takes the medians. These figures are from valgrind 3.19, on two
shared cores of an AMD EPYC. On shared cores, a ratio can move by a quarter or more between runs.

A _raw toggle_ is plain callgrind with *--toggle-collect=*_FUNCTION_. It reports only that function, but runs the whole program at
callgrind's speed.

## A region that is most of the run

The speed-up and the memory are relative to a raw toggle. The time is relative to *valgrind --tool=none*. profrun's time includes
writing its result.

|< *Program*
:] *Speed-up*
:] *Time*
:] *Memory*
|  sqlite3
:  4.6×
:  1.24×
:  0.68×
|  nlohmann-json
:  5.8×
:  1.31×
:  0.85×
|  Python
:  2.8×
:  1.21×
:  0.79×
|  Nothing but tiny calls
:  5.4×
:  1.35×
:  0.43×

## Other cases

A ratio is the time of the case divided by the time of what it is measured against, unless it says "faster".

|< *Case*
:< *Against*
:< *Ratio*
|  A trivial program
:  a raw toggle
:  0.43×
|  A small region after a long start-up (*tests/programs/phases.c*)
:  callgrind measuring nothing
:  0.92×
|  A small region with long gaps (*tests/programs/rounds.c*)
:  the same
:  1.03×
|  Three nested sqlite3 regions
:  one raw toggle
:  0.22×
|  1,000 regions, on a run of ten seconds
:  one region
:  1.11×
|  sqlite3 with *stacks: 20*
:  *engine: callgrind*
:  5.3× faster
|  A function of nlohmann-json with its inlined copies, under -O3 and LTO
:  *inlined: no*
:  1.04×
|  A million marker pairs, in 20 MB
:  a raw toggle
:  0.47×
|  100 small Google Benchmark cases, with *--one-process*
:  plain callgrind on the suite
:  0.67×
|  The same, in a fork each
:  callgrind measuring nothing, for each
:  0.06×
|  The same, on one core
:  release 0.1, which starts the program for each
:  0.04×
|  200 small tests of pytest, on one core
:  one run under *valgrind --tool=none*
:  2.7×
|  profrun's own processor time for 1,000 regions
:  that for 100
:  6.8×
|  profrun's own time for a history of 300 commits, 0.08 s each
:  that for 30
:  9.5×
|  *engine: callgrind*, with its late start, on *phases.c*
:  a raw toggle
:  7.2× faster
|  A threaded server's 100,000 short calls
:  *threads: own*
:  0.56×
|  sqlite3 and nlohmann-json with *events: [heap]*
:  the same runs without
:  1.05× and 1.23×
|  The same
:  plain DHAT
:  0.25× and 0.23×
|  sqlite3 with *engine: dhat*
:  plain DHAT
:  1.06×
|  The time shown for a 50 ms region of tiny calls, under uftrace
:  the program's own timer
:  1.00×
|  The same under XRay
:  the unpatched program's timer
:  1.00×
|  The page's slowest sort or search of 6,000 functions, until it is painted
:  100 ms
:  0.37× in Chromium, 0.48× in Firefox
|  *report* on a 28 MB file, in 7 MB
:  *callgrind\_annotate*
:  168× faster

## Large debug information

In a program with 107 MB of DWARF, a run takes no longer than callgrind measuring nothing. profrun itself uses:

|< *Region*
:] *Processor time*
:] *Memory*
|  A function in one unit
:  0.35 s
:  101 MB
|  A range of lines
:  0.14 s
:  70 MB
|  A function in every unit
:  0.77 s
:  216 MB

## The slow-down of each engine

The program makes 1.4 million tiny calls, which take 7 ms natively. Under valgrind, much of the time is valgrind's start-up. The
time under profrun includes writing the result. The tool alone only records.

|< *Engine*
:] *Under profrun*
:< *The tool alone*
|  profgrind
:  21×
:  -
|  callgrind
:  72×
:  66×
|  gprof
:  3.4×
:  1.9×
|  XRay, with *inner: yes*
:  21×
:  418× (basic mode, no threshold)
|  uftrace, with *inner: yes*
:  43×
:  29×

# EXACTNESS

*make stress* checks the counts of 2,000 random programs against an oracle, under each engine. It also checks 216 functions of
eight real programs against callgrind.

AArch64 is tested only under qemu-user, with valgrind 3.19, on single-process programs. There, the instruction counts of 200
random programs and the heap counts of 50 are exact.

The other checks of *make stress* are 400 choices of sizes, gprof's wrapping counts, the installation step of the GitHub workflow,
and 200 kills at random moments. It also runs callgrind's late start, thread pools and 30 random histories on busy cores.

# INSTALLATION

On an empty Debian 12 or 13 that has only make, *make setup demo* installs 56 to 60 packages, which take about 300 MB. *make
first-minute* measures this.

# SEE ALSO

*profrun*(1), *profrun-engines*(7), *profrun-gate*(7)
