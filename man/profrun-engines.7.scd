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
:  exact counts of instructions, which repeat; CI
:  all kinds
:  nothing special
|  callgrind
:  the same with simulated caches and branches, more slowly
:  all kinds
:  nothing special
|  dhat
:  exact counts of allocations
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
*threads*, *events*, *detail*, *separate* and *harness*. An engine refuses a key that it cannot honour.

# PROFGRIND

profgrind is profrun's own valgrind tool. It knows the regions, and charges each instruction to them as the program runs. It
writes callgrind's format and gives callgrind's totals, so a baseline of either engine compares with a run of the other.

The default, *engine: auto*, is profgrind. It is callgrind in these cases:

- The profile has the event *cache*, *branches* or *bus*, the detail *jumps*, or one of callgrind's options in
  *valgrind.args*.
- The program is not for x86-64. A 32-bit child under *children* cannot be foreseen, and ends the run with status 125;
  set *engine: callgrind* for that.
- profgrind was not built for this version of valgrind. A note says so. Build profrun again, with
  *make VALGRIND=*_PATH_ if that valgrind is not the first on *PATH*.

To count, a valgrind tool adds code to the program, which is called instrumentation. If all regions are functions, lines or
objects on their own threads, profgrind drops it during long stretches in which none is open. That changes no count.
*instr-atstart: yes* keeps it on.

The tool's executable is linked with valgrind's core, and comes under valgrind's GPL.

# CALLGRIND

callgrind does not know what a region is. profrun steers it from outside, through *vgdb*(1), and sorts its counts afterwards.
That is slower than profgrind, and has the limits below.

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

# THE HEAP

*engine: dhat* runs the unmodified program under valgrind's DHAT. The ready profile *heap* has just that:

```
profrun -p heap -f parse ./app
profrun report --by own
profrun -p heap -f parse --limit blocks:0 --limit peak:4MiB ./app
```

|[ *bytes*
:< all that the region allocated
|  *blocks*
:  how many allocations it made
|  *peak*
:  what its allocations held when the whole program's heap was at its largest
|  *unfreed*
:  what they still held at the program's end

An allocation belongs to a region if the region is on the stack when it is made. So what the loader and the libraries allocate
at start-up counts only in the whole program, and another thread's work counts only if that thread runs one of the region's
functions. A region may have *within* and *exclude*. DHAT does not know when an allocation was made, so markers, *from*,
*skip*, *count* and *threads: all* are refused. It counts no calls, so limits on those are refused too.

A region that ran and allocated nothing has zeros, and passes *blocks: 0*. One that never ran exits 123. profrun tells the
two apart with a breakpoint, through *vgdb*(1).

Reports, the page, *diff*, baselines and *--against* work as for instructions; *-e* chooses the event. DHAT's own file is
_dhat.out_ in the run folder. Load it into _dh_view.html_, which comes with valgrind, to see how long blocks live and how
much they are used.

## What counts

*malloc*(3) and its relatives count, and so do *new* and Rust's default allocator. A size of 0 counts as 1. *realloc*(3)
counts as a new block of the new size, made by the code that calls it. DHAT by itself gives the same totals, but charges
them to the code that first allocated the block. So under profrun, realloc always moves a block.

Forked children are added, without what they inherited. Their files are _dhat-N.out_. The *peak* is that of the one process,
or with *merge* the one rank, where the region's is highest. It is never a sum. After *\_exit*(2) or a signal, libc's own
buffers count as *unfreed*.

A function that ends in a tail call is no longer on the stack while its callee runs. profrun reads the machine code, and puts
it back. Where a compiler has merged two calls into one, all goes to the line that it names.

Each of these gets a warning. After the last two, the regions that may lack allocations pass no limit.

- *A tail call that the code leaves open*, such as one behind a function pointer. The warning says how many allocations are in
  doubt. Build with *-fno-optimize-sibling-calls*, or measure the caller.
- *An allocator that DHAT does not see*: code that takes memory with *mmap*(2) or *sbrk*(2), as a garbage collector does, and
  Rust's #[global_allocator]. One that is named malloc, such as jemalloc's, is replaced and counted. A pool counts once, when
  it is allocated. One in a static array does not count, and gets no warning.
- *A stack of more than 500 calls*, or one that cannot be followed to its start.

A static program is refused, since DHAT cannot replace its malloc.

# REAL TIME

XRay, uftrace and gprof have the event *ns*. XRay and uftrace time every call in a region. That shows where the time goes,
but their own work at each call can be most of it. A warning says when it is likely over a tenth. To ask whether a change is
really faster, time only the region's entry and exit, several times:

```
profrun --engine uftrace --inner no -f parse --repeat 9 -o before ./app
profrun --engine uftrace --inner no -f parse --repeat 9 -o after ./app
profrun diff before after
```

With *inner: no*, only the functions that the regions name are instrumented, and all below them runs at full speed. For the
whole program, that is *main*. There are then no inner calls to report or to limit.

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

For *inner: no*, build without *-pg* and *-finstrument-functions*: those hooks take time even where nothing is recorded.

uftrace takes signals in the program's place, and passes on SIGINT and SIGTERM.

## gprof

gprof samples every 10 ms, estimates inclusive time, loses some calls on threads, loses all of a child's work, and writes
nothing after a crash. Its call counts have 32 bits, and a run that is long enough for them to wrap gets a warning.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *valgrind*(1), *uftrace*(1), *gprof*(1)
