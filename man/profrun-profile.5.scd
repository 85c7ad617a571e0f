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

The file is UTF-8, or UTF-16 with a byte-order mark. For any other encoding, the error gives the *iconv*(1) command that
converts it. In UTF-8, a no-break space that stands for a plain one is harmless, and one inside a value is kept.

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
	When callgrind begins to instrument. *auto*, the default, is a late start; see *profrun*(1). With *no*, the
	program's macros or *profrun ctl* must start it.

*instr-atstart.function*: names
	Begin when one of these is first entered, which passes over warm-up calls. A region that is open then is named in a
	warning.

*collect-atstart*: yes or no
	*no* is for programs with their own CALLGRIND_TOGGLE_COLLECT.

*events*: cache, branches, syscalls, bus
	What to count besides instructions (*Ir*). System calls add *sysCount*, and *sysTime* in microseconds.

*detail*: instructions, jumps
	What to keep besides lines.

*stacks*: a number
	Keep call stacks this deep in the regions' files, for true flame graphs. Without it, callgrind still tells 12 callers
	apart, to split the regions, and the files hold plain functions, as DHAT's do; XRay and uftrace keep 32.

*entry-depth*: a number
	How many callers to look through for an enclosing call of the same region. The default is 500.

*children*: yes, no, or a mapping
	Follow exec. It is on by itself when the program is a script, or does not link a region's *object*. Forked children are
	always measured. A program that a region starts is not part of that region, unless that is the whole program and this is
	on. A warning says so, and *no* silences it.

*children.skip*: patterns
	Programs to keep out of valgrind, with all that they start. A pattern without a slash matches the file's name.

*separate*: threads, processes, calls
	A file for each, beside the region's sum. With *calls*, the summary also gives the cheapest, median and most expensive call.

*max-dumps*: a number
	Stop the program, with status 125, after this many dumps. In a dump, callgrind writes out its counts so far, which is
	slow. Each window, each counted call and each change of marker takes one or two. The default is 20,000.

*command*: a list
	The program and its arguments, used when the command line has none.

*harness*: auto, google-benchmark, googletest, doctest, catch2, libtest or criterion
	The program is a suite, and each of its tests or benchmarks is a region; see *profrun-suites*(7).

*one-process*: yes or no
	Run all of a suite's tests in one process. By default each has its own.

*build*: a list
	The command that builds each side of *--against*, in the folder where profrun is started. No shell reads it; for several
	steps, write [sh, -c, "cmake -B out && make -C out"].

*cases*: a mapping
	Several inputs. Each value is a list of arguments, or a mapping with the next three keys. A failing case does not stop
	the others.

*cases.args*: a list
	Added to the command.

*cases.env*: a mapping
	Added to *env*.

*cases.stdin*: a path
	Replaces *stdin*. With *-j*, a case that has neither reads nothing.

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
	heap with the suite's main thread.

	LD_BIND_NOW keeps the cost of finding a library's function out of whichever region calls it first. If a plug-in has
	undefined symbols that it never uses, remove it with *env*. A run with *--baseline* takes that baseline's pins, so one of
	format 1 is still met without the last two variables. Save it anew, without *--baseline*, to get them.

*pass-env*: patterns
	Variables that *reproducible* lets through. Those of MPI and Slurm always pass.

*random*: system or fixed
	*fixed* makes *getrandom*(2) give the same bytes in every run, which pins Rust's hash maps. *It makes cryptography
	predictable.* It does not reach a static program.

*own-code*: paths
	The folders and files that hold your own sources, such as [src/, include/]. Library code is charged to their lines; see
	*profrun*(1). The default is all but the system's files, the toolchain's, and the caches of Cargo, Conan, vcpkg, dub, Spack
	and CMake's FetchContent. For a program that was built in another folder, a relative path matches at any depth.

*limits*: a mapping
	For every region. See *LIMITS*.

*output*: a folder, or a mapping
	Where runs go.

*output.dir*: a path
	The default is _profrun.out_.

*output.name*: a template
	A file's name, from {region} and {profile}. The default is "callgrind.out.{region}".

*output.keep*: a number
	Remove all but this many of the profile's finished runs. By default all stay.

*engine*: callgrind, dhat, gprof, xray or uftrace
	What measures: instructions, the heap, or real time; see *profrun-engines*(7).

*inner*: yes or no
	With *no*, XRay and uftrace time only a region's own entry and exit, so all below it runs at full speed.

*valgrind*: a path, or a mapping
	Which valgrind to run, and how.

*valgrind.path*: a path
	Version 3.19 or later.

*valgrind.args*: a list
	More options. Those that would undo profrun's own are refused. Those that size valgrind's tables, find debug information,
	shape the simulated caches or add detail pass, and any other gets a warning.

# KEYS OF A REGION

*functions*: names
	The region is these, their inlined copies, and all that they call. Each instruction counts once, however they nest or
	recurse. *calls* counts the outermost real calls, over all threads and processes. A signal handler is left out of the call
	that it interrupts. Its own calls count, except, with no *within*, a call of the very function that it interrupted.

*each*: names
	In the place of *functions*: a region for each function that matches, named after it, with this region's other keys.
	Overloads are named with their parameters.

*lines*: FILE:FIRST-LAST, or FILE:LINE; or a list of those
	The region is the code of these lines, wherever it was inlined, and all that it calls. FILE is the end of a source file's
	path, and must fit only one. This takes a build with *-g*. It has no *calls*.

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
	Closes it. The program's end, or an exec, closes it with a warning. callgrind does not see a *from* or *to* function that
	is entered while it is already running, so that gets a warning too.

*marker*: a name
	What lies between *profrun_begin* and *profrun_end*; see *profrun*(3). Markers cannot share a run with other kinds of
	region.

*threads*: own or all
	*all* counts every thread's work while the region is open, as a pool or an OpenMP loop needs. Calls that overlap make
	one window, with a warning. With this or *from*, OpenMP threads wait passively.

*skip*: a number
	Leave out the first so many calls, in the order in which they end. A call that forks is numbered then, and the child's
	part goes with it. Calls that callgrind cannot tell apart are kept or skipped together, with a warning: those under
	*within* of a function that is already running, and a signal handler's during another.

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

callgrind can crash on a symbol that is not ASCII, mostly one that begins so. In a program with one, profrun uses chains of
callers alone, and refuses *from*, *skip*, *count*, *threads: all* and *separate: [calls]*.

# INLINED CODE

With debug information (*-g*), profrun knows each instruction's function in the source, even after LTO. So an inlined
function can be a region, and the summary says how much of a region is in copies. Without it, only real calls count.

The compiler mixes a copy with the function that holds it, its _host_, and says which instructions are whose. So a copy
has no calls that could be counted. *calls*, *Ir/call* and the figures of *separate: [calls]* are those of the real
calls, as under *inlined: no*.

These need real calls. They warn of copies, and refuse a function that has nothing else: *within*, *from*, *to*, *skip*,
*count*, *threads: all*, *instr-atstart*, a limit on a function's calls, and every engine but callgrind and dhat. Copies do count
under a real call of a *within* function.

callgrind sums all that a host does for one chain of callers. So if a copy leads back to its own host, or a host is reached
from inside the region and from outside by the same callers, the total is an upper bound, and a warning says so. A callee
that the host also calls from outside the region is shared out, as described below; the total stays exact.

Instrumentation is on whenever a host is running. For a copy or a line in *main*, that is nearly all of the run.

gcc records no parameters for the copies of a static C++ function. If it has no real overload that shows which is meant,
all of them count, with a warning. So do all copies of one plain name, after *-g1* or *-gline-tables-only*. Code outside
the .text section cannot be matched, and gets a warning.

# LIMITS

The key is an event (*Ir*), an event per call (*Ir/call*), *calls*, or the calls of a function inside the region
(*calls(malloc)*). The value is a rise over the baseline (*+2%*) or a highest count (*1.5M*). Exceeding one exits 122.

A size may have a unit: B, KiB, MiB, GiB and TiB, or kB, MB, GB and TB, which are powers of 1,000. So may a time: ns, us, ms
and s. Examples are *peak: 4MiB* and *ns/call: 2.5ms*.

A function's name must match, as a region's must; where the program may load more code, it is a warning if it does not. Its
aliases count too, and so do an IFUNC's implementations, which *memcpy* shares with *memmove*.

Partial counts pass no limit: *diff* and *merge* exit 122 if the program failed or was stopped, in any case or rank, a
rank or a shard is missing, a region that is not *optional* measured nothing, or one rank is compared with a whole job.

Where copies do not count, a call that becomes inlined leaves the region, and takes its cost along. So there a relative
limit also fails, with 122, if the region's calls fell and its function is newly inlined; or if they fell by half, and it is
inlined somewhere or has no debug information. It fails too if the baseline counts copies and the run cannot, and a limit
per call fails if the last real call has become a copy.

A baseline that left a function's copies out, as those of format 1 and 2 do, is compared with the real calls alone, as long
as those have not become fewer. A note gives the cost of the copies. Save the baseline again to hold them to the limit too.

A region that the baseline lacks fails a relative limit, unless there is *--allow-new*, and one that the run lacks fails
any. Against the base, both pass.

A relative limit with no *--baseline* or *--against* is not checked, and a warning says so. So is a limit on a function's calls where
those are only upper bounds, one on calls that are not known, as in a file from another tool, one per call with no real
call, and one on *calls* that holds though inlined copies ran.

# HOW EXACT A REGION IS

A lone function with no copies is measured with callgrind's toggle, which makes it count only while that function runs.
For anything else, callgrind counts each function apart for each chain of callers, and profrun sorts those counts into
regions. The total is the sum of the calls that enter the region.

A function that lies more than *stacks* calls below the entry, and is also reached from outside by the same callers, is
shared out by proportion. The total stays exact, and *estimated* says how much of it was placed so. Under a toggle, such a
function's cost is exact, but its call count may include calls from outside. If *entry-depth* is too short to tell whether
a call is nested, the total is an upper bound, and profrun says so.

callgrind charges a block of code when the next one begins, so some events in a region move its total a little:

|[ a fork, or the end of a process
:< up to 8 instructions
|  a signal
:  up to 24, and 1 for each system call that it restarts
|  a switch of threads, in a window or with *threads: all*
:  up to 24
|  starting or joining a thread
:  up to 400, since libc's work depends on timing

callgrind takes a jump back to a function's first instruction for a call. profrun does not count those, unless the function
also calls itself. A stub in the PLT is charged to the line that calls it.

Each of these gets a warning:

- *A switch of stacks*, which callgrind cannot follow: *swapcontext*(3), Boost.Context, Go, Haskell and a few others are
  known by their functions. Any other shows only if a region's function has line information, and is resumed while
  instrumentation is still on.
- *A namesake in a plug-in*, where callgrind goes by name alone; *another copy* of a library than the one that was looked
  in; and *dlmopen*(3), whose second copy of a library has no names.
- *An exec* that does not go through libc, and loses the counts before it.
- *A system call* that valgrind refuses, so that the program takes another path.
- *A rep instruction* that is a quarter of a region or more: it counts once for each byte or word. This takes line
  information.
- *AArch64*, where callgrind is reported to miss some returns.

# SIZES

A profile may have 1 MiB, or 8 MiB with its aliases expanded; 32 levels of nesting; 16 files in a chain of *extends*; 1,000
regions; and 10,000 cases. A region may match 5,000 functions.

# SEE ALSO

*profrun*(1), *profrun-run*(5), *profrun-engines*(7), *profrun-recipes*(7)
