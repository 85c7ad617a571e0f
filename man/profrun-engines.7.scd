profrun-engines(7)

# NAME

profrun-engines - how profrun counts instructions, and measures memory or real time

# DESCRIPTION

An engine is the tool that measures. Choose it with *engine* in the profile, or with *--engine*. All engines write the same
run folder, and keep their own output beside the regions. *profrun check* says which can measure your regions.

|[ *Engine*
:< *Use it for*
:[ *Regions*
:< *Build with*
|  profgrind
:  exact counts of instructions and of the heap, which repeat; CI
:  all kinds
:  nothing special
|  callgrind
:  instructions, with simulated caches and branches; it is slower
:  all kinds
:  nothing special
|  dhat
:  the heap without profgrind, and how long blocks live
:  whole program, function, lines
:  nothing special
|  xray
:  real time and exact calls, at little cost
:  whole program, function, marker
:  clang or LDC: -fxray-instrument -fxray-instruction-threshold=1
|  uftrace
:  the same with gcc or GDC, and in libraries
:  whole program, function, marker
:  nothing, -finstrument-functions or -pg
|  gprof
:  long runs, where samples are enough
:  whole program, one marker
:  -pg

Only the first three see inlined copies, and have *lines* and *children*. Only the first two have *from*, *skip*, *count*,
*threads*, *detail*, *separate* and *harness*. An engine refuses a key that it cannot honour.

# PROFGRIND

profgrind is profrun's own valgrind tool. It knows the regions, and charges each instruction to them as the program runs. It
writes callgrind's format and gives callgrind's totals, so a baseline of either engine compares with a run of the other.

The default, *engine: auto*, is profgrind. It is callgrind in these cases, or DHAT if the profile counts the heap:

- The profile has the event *cache*, *branches* or *bus*, the detail *jumps*, or one of callgrind's options in
  *valgrind.args*.
- The program is not for x86-64 or AArch64.
- profgrind was not built for this version of valgrind. A note says so. Build profrun again, with
  *make VALGRIND=*_PATH_ if that valgrind is not the first on *PATH*.

To count, a valgrind tool adds code to the program, which is called instrumentation. If all regions are functions, lines or
objects, profgrind drops it during long stretches in which none is open. That changes no count.
It stays on with *instr-atstart: yes*, with the heap, and under *threads: auto* once the program has a second thread.

The tool's executable is linked with valgrind's core, and comes under valgrind's GPL.

## Whose work is it

Under *threads: auto*, a thread that a call starts works for that call until the call ends. For a thread that runs already,
profgrind needs two signs: the call, or one of its helpers, has woken it through a futex; and it, or another thread that runs the
same function, has ended a wait of the call's. Releasing a lock is neither. Work with only one sign is in doubt.

valgrind runs one thread at a time. So that those signs do not depend on chance, profgrind chooses which:

- Before a call, the other threads run until they wait, or prove to be busy.
- A call runs until it waits, but the others get a turn about every 1.6 million blocks of code.
- A helper that wakes its caller lets that run first.

Each of these orders is one that valgrind could have chosen, and each rule has a bound. So no program hangs by them, or computes
what it could not otherwise.

## AArch64

profgrind is built and counts there as on x86-64. But profrun cannot read that processor's machine code. So it refuses the name of an
IFUNC, does not know before the run of a program's CALLGRIND\_ macros, and *reproducible* does not pin which routines glibc picks.

# CALLGRIND

callgrind does not know what a region is. profrun steers it from outside, through *vgdb*(1), and sorts its counts afterwards.
That is slower than profgrind, and has the limits below.

## Threads and programs

*threads: auto* is *own*. A region that starts threads, or enters an OpenMP section, passes no limit until *threads* is chosen.
Work that it hands to a running pool is not noticed.

A program that a region starts is not part of it, unless it is the whole program and *children* is *yes*. Such a region passes no
limit, unless *children* is *no*. A function in another program needs its *object*.

## Late start

With *instr-atstart: auto*, instrumentation is switched on when a region's function is first entered, in each process by
itself. For an inlined copy or a line, that is the function that holds it. Totals and calls equal those under *yes*. It
begins earlier where it could not otherwise be exact, and _run.json_ and *-v* say where, and why:

- at the start, for a region that is the whole program, with *cache* or *branches*, for a program with callgrind's own
  macros, for copies in more than 2,000 functions, without a usable vgdb, and on processors other than x86-64;
- when a signal arrives, since callgrind cannot be switched on inside a handler;
- at a *within*, an *exclude* or a *to* function, and when a region's whole *object* is loaded.

A library function that the loader itself calls while it relocates the program, such as an IFUNC resolver, runs before
late start can see it. Use *yes* for those.

callgrind loses calls unless it knows those that are already open. So whenever instrumentation begins in mid-run, profrun
replays every thread's stack to it, which runs none of the program's code. A stack cannot be replayed if it has a function
with no unwind tables or a JIT's frame, or is more than 10,000 calls deep. A warning then names the cause, and *yes* needs
no replay.

A start that you choose cannot see a function that has already left the stack by a tail call. A warning names one that was
called directly, but nothing shows one that was called through a pointer or from another file.

## Shares and bounds

A lone function with no copies is measured with callgrind's toggle, which makes it count only while that function runs. Its
inner functions' costs are exact, but their call counts may include calls from outside.

For anything else, callgrind counts each function apart for each chain of 12 callers, or of *stacks*. A function that lies
deeper below the entry, and is also reached from outside by the same callers, is shared out by proportion. So is one that a
copy's host also calls from outside the region. The total stays exact, and *estimated* says how much of it was placed so.

The total is only an upper bound, with a warning, if *entry-depth* is too short to tell whether a call is nested, if a copy
leads back to its own host, or if a host is reached from inside the region and from outside by the same callers.

callgrind charges a block of code when the next one begins. So a fork in a region moves its total by up to 8 instructions,
and a signal, or a switch of threads in a window, by up to 24.

## Dumps and markers

In a dump, callgrind writes out its counts so far, which is slow. Each window, each call under *skip* or *count*, and each
change of the open markers takes one or two, and at *max-dumps* profrun stops the program.

After 64 changes, one marker in a loop takes none. Its total stays exact, but the call counts of its functions are labelled
as upper bounds. Markers that alternate or nest in a loop go on taking dumps; measure one at a time, with *-r* _NAME_. A
program that loads the marker library late, as Python does, has its signal handlers counted, unless the profile names its
markers.

callgrind can crash on a symbol that is not ASCII. In a program with one, profrun refuses the keys that take dumps.

## What callgrind cannot count

Each of these gets a warning. Where the run shows that a region lost calls or counts to one, that region passes no limit.

- *A switch of stacks.* Well-known ones are known by their functions. Any other shows only if a region's function has line
  information, and is resumed while instrumentation is on.
- *A from or to function* that is entered while it is already running.
- *Calls that no dump divides*, which are kept or skipped together: those under *within* of a function that is already
  running, and a signal handler's during another.
- *A signal handler* as the only region.
- *A namesake in a plug-in*, and the second copy of a library from *dlmopen*(3).
- *An exec* that does not go through libc, and loses the counts before it.
- *Inlined copies outside the .text section.*
- *Debug information* that valgrind cannot read, such as clang's DWARF 5 under 3.19, or that of *dwz -5*.
- *More than 200 switches* of instrumentation by the program's own macros, which are slow.
- *AArch64*, where callgrind is reported to miss some returns.

# DHAT

*engine: dhat* counts the heap with valgrind's DHAT, and no instructions. Its own file is _dhat.out_ in the run folder, and a
forked child's is _dhat-N.out_. Load one into _dh_view.html_, which comes with valgrind, to see how long blocks live and how much
they are used.

The events are those of *THE HEAP* in *profrun-profile*(5), with these differences:

- *peak* is what the region's blocks held when the whole program's heap was at its largest, which may be nothing. So a limit on it
  is refused, unless the region is the whole program.
- An allocation belongs to a region if the region is on the stack when it is made. So other threads' work counts only if they run
  one of the region's functions, and markers, *from*, *skip*, *count* and *threads: all* are refused.
- There are no calls to limit. profrun sees whether a region ran by a breakpoint, through *vgdb*(1).
- DHAT replaces the allocator. So a static program is refused, *realloc*(3) always moves a block, and *pvalloc*(3) or a *new* that
  throws ends the program. Rust's #[global_allocator] is seen only if it calls malloc.
- A stack of more than 500 calls is cut. The regions that may lack its allocations pass no limit.
- A function that ends in a tail call has left the stack. profrun reads the machine code, and puts it back. Where the code leaves
  that open, as behind a function pointer, a warning says how many allocations are in doubt. Build with
  *-fno-optimize-sibling-calls*, or measure the caller.

# REAL TIME

XRay, uftrace and gprof have the event *ns*. To ask whether a change is really faster, time a region several times:

```
profrun --engine uftrace -f parse --repeat 9 -o before ./app
profrun --engine uftrace -f parse --repeat 9 -o after ./app
profrun diff before after
```

Only the functions that the regions name are instrumented, and all below them runs at full speed. That is *inner: no*.

With *inner: yes*, XRay and uftrace time every call in a region. That shows where the time goes, but their own work at each call
can be most of it. Such a time is labelled *traced* wherever it stands, and a limit on it is refused.

*yes* is the default only where inner calls are needed: with *stacks*, a limit on a function's calls, or a whole *object*; and for
the whole program, unless its time has a limit. Under *no*, the whole program is *main*.

## Noise

With *--repeat*, each region keeps its median run, and an interval. That is the median's 95% confidence interval, but at
least the middle half of the runs. Up to 8 runs it is their whole range, and it takes 5 to mean much.

A change is *within noise* if the two intervals overlap. *diff* says so, and such a change exceeds no relative limit. A highest
time, such as *ns: 20ms*, is exceeded only if all of the interval is above it. Where a limit holds only for that reason, a
note says so.

A baseline stores the interval, but a time holds only for one machine, and for the load that it had. *--against* measures
both sides anew each time.

## XRay

XRay sees only the executable. It takes a tail call for the caller's end, so profrun follows it into the callee, and with
*inner: no* instruments that too. A tail call into a library cannot be followed. With *inner: no*, nor can one through a
pointer, or an exception that leaves the region. Then no limit passes. The exception is a last call of *free* or *delete*, whose
time is left out.

## uftrace

In a program with no hooks from the compiler, uftrace patches the functions as it starts. It cannot patch one that is very
short, or that has a jump in or to its first bytes. *check* and a run ask uftrace about each function that a region names,
and run none of the program for that. *-fpatchable-function-entry=5* makes room in every function.

For a time at full speed, build without *-pg* and *-finstrument-functions*. Those hooks take time even where nothing is recorded,
so with them every time is *traced*.

uftrace takes signals in the program's place, and passes on SIGINT and SIGTERM.

## gprof

gprof samples every 10 ms, estimates inclusive time, loses some calls on threads, loses all of a child's work, and writes
nothing after a crash. Its call counts have 32 bits, and a run that is long enough for them to wrap gets a warning.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *valgrind*(1), *uftrace*(1), *gprof*(1)
