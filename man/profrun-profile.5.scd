profrun-profile(5)

# NAME

profrun-profile - the file that names what profrun measures

# DESCRIPTION

A profile is YAML or JSON. Every key is optional, but a file with nothing in it gets a warning.

```
regions:
  parse: parse_file
  query:
    functions: [Db::query, "lookup_*"]
    within: Server::handle
    exclude: log_line
    limits: {Ir/call: +2%}
  loop: {lines: parser.c:120-160}
  steady: {from: warm_up_done, to: shut_down}
command: [./app, input.txt]
reproducible: yes
```

Keys take any letter case, and "\_" for "-". One string will do where a list is expected; it is never split at spaces.
Numbers may be written 1500000, 1.5M or 1_500_000. Anchors and merge keys work, and keys that begin with *x-* are ignored,
as a place to keep anchors. Paths are relative to the folder where profrun is started.

The file is UTF-8, or UTF-16 with a byte-order mark. Any other byte is an error, with its line and
column. In UTF-8, a no-break space that stands for a plain one is harmless, and one inside a value is kept.

For completion in an editor, the JSON Schema is installed as _share/profrun/profile.schema.json_.

# KEYS

*regions*: a mapping, or a list of function names
	Each value is a function's name, a list of names, or a mapping with the keys of a region. An empty one is the whole
	program. With no regions, the program's markers are the regions. If it has none, the whole program is one, named after
	the profile.

*toggle-collect*: names
	One region of these functions, named after the profile.

*extends*: a profile
	A path, relative to this file, or a name. This file's keys override its keys. *regions*, *cases*, *env*, *limits*,
	*output* and *valgrind* are overridden entry by entry.

*description*: text
	For the reader.

*format*: 1
	The version of this format. A newer one is refused.

*instr-atstart*: auto, yes, no, or a mapping
	When counting begins. *auto*, the default, and *yes* both count all of the run, and give the same figures; *auto* runs
	faster where no region is open. With *no*, the program's macros or *profrun ctl* must start it.

*instr-atstart.function*: names
	Begin when one of these is first entered, which passes over warm-up calls. A region that is open then is named in a
	warning. The rest of that call is measured, but is not among its *calls*.

*collect-atstart*: yes or no
	*no* is for programs with their own CALLGRIND_TOGGLE_COLLECT.

*events*: heap, syscalls, cache, branches, bus
	What to count besides instructions (*Ir*). *heap* adds *bytes*, *blocks*, *peak* and *unfreed*; see *THE HEAP*. System
	calls add *sysCount*, and *sysTime* in microseconds. The last three take callgrind, which cannot count the heap.

*lead*: instructions or heap
	What reports show first. *heap* adds that event, and shows no calls.

*detail*: instructions, jumps
	What to keep besides lines. *jumps* takes callgrind.

*stacks*: a number
	Keep call stacks this deep in the regions' files, for true flame graphs. Direct recursion is one frame. Without it, the
	files hold plain functions; XRay and uftrace keep 32.

*entry-depth*: a number
	Under callgrind, how many callers to look through for an enclosing call of the same region. The default is 500.

*children*: yes, no, or a mapping
	Which other programs to follow. By default, those that a region starts; see *OTHER PROGRAMS*. *yes* follows all, and so
	does a run of a script, or of a program that does not link a region's *object*. *no* follows none. Forked children are
	always measured.

*children.skip*: patterns
	Programs to keep out of valgrind, with all that they start. A pattern without a slash matches the file's name.

*separate*: threads, processes, calls
	A file for each, beside the region's sum. With *calls*, the summary also gives the cheapest, median and most expensive call.

*max-dumps*: a number
	Stop the program, with status 125, after this many dumps. Each call under *separate: [calls]* takes one, and so does each
	dump that the program asks for. callgrind takes more; see *profrun-engines*(7). The default is 20,000.

*command*: a list
	The program and its arguments, used when the command line has none.

*harness*: auto, or the name of a runner or a suite
	Each test or benchmark that the command runs is a region; see *profrun-suites*(7). The runners are ctest, meson, cargo and
	pytest. The suites are google-benchmark, criterion, googletest, doctest, catch2, libtest, cmocka, unity and check.

*one-process*: yes or no
	Run all of a suite's tests in one process. By default each has its own.

*warm-up*: a number up to 10,000
	How many iterations of a benchmark run before the one that counts. The default is 1.

*build*: a list
	The command that builds each side of *--against* from nothing, in its copy of the current folder. No shell reads it; for several
	steps, write [sh, -c, "cmake -B out && make -C out"]. With *harness*, ctest, meson and cargo need none.

*cases*: a mapping
	Several inputs. Each value is a list of arguments, or a mapping with the next five keys. A failing case does not stop
	the others.

*cases.command*: a list
	Replaces the command, even one on the command line.

*cases.args*: a list
	Added to the command.

*cases.env*: a mapping
	Added to *env*.

*cases.cwd*: a folder
	Replaces *cwd*.

*cases.stdin*: a path
	Replaces *stdin*. With *-j*, a case that has neither reads nothing.

*sizes*: a list
	A case for each of these numbers, which stands for *{size}* in the command, *env*, *stdin* and *cwd*. See *profrun-growth*(7).

*env*: a mapping
	Variables to set. The value *null* removes one.

*stdin*: a path
	The program's standard input.

*cwd*: a path
	The folder in which it runs.

*timeout*: a time
	Such as 90, 500ms, 10m or 1h30m. It holds for each case by itself.

*reproducible*: yes or no
	Pins what makes counts vary. The environment is only PATH=/usr/local/bin:/usr/bin:/bin, LC_ALL=C, TZ=UTC,
	PYTHONHASHSEED=0, OMP_WAIT_POLICY=passive, GLIBC_TUNABLES for glibc's baseline routines, LD_BIND_NOW=1 and
	MALLOC_ARENA_MAX=1. The simulated caches are 32 KiB, 32 KiB and 8 MiB, and threads are scheduled fairly. The command line
	and the kind of each stream still count. Under libtest, MALLOC_ARENA_MAX is left out, so that a test does not share its
	heap with the suite's main thread. An active Python virtual environment stays first on PATH.

	Under profgrind, the stack begins at a fixed address, and the program sees four processors and no control group.

	LD_BIND_NOW keeps the cost of finding a library's function out of whichever region calls it first. If a plug-in has
	undefined symbols that it never uses, remove it with *env*.

*pass-env*: patterns
	Variables that *reproducible* lets through. Those of MPI and Slurm always pass.

*random*: system or fixed
	By default, profgrind pins the keys of Rust's hash maps, and touches no other randomness. *system* leaves those keys random
	too. *fixed* makes *getrandom*(2) give the same bytes in every run, under any engine. *It makes cryptography predictable.* It
	does not reach a static program.

*own-code*: paths
	The folders and files that hold your own sources, such as [src/, include/]. Library code is charged to their lines; see
	*profrun*(1). The default is all but the system's files, the toolchain's, and the caches of Cargo, Conan, vcpkg, dub, Spack
	and CMake's FetchContent. For a program that was built in another folder, a relative path matches at any depth.

*limits*: a mapping
	For every region. See *LIMITS*.

*ignore-below*: a number
	A smaller rise exceeds no relative limit. With *ignore-below: 500*, a test of 200 instructions may grow by 499. It holds for
	every event, and for calls.

*output*: a folder, or a mapping
	Where runs go.

*output.dir*: a path
	The default is _profrun.out_.

*output.name*: a template
	A file's name, from {region} and {profile}. The default is "callgrind.out.{region}".

*output.keep*: a number
	Remove all but this many of the profile's finished runs. By default all stay.

*engine*: auto, profgrind, callgrind, dhat, gprof, xray or uftrace
	What measures: instructions, the heap, or real time; see *profrun-engines*(7). *auto*, the default, is profgrind
	wherever that can do the job.

*inner*: yes or no
	Whether XRay and uftrace time the calls inside a region too. That shows where the time goes, but adds to it. By default
	they do so only where the profile needs those calls; see *profrun-engines*(7).

*valgrind*: a path, or a mapping
	Which valgrind to run, and how.

*valgrind.path*: a path
	Version 3.19 or later.

*valgrind.args*: a list
	More options. Those that would undo profrun's own are refused. Those that size valgrind's tables, find debug information,
	shape the simulated caches or add detail pass, and any other gets a warning. One of callgrind's own makes *auto* take
	callgrind.

# KEYS OF A REGION

*functions*: names
	The region is these, their inlined copies, and all that they call. Each instruction counts once, however they nest or
	recurse. *calls* counts the outermost real calls, over all threads and processes. A signal handler is left out of the call
	that it interrupts. Its own calls count, except, with no *within*, a call of the very function that it interrupted.

*each*: names
	In the place of *functions*: a region for each function that matches, named after it, with this region's other keys.
	Overloads are named with their parameters. One that never runs is no fault if another does.

*lines*: FILE:FIRST-LAST, or FILE:LINE; or a list of those
	The region is the code of these lines, wherever it was inlined, and all that it calls. FILE is the end of a source file's
	path, and must fit only one. This takes a build with *-g*. It has no *calls*. Lines that have no code, as where the
	linker dropped it, are refused.

*inlined*: yes or no
	With *no*, *functions* and *exclude* mean real calls only.

*object*: a path, or the name of a linked library
	Only functions of this file count: a library, a plug-in, or a program behind a script. Alone, it means every call into
	the file, except the loader's calls of a library's constructors, destructors and IFUNC resolvers.

*within*: names
	Only calls that are made under one of these.

*exclude*: names
	Leave out these, their inlined copies, and all that they call.

*from*: names
	Opens a window over all threads. It may repeat, and *calls* counts the windows.

*to*: names
	Closes it. The program's end, or an exec, closes it with a warning.

*marker*: a name
	What lies between *profrun_begin* and *profrun_end*; see *profrun*(3). Only under profgrind can markers share a run with
	other kinds of region.

*threads*: auto, own or all
	*auto*, the default, includes the work that a call hands to other threads; see *OTHER THREADS*. *own* is only the calling
	thread's. *all* is every thread's while the region is open; calls that overlap then make one window, with a warning.

*skip*: a number
	Leave out the first so many calls, in the order in which they end. A call that forks is numbered then, and the child's
	part goes with it. With *threads: all*, calls that overlap are kept or skipped together, with a warning.

*count*: a number
	Keep the next so many. Once every region has its count, instrumentation goes off.

*optional*: yes or no
	It is no error if the region measures nothing.

*limits*: a mapping
	These replace the profile's limits on the same things.

# NAMES

Names are written as in the source, for C, C++, Rust, D and Fortran. They are looked up in the program, the libraries that
it links, each *object*, and their separate debug files.

|[ foo
:< every overload, template instance, clone, alias and version
|  foo(int)
:  one overload
|  Box::grow
:  geo::Box::grow, unless something has exactly that name
|  fmt::format
:  fmt::v9::format, in an inline namespace
|  std::string::append
:  that of std::basic_string<char>, under either ABI; default template arguments may be left out too
|  Lexer::next
:  Rust's <Lexer as Iterator>::next
|  parse::{closure}
:  the Rust closures in parse, under either mangling
|  app.parse
:  D's app.parse(string)
|  solver::relax
:  a procedure of a Fortran module, in any letter case
|  "lookup\_\*"
:  \* and ? are wildcards, except in parameters or an operator's name
|  \_Z3fooi
:  a mangled name
|  0x1139
:  an address, in the program or the *object*

A C++20 module's name is left out. An inline namespace is known by a name like a version's, such as v9 or \_\_ndk1, or else
from debug information. An IFUNC, such as *memcpy*, is measured in its implementations, which needs its library's debug
symbols.

A *coroutine*, or a Rust *async fn*, includes its body; a Rust function includes its async blocks too. There, *calls*,
*skip* and *count* count every entry: the call that makes it, unless that is inlined, each resumption, and in C++ its
destruction.

These get a warning, since the figure may not be the one that was meant:

- A function is *inlined* where real calls are needed, or the debug information that would show its copies cannot be read.
- A bare name also matches a function of the standard library, a system library or another crate. For *functions*, that is
  said only if it opened the region.
- A function was *folded* with an identical one, whose calls it then gets. A linker's folding is always seen. A compiler's is
  seen with debug information, and for rustc and LTO only where the source is still there and calls the other by name.
- A symbol holds the name, but does not demangle, as those of clang 19's constrained templates do not. One that is in no
  namespace or class is matched even so.

# INLINED CODE

With debug information (*-g*), profrun knows each instruction's function in the source, even after LTO. So an inlined
function can be a region, and the summary says how much of a region is in copies. Without it, only real calls count.

The compiler mixes a copy with the function that holds it, its _host_, and says which instructions are whose. So a copy
has no calls that could be counted. *calls*, *Ir/call* and the figures of *separate: [calls]* are those of the real
calls, as under *inlined: no*.

These need real calls. They warn of copies, and refuse a function that has nothing else: *within*, *from*, *to*, *skip*,
*count*, *threads: all*, *instr-atstart*, a limit on a function's calls, and gprof, XRay and uftrace. Copies do count
under a real call of a *within* function.

gcc records no parameters for the copies of a static C++ function. If it has no real overload that shows which is meant,
all of them count, with a warning. So do all copies of one plain name, after *-g1* or *-gline-tables-only*.

Debug information that *dwz*(1) has moved to a supplementary file is followed. If that file is missing, the region is refused.

# OTHER THREADS

A region includes the threads that a call starts, its OpenMP sections, and a pool that it wakes and waits for. It leaves out an
unrelated thread, and another thread's own call of the region. The summary says how much ran elsewhere:

```
hand_over: 1 call, 10,002,896 Ir
  10,001,974 Ir (100.0%) ran on other threads
```

Sometimes profrun cannot tell for whom another thread worked:

- The call woke it, and did not wait for it, as with a logger; or started it, and left it running.
- The pool also serves other threads meanwhile.
- The call or its helper waits by spinning, yielding or sleeping, as OpenBLAS does, or they speak through a pipe.

If that work is over 1% of the region and over 2,000 instructions, the summary shows the figure with it and without, and the
region passes no limit. Nor does one pass that spends over 1% spinning. Then say which you mean, with *threads: own* or *threads: all*.

Unless all regions have *threads: own*, an OpenMP program gets OMP_WAIT_POLICY=passive, since a thread that spins would be
counted. A value of your own is kept.

# OTHER PROGRAMS

A program that a region starts and waits for is part of the region, with its start-up. That holds for *system*(3),
*popen*(3), *posix_spawn*(3), and a fork with an exec. The summary says how much ran there.

In two cases the program's work is missing, and the region passes no limit. *children: no* or *children.skip* says that this is meant.

- The region does not wait for it. profrun does not either, and it goes on under valgrind.
- valgrind cannot run it, since it is setuid, 32-bit, or built with a sanitizer. It runs natively.

Where all programs are followed, a name is looked for in each of them. So a name that matches nothing shows only after the run,
as a region that measured nothing.

# THE HEAP

*events: [heap]* adds four figures to any kind of region. The ready profile *heap* has that, and leads with bytes:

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
:  the most that those held at once
|  *unfreed*
:  what they still held at the program's end

A block is the region's if it is allocated in the region, wherever it is freed. A size of 0 counts as 1, and *realloc*(3) as a
new block of the new size. A pool counts once, when it is allocated, and one in a static array not at all.

The program's own allocator runs, and is only watched, so *Ir* is the same as without the heap. profrun knows *malloc*(3) and
its relatives, *new*, the functions of jemalloc and mimalloc, and Rust's global allocator, linked statically or not. Python gets
PYTHONMALLOC=malloc, so that its objects show; that does move its *Ir*.

The *peak* is that of the one process, or with *merge* the one rank, where it is highest. It is never a sum, and the files of
calls, threads and dumps have neither it nor *unfreed*. After *\_exit*(2) or a signal, libc's own buffers count as *unfreed*.

A region passes no limit on the heap if it allocates unseen:

- It takes memory with *mmap*(2) or *sbrk*(2) by itself, as a garbage collector does.
- It has a Rust #[global_allocator] that is inlined, and calls none of the allocators above. Mark its methods #[inline(never)].

# LIMITS

The key is an event (*Ir*), an event per call (*Ir/call*), *calls*, or the calls of a function inside the region
(*calls(malloc)*). The value is a rise over the baseline (*+2%*) or a highest count (*1.5M*). Exceeding one exits 122.
The key *growth* takes an order, such as *n log n*; see *profrun-growth*(7).

A size may have a unit: B, KiB, MiB, GiB and TiB, or kB, MB, GB and TB, which are powers of 1,000. So may a time: ns, us, ms
and s. Examples are *peak: 4MiB* and *ns/call: 2.5ms*.

A function's name must match, as a region's must; where the program may load more code, it is a warning if it does not. Its
aliases count too, and so do an IFUNC's implementations, which *memcpy* shares with *memmove*.

A run, *diff* and *merge* give the same verdict on the same figures, whether those are in a run folder or a baseline. Only
*growth* needs a run folder.

## Noise that is set aside

The same call of *strcmp* can cost a quarter more when an unused string has moved its data, and *malloc* costs what the heap's
past makes it. So for libc's string, memory and allocator routines, profgrind also counts their work: the calls, and the bytes
that each had to examine or write, up to the terminator, the match or the first difference. For the allocator, those are the
sizes that were asked for.

A relative limit on *Ir* judges a routine's cost only as far as its calls or its bytes moved. The rest of its change is set
aside, up or down, and so is the loader's lazy binding. *Ir* stays the true count, and the verdict says what was set aside.
Twice the calls, twice the bytes, or a *memchr* whose match comes later still fail.

All else is judged whole: other functions of libc, a routine that the region names, and an allocator that is not libc's. So is
everything, if a side was measured by callgrind or by an earlier release.

Two causes of noise are named, but still fail: a function that reads the clock, and a rise that is all in Python's garbage
collector.

## Lost work

Counts that lack some work would be under any limit, so they pass none, and the status is 122. That holds for all regions if the
program failed or was stopped, in any case or rank; if the run was interrupted; if a rank or a shard is missing; and if one rank
is compared with a whole job. It holds for one region if:

- it measured nothing, and is not *optional*;
- it may lack the work of other threads or programs, and *threads* or *children* does not say that this is meant;
- a process lost its counts, or the program switched counting off or zeroed it unasked;
- the engine could not follow its calls; or, for a limit on the heap, see its allocations.

The message gives the cause and the remedy. What is only possible, as with missing debug information, is a warning, and limits
hold. Each cause is printed once, with the number of its regions.

## Another method

A result records how it was measured. Where the baseline's method differs and that moves a region's figures, up or down, no
relative limit passes. The message says what differs, and *profrun accept* makes the run the new baseline.

|[ *What differs*
:< *It counts as having moved the figures if*
|  whether inlined copies count
:  copies ran on one side, and may have on the other
|  what *reproducible* pins
:  the cost of library code changed
|  *threads*, *children*
:  a total changed, and other threads or programs may be in it
|  *inner*, iterations of warm-up
:  a total changed
|  the meaning of *peak*
:  the peak changed; this bars only a limit on it

Nor does one pass against a baseline that lost work. Another compiler, libc or valgrind is only a note, since it changes what the
program really costs.

Where copies do not count, a call that becomes inlined leaves the region, and takes its cost along. So there a relative
limit also fails if the region's calls fell and its function is newly inlined; or if they fell by half, and it is
inlined somewhere or has no debug information. A limit per call fails if the last real call has become a copy.

## What is missing

A region that the baseline lacks fails a relative limit, unless there is *--allow-new*, and one that the run lacks fails
any. Against the base, both pass.

A relative limit with no *--baseline* or *--against* is not checked, and a warning says so. So is a limit on a function's calls where
those are only upper bounds, one on calls that are not known, as in a file from another tool, one per call with no real
call, and one on *calls* that holds though inlined copies ran.

# HOW EXACT A REGION IS

Every instruction is charged to its regions as it runs, so totals, each function's cost and its calls are exact, and depend
on no timing of profrun's. *profrun-engines*(7) has the exceptions under callgrind.

- A stub in the PLT is charged to the line that calls it, and a function's cold part to the function.
- A jump to a function's entry is a call, unless it is the function's own loop. A jump into the middle of another is not,
  and that code counts as the jumping function's.
- All code that is in no file, such as a JIT's, is one function: "(generated code)".
- The last few instructions before a thread exits, and those between the last branch and a fault, are not counted.
- The program itself may vary. A system call that a signal interrupts runs again, and libc's work to start or join a thread
  varies by up to 400 instructions.

## Fibers

Fibers, generators and *swapcontext*(3) are followed, whatever code switches the stacks. A call that is suspended counts
nothing meanwhile, and is still one call.

A fiber's work is also in the regions that are open in the code that made it, while that code waits for it. Otherwise it is
in those that are open on its thread's own stack. So a generator is part of the region that runs it, and a scheduler's
region has all of its fibers, but fibers that switch to one another are not part of each other.

## Warnings

Each of these gets one:

- *Stacks that are copied or moved*, as by Go, Haskell and split stacks. A region in which that happens passes no limit.
- *Another copy* of a library than the one that was looked in. The region passes no limit.
- *A system call* that valgrind refuses, so that the program takes another path.
- *A rep instruction* that is a quarter of a region or more: it counts once for each byte or word. This takes line
  information.

# HOW LARGE A PROFILE MAY BE

A profile may have 1 MiB, or 8 MiB with its aliases expanded; 32 levels of nesting; 16 files in a chain of *extends*; 1,000
regions; and 10,000 cases. A region may match 5,000 functions.

Under profgrind, a thread may have 33,554,432 calls open, and each of a process's tables, such as that of its blocks of code
or of its functions' contexts, 67,108,864 rows. Past either, the run ends with status 125.

# SEE ALSO

*profrun*(1), *profrun-run*(5), *profrun-engines*(7), *profrun-recipes*(7)
