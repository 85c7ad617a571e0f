profrun-engines(7)

# NAME

profrun-engines - the tools with which profrun counts instructions, memory and real time

# DESCRIPTION

An _engine_ is the tool that measures. The default, profgrind, counts instructions and the heap exactly. Choose another engine
only for simulated caches and branches, the lifetimes of heap blocks, or real time:

```
profrun -p cache -f parse ./app                      # callgrind
profrun --engine uftrace --repeat 9 -f parse ./app   # real time
```

Set the engine with *--engine*, or with *engine* in the profile. *profrun check* says which engines can measure your regions. All
engines write the same run folder, and keep their own output in it.

|[ *Engine*
:< *Use it for*
:< *Kinds of region*
|  profgrind
:  exact instructions and heap; CI
:  all
|  callgrind
:  simulated caches and branches
:  all
|  dhat
:  the lifetimes of heap blocks
:  whole program, function, lines
|  xray
:  real time and exact calls, with clang or LDC
:  whole program, function, marker
|  uftrace
:  the same with gcc or GDC, and in libraries
:  whole program, function, marker
|  gprof
:  samples of a long run
:  whole program, one marker

An engine refuses a key that it cannot honour. Only profgrind and callgrind support *from*, *skip*, *count*, *threads*, *detail*,
*separate* and *harness*. Only those two and DHAT support *lines*, *children* and inlined copies. The timing engines warn if a
function has inlined copies, and refuse one that has nothing else.

Only profgrind can do the following:

- Measure markers and other kinds of region in one run.
- Set aside libc's noise in a gate.
- See which files the program opens. With other engines, *--against* treats only the files that the command names as inputs, and
  measures the base every time. *history* runs every commit that it builds.

# PROFGRIND

profgrind is profrun's own valgrind tool. It charges each instruction to its regions as the program runs. It writes callgrind's
format and gives callgrind's totals, so a baseline from either engine is comparable with a run of the other. Its executable is
linked with valgrind's core, and comes under valgrind's GPL.

*engine: auto* chooses profgrind, except in the cases below. It then chooses callgrind, or DHAT if the profile counts the heap.

- The profile has the event *cache*, *branches* or *bus*, the detail *jumps*, or an option of callgrind's in *valgrind.args*.
- The program is not for x86-64 or AArch64.
- profgrind was not built for this version of valgrind. A note says so. Rebuild profrun, with *make VALGRIND=*_PATH_ if that
  valgrind is not the first on *PATH*.

## Instrumentation

_Instrumentation_ is the code that a valgrind tool adds to the program in order to count. If all regions are functions, lines or
objects, profgrind removes it while no region has been open for a long time. This changes no count. Instrumentation stays on with
*instr-atstart: yes*, with the heap, and under *threads: auto* once the program has a second thread.

## How work is assigned to a call

Under *threads: auto*, a thread that a call starts works for that call until the call ends. A thread that already exists works for
the call if profgrind sees both of these signs:

- The call, or a thread that works for it, woke this thread through a futex.
- This thread, or another that runs the same function, ended a wait of the call's.

Releasing a lock is not a sign. With only one sign, the work is reported as doubtful.

valgrind runs one thread at a time. profgrind chooses the order, so that the signs do not depend on chance:

- Before a call, the other threads run until they wait, or prove to be busy.
- A call runs until it waits, but the other threads get a turn about every 1.6 million basic blocks.
- A thread that wakes the call lets the call run first.

valgrind could have chosen each of these orders, and each rule has a bound. So the rules cannot make a program hang, or give a
result that was otherwise impossible.

## Capacity

A thread may have 33,554,432 calls open. Each of a process's tables, such as that of basic blocks or of calling contexts, may have
67,108,864 rows. Beyond that, the run ends with status 125.

## AArch64

profgrind counts on AArch64 as on x86-64, but profrun cannot decode AArch64 machine code. As a result:

- The name of an IFUNC is refused.
- A program's CALLGRIND\_ macros are not detected before the run.
- *reproducible* does not fix which routines glibc selects.

# CALLGRIND

callgrind knows nothing of regions. profrun controls it through *vgdb*(1), and assigns its counts to regions afterwards. This is
slower than profgrind, and has the limitations below.

## Caches and branches

With the events *cache* and *branches*, *-e* and *--sort* also take the derived events *I1-miss*, *D1-miss*, *LL-miss*,
*branch-miss* and *cycles*. *cycles* counts 1 for a first-level hit, 5 for a last-level hit and 35 for an access to memory.

*reproducible* sets the simulated caches to 32 KiB for instructions, 32 KiB for data, and 8 MiB for the last level.

## Threads and child programs

*threads: auto* acts as *own*. If a region starts threads or enters an OpenMP section, its limits fail until you set *threads*.
Work that it hands to an existing pool goes unnoticed.

A region does not include a program that it starts, and its limits then fail unless you set *children: no*. Only a whole-program
region with *children: yes* includes child programs. To measure a function in a child program, name its *object*.

Every *ctl* command wakes a blocked process through *ptrace*(2), so its system call may fail with EINTR.

## Suites

Each test starts the program anew instead of forking. pytest, cmocka, Unity and Check are not supported, and neither is *-f* in a
suite's tests. A benchmark warms up by running once in full, and its own readings of the clock are ignored. A runner's time-outs
are multiplied by 150.

## Late start

With *instr-atstart: auto*, each process runs without instrumentation until it first enters a region's function. For an inlined
copy or a line, that is the host function. Totals and calls equal those under *yes*.

Instrumentation starts earlier where a late start would not be exact. _run.json_ and *-v* say where and why. It starts:

- at once, for a whole-program region, with *cache* or *branches*, with callgrind's macros in the program, with copies in over
  2,000 functions, without a usable vgdb, and on processors other than x86-64;
- when a signal arrives, because callgrind cannot be switched on inside a handler;
- at a *within*, *exclude* or *to* function;
- when an *object* that is a region by itself is loaded.

A late start misses a function that the loader calls during relocation, such as an IFUNC resolver. Use *yes* to measure one.

When instrumentation starts in mid-run, callgrind must learn which calls are already open. So profrun replays each thread's stack
to it, without running any of the program's code. This fails if the stack has a function without unwind tables, a JIT's frame, or
over 10,000 calls. A warning then names the cause, and *yes* avoids the replay.

If you choose the start yourself, callgrind cannot see a function that has already left the stack by a tail call. You get a
warning if that function was called directly, but not if it was called through a pointer or from another file.

## Estimates and upper bounds

A single function without inlined copies is measured with callgrind's *--toggle-collect*. The costs of the functions under it are
exact, but their call counts may include calls from outside the region.

For other regions, callgrind counts each function separately for each chain of 12 callers, or of *stacks* callers. The region's
total stays exact, but a function's cost is split in proportion in two cases. The field *estimated* says how much was split.

- The function lies deeper than that chain, and the same chain also reaches it from outside the region.
- An inlined copy calls the function, and the copy's host also calls it from outside the region.

The total itself is only an upper bound, with a warning, in these cases:

- *entry-depth* is too small to tell whether a call is nested.
- An inlined copy calls back into its own host.
- The same chain of callers reaches a host from inside and from outside the region.

callgrind charges a basic block when the next one starts. So a fork in a region changes the total by up to 8 instructions. A
signal, or a thread switch in a window, changes it by up to 24.

## Dumps and markers

callgrind's dumps are slow, and count towards *max-dumps*. One or two are needed for each window, each call under *skip* or
*count*, and each change of the open markers.

A single marker in a loop needs no more dumps after 64 changes. Its total stays exact, but its functions' call counts become upper
bounds. Markers that alternate or nest in a loop keep needing dumps, so measure one at a time with *-r* _NAME_.

If a program loads the marker library late, as Python does, its signal handlers are counted too, unless the profile names the
markers.

callgrind can crash on a symbol that is not ASCII. For a program with such a symbol, profrun refuses the keys that need dumps.

## What callgrind cannot count

Each of these gets a warning. If the run shows that a region lost calls or counts, the region's limits fail.

- A switch of stacks. profrun recognises the well-known switching functions. It detects others only if a region's function has
  line information, and is resumed while instrumentation is on.
- A *from* or *to* function that is entered while it is already running.
- Calls with no dump between them, which are kept or skipped together. These are calls under a *within* function that is already
  running, and a signal handler's calls during another call.
- A signal handler as the only region.
- A function of the same name in a plug-in, and a second copy of a library from *dlmopen*(3).
- An exec that bypasses libc, which loses the counts before it.
- Inlined copies outside the .text section.
- Debug information that valgrind cannot read, such as clang's DWARF 5 under valgrind 3.19, or that of *dwz -5*.
- Over 200 switches of instrumentation by the program's own macros, which are slow.
- AArch64, where callgrind is reported to miss some returns.

# DHAT

*engine: dhat* counts the heap with valgrind's DHAT, and counts no instructions. DHAT writes _dhat.out_ in the run folder, and
_dhat-N.out_ for a forked child. Load one into valgrind's _dh_view.html_ to see how long blocks live and how much they are used.

The events are those of *THE HEAP* in *profrun-regions*(7), with these differences:

- *peak* is what the region's blocks held when the whole program's heap was largest, which may be nothing. So only a whole-program
  region may have a limit on *peak*.
- An allocation belongs to a region if the region is on the stack. So another thread's work counts only if that thread runs one of
  the region's functions. Markers, *from*, *skip*, *count* and *threads: all* are refused.
- Calls are not counted. profrun sets a breakpoint through *vgdb*(1) to see whether a region ran.
- DHAT replaces the allocator. So a static program is refused, *realloc*(3) always moves the block, and *pvalloc*(3) or a *new*
  that throws ends the program. A Rust #[global_allocator] is seen only if it calls malloc.
- Stacks are cut at 500 calls. The limits fail for each region that may have lost allocations that way.
- A function that ends in a tail call is missing from the stack, so profrun restores it by reading the machine code. Where that is
  impossible, as with a function pointer, a warning says how many allocations are in doubt. Build with
  *-fno-optimize-sibling-calls*, or measure the caller.

# REAL TIME

XRay, uftrace and gprof measure the event *ns*. To see whether a change is really faster, time a region several times before and
after:

```
profrun --engine uftrace -f parse --repeat 9 -o before ./app
profrun --engine uftrace -f parse --repeat 9 -o after ./app
profrun diff before after
```

With *inner: no*, XRay and uftrace instrument only the functions that the regions name, and everything under those runs at full
speed. A whole-program region then means *main*.

With *inner: yes*, they time every call in a region, and keep stacks 32 deep unless you set *stacks*. This shows where the time
goes, but their own overhead can be most of it. Such a time is labelled *traced*, and a limit on it is refused.

The default is *no*. It is *yes* with *stacks*, with a limit on a function's calls, for a region that is a whole *object*, and for
a whole-program region that has no limit on its time.

## Noise

With *--repeat*, each region keeps its median run and an interval. The interval is the median's 95% confidence interval, widened
to at least the middle half of the runs. With up to 8 runs it is their whole range. Use at least 5 runs.

A change is _within noise_ if the two intervals overlap. *diff* says so, and such a change passes relative limits. A maximum, such
as *ns: 20ms*, is exceeded only if the whole interval lies above it. A note says when a limit passed only for that reason.

A baseline stores the interval, but a time is valid only for one machine under one load. *--against* measures both sides every
time.

## XRay

Build with clang or LDC, and with *-fxray-instrument -fxray-instruction-threshold=1*. XRay sees only the executable, not its
libraries.

XRay treats a tail call as the end of the caller. So profrun follows the call into the callee, and instruments the callee too. A
region's limits fail if the region ends in a way that profrun cannot follow:

- a tail call into a library;
- with *inner: no*, a tail call through a pointer, or an exception that leaves the region.

A final call of *free* or *delete* does not fail the limits, and its time is left out.

## uftrace

uftrace needs no special build: it patches the functions when the program starts. It cannot patch a very short function, or one
with a jump in or to its first bytes. *-fpatchable-function-entry=5* makes every function patchable. *check* and a run both ask
uftrace whether it can patch each region's function, without running the program.

uftrace also works with *-pg* and *-finstrument-functions*. Their hooks cost time even where nothing is recorded, so every time is
then labelled *traced*.

uftrace receives signals instead of the program, and passes on SIGINT and SIGTERM.

## gprof

Build with *-pg*. gprof samples every 10 ms, and estimates inclusive times. It loses some calls on threads and all of a child's
work, and writes nothing after a crash. Its call counts have 32 bits, so profrun warns if a run is long enough for them to wrap.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-regions*(7), *profrun-figures*(7), *valgrind*(1), *uftrace*(1), *gprof*(1)
