profrun-engines(7)

# NAME

profrun-engines - measure a region's memory or its real time

# DESCRIPTION

An engine is the tool that measures. Choose it with *engine* in the profile, or with *--engine*. All engines write the same
run folder, and keep their own output beside the regions. *profrun check* says which can measure your regions.

|[ *Engine*
:< *Use it for*
:[ *Regions*
:< *Build with*
|  callgrind
:  exact counts of instructions, which repeat; CI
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

Only callgrind and dhat see inlined copies, and have *lines* and *children*. Only callgrind has *from*, *skip*, *count*,
*threads*, *events*, *detail*, *separate* and *harness*. An engine refuses a key that it cannot honour.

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

Each of these gets a warning:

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
pointer, or an exception that leaves the region. Each gets a warning, except a last call of *free* or *delete*, whose time is
left out.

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
