profrun-figures(7)

# NAME

profrun-figures - measurements of profrun's speed, memory and reliability

# DESCRIPTION

On sqlite3, profrun is 4.2 times as fast as plain callgrind. This page has every measured figure, with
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
:  4.2×
:  1.20×
:  0.68×
|  nlohmann-json
:  5.3×
:  1.38×
:  0.85×
|  Python
:  3.5×
:  1.10×
:  0.80×
|  Nothing but tiny calls
:  4.8×
:  1.58×
:  0.44×

## Other cases

A ratio is the time of the case divided by the time of what it is measured against, unless it says "faster".

|< *Case*
:< *Against*
:< *Ratio*
|  A trivial program
:  a raw toggle
:  0.41×
|  A small region after a long start-up (*tests/programs/phases.c*)
:  callgrind measuring nothing
:  0.94×
|  A small region with long gaps (*tests/programs/rounds.c*)
:  the same
:  1.00×
|  Three nested sqlite3 regions
:  one raw toggle
:  0.24×
|  1,000 regions, on a run of ten seconds
:  one region
:  1.09×
|  sqlite3 with *stacks: 20*
:  *engine: callgrind*
:  5.2× faster
|  A function of nlohmann-json with its inlined copies, under -O3 and LTO
:  *inlined: no*
:  0.99×
|  A million marker pairs, in 21 MB
:  a raw toggle
:  0.47×
|  100 small Google Benchmark cases, with *--one-process*
:  plain callgrind on the suite
:  0.76×
|  The same, in a fork each
:  callgrind measuring nothing, for each
:  0.06×
|  The same, on one core
:  release 0.1, which starts the program for each
:  0.05×
|  200 small tests of pytest, on one core
:  one run under *valgrind --tool=none*
:  3.2×
|  profrun's own processor time for 1,000 regions
:  that for 100
:  6.0×
|  profrun's own time for a history of 300 commits, 0.11 s each
:  that for 30
:  9.0×
|  *engine: callgrind*, with its late start, on *phases.c*
:  a raw toggle
:  7.1× faster
|  A threaded server's 100,000 short calls
:  *threads: own*
:  1.06×
|  sqlite3 and nlohmann-json with *events: [heap]*
:  the same runs without
:  1.13× and 1.27×
|  The same
:  plain DHAT
:  0.27× and 0.25×
|  sqlite3 with *engine: dhat*
:  plain DHAT
:  1.10×
|  The time shown for a 50 ms region of tiny calls, under uftrace
:  the program's own timer
:  0.99×
|  The same under XRay
:  the unpatched program's timer
:  1.02×
|  The page's slowest sort or search of 6,000 functions, until it is painted
:  100 ms
:  0.41× in Chromium, 0.45× in Firefox
|  *report* on a 28 MB file, in 7 MB
:  *callgrind\_annotate*
:  149× faster

## Large debug information

In a program with 107 MB of DWARF, a run takes at most 0.11 s longer than callgrind measuring nothing. profrun itself uses:

|< *Region*
:] *Processor time*
:] *Memory*
|  A function in one unit
:  0.22 s
:  105 MB
|  A range of lines
:  0.11 s
:  74 MB
|  A function in every unit
:  0.58 s
:  218 MB

## The slow-down of each engine

The program makes 1.4 million tiny calls, which take 6 ms natively. Under valgrind, much of the time is valgrind's start-up. The
time under profrun includes writing the result. The tool alone only records.

|< *Engine*
:] *Under profrun*
:< *The tool alone*
|  profgrind
:  20×
:  -
|  callgrind
:  86×
:  78×
|  gprof
:  6.0×
:  3.1×
|  XRay, with *inner: yes*
:  24×
:  195× (basic mode, no threshold)
|  uftrace, with *inner: yes*
:  57×
:  33×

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
