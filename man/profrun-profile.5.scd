profrun-profile(5)

# NAME

profrun-profile - the file that says what profrun measures

# DESCRIPTION

A profile is a YAML or JSON file. Every key is optional. A typical profile names a command, some functions and a limit:

```
command: [./app, input.txt]
regions: [parse_file, render]
reproducible: yes
limits: {Ir: +2%}
```

Run it with *profrun -p* _FILE_, or validate it with *profrun check -p* _FILE_. A region can also be narrower than a function:

```
regions:
  query:
    functions: [Db::query, "lookup_*"]
    within: Server::handle
    exclude: log_line
    limits: {Ir/call: +2%}
  loop: {lines: parser.c:120-160}
  steady: {from: warm_up_done, to: shut_down}
```

This page lists the keys. *profrun-regions*(7) says exactly what a region includes, and *profrun-gate*(7) explains limits.

# KEYS

## Regions and limits

*regions*: a mapping, or a list of function names
	Each value is a function name, a list of names, or a mapping; see *KEYS OF A REGION*. An empty value means the whole program.
	Without regions, profrun measures the program's markers, or else the whole program as one region named after the profile.

*toggle-collect*: names
	One region of these functions, named after the profile.

*harness*: auto, or a runner or a suite
	Makes each test or benchmark a region; see *profrun-suites*(7). The runners are ctest, meson, cargo and pytest. The suites are
	google-benchmark, criterion, googletest, doctest, catch2, libtest, cmocka, unity and check.

*one-process*: yes or no
	Runs all of a suite's tests in one process. By default each test has its own.

*warm-up*: a number up to 10,000
	How many iterations of a benchmark run before the measured one. The default is 1.

*limits*: a mapping
	Limits for every region, such as *Ir: +2%* or *peak: 4MiB*.

*ignore-below*: a number
	A smaller rise passes every relative limit, on any event and on calls. With 500, a test of 200 instructions may grow by 499.

## The program

*command*: a list
	The program and its arguments, used if the command line has none.

*build*: a list
	The command that builds the program from scratch, for *--against* and *history*. It runs in a private copy of the current
	folder, without a shell. For several steps, write [sh, -c, "cmake -B out && make -C out"].

*env*: a mapping
	Variables to set. The value *null* removes a variable.

*stdin*: a path
	The program's standard input.

*cwd*: a path
	The program's working folder.

*timeout*: a time
	How long each case may run, such as 90, 500ms, 10m or 1h30m.

*reproducible*: yes or no
	Gives the program a fixed environment, so that counts repeat. See *REPRODUCIBLE RUNS*.

*pass-env*: patterns
	Variables that *reproducible* lets through. Those of MPI and Slurm always pass.

*random*: system or fixed
	By default, profgrind fixes the keys of Rust's hash maps, and no other randomness. *system* leaves those keys random too.
	*fixed* makes *getrandom*(2) return the same bytes in every run, under any engine, unless the program is static.
	*This makes cryptography predictable.*

*children*: yes, no, or a mapping
	Which child programs to measure: all, none, or by default those that a region starts. Forks without an exec are always
	measured.

*children.skip*: patterns
	Programs that run outside valgrind, with everything that they start. A pattern without a slash matches the file name.

## Several inputs

*cases*: a mapping
	Runs the program once for each entry. A value is a list of arguments, or a mapping with the next five keys. A failing case
	does not stop the others.

*cases.command*: a list
	Replaces the command, even one from the command line.

*cases.args*: a list
	Added to the command.

*cases.env*: a mapping
	Added to *env*.

*cases.cwd*: a path
	Replaces *cwd*.

*cases.stdin*: a path
	Replaces *stdin*. With *-j*, a case without either key gets empty input.

*sizes*: a list
	Makes a case for each number, which replaces *{size}* in the command, *env*, *stdin* and *cwd*. See *profrun-growth*(7).

## What to count

*events*: heap, syscalls, cache, branches, bus
	What to count besides instructions (*Ir*). *heap* adds *bytes*, *blocks*, *peak* and *unfreed*. *syscalls* adds *sysCount*,
	and *sysTime* in microseconds. The other three use callgrind, and cannot be combined with *heap*.

*lead*: instructions or heap
	What reports show first. *heap* also turns on that event, and hides the counts of calls.

*detail*: instructions, jumps
	What to record besides lines. *jumps* uses callgrind.

*stacks*: a number
	Records call stacks to this depth, for exact flame graphs. Direct recursion is one frame. By default none are recorded.

*separate*: threads, processes, calls
	Writes a file for each of these, besides the region's total. With *calls*, the summary also shows the cheapest, the median and
	the most expensive call.

*max-dumps*: a number
	Stops the program with status 125 after this many dumps; the default is 20,000. A _dump_ writes out the counts so far. Each
	call under *separate: [calls]* takes one, and the program can request more.

*own-code*: paths
	The folders and files of your own source, such as [src/, include/]. Library code is charged to their lines. The default
	excludes the system's and the toolchain's files, and the caches of Cargo, Conan, vcpkg, dub, Spack and CMake's FetchContent.
	If the program was built in another folder, a relative path matches at any depth.

*instr-atstart*: auto, yes, no, or a mapping
	When counting starts. *auto* (the default) and *yes* both count the whole run, with the same results; *auto* is faster outside
	the regions. With *no*, *profrun ctl* or the program's callgrind macros must start counting.

*instr-atstart.function*: names
	Starts counting at the first call of one of these, for example to skip a warm-up. If a region's call is in progress then,
	profrun warns, and measures the rest of that call without adding it to *calls*.

*collect-atstart*: yes or no
	Set *no* if the program uses CALLGRIND_TOGGLE_COLLECT.

## The engine

*engine*: auto, profgrind, callgrind, dhat, gprof, xray or uftrace
	The tool that measures. *auto*, the default, chooses profgrind where possible. See *profrun-engines*(7), also for the next two
	keys.

*inner*: yes or no
	For XRay and uftrace: whether to time the calls inside a region too.

*entry-depth*: a number
	For callgrind: how many callers to search for an enclosing call of the same region. The default is 500.

*valgrind*: a path, or a mapping
	Which valgrind to run, and how.

*valgrind.path*: a path
	A valgrind of version 3.19 or later.

*valgrind.args*: a list
	Extra options. profrun accepts those for table sizes, debug information, simulated caches and more detail. It refuses those
	that conflict with its own, and warns about the rest. An option of callgrind's makes *engine: auto* choose callgrind.

## Files

*output*: a path, or a mapping
	Where runs are stored.

*output.dir*: a path
	The default is _profrun.out_.

*output.name*: a template
	The name of a region's file, from {region} and {profile}. The default is "callgrind.out.{region}".

*output.keep*: a number
	Keeps only this many of the profile's finished runs. By default all are kept.

*extends*: a profile
	Inherits from another profile, given by name or by a path relative to this file. This file's keys take precedence. *regions*,
	*cases*, *env*, *limits*, *output* and *valgrind* are merged entry by entry.

*description*: text
	A note for the reader.

*format*: 1
	The version of the profile format. A newer version is refused.

# KEYS OF A REGION

## The kind of region

*functions*: names
	These functions, their inlined copies, and everything that they call. Each instruction counts once, even with nesting or
	recursion. *calls* counts the outermost real calls, over all threads and processes.

*each*: names
	Like *functions*, but makes one region for each matching function, named after it. Overloads are named with their parameters.
	It is enough if one of the functions runs.

*lines*: FILE:FIRST-LAST or FILE:LINE, or a list of those
	The code of these lines, wherever it was inlined, and everything that it calls. FILE is the end of a path, and must match only
	one source file. This needs *-g*, and has no *calls*. Lines without code are refused.

*object*: a path, or the name of a linked library
	Matches functions only in this library, plug-in, or program that a script starts. By itself, it means every call into that
	file, except the loader's calls of constructors, destructors and IFUNC resolvers.

*from*: names
	A call of one of these opens a _window_, in which all threads count. A window may repeat, and *calls* counts the windows.

*to*: names
	A call of one of these closes the window. The program's exit or an exec also closes it, with a warning.

*marker*: a name
	The code between *profrun_begin* and *profrun_end*. See *profrun*(3).

## Refinements

*within*: names
	Counts only the calls that are made under one of these functions.

*exclude*: names
	Leaves out these functions, their inlined copies, and everything that they call.

*inlined*: yes or no
	With *no*, *functions* and *exclude* match only real calls.

*threads*: auto, own or all
	*auto*, the default, includes the work that a call hands to other threads. *own* counts only the calling thread. *all* counts
	every thread while the region is open.

*skip*: a number
	Leaves out this many calls at the start.

*count*: a number
	Measures only this many calls, after the skipped ones. Counting stops once every region has reached its count.

*optional*: yes or no
	Allows the region to measure nothing.

*limits*: a mapping
	Limits for this region. Each overrides the profile's limit of the same name.

# NAMES

Write a name as in the source. profrun looks it up in the program, its linked libraries, each *object*, and their separate debug
files.

|[ *Name*
:< *Matches*
|  foo
:  every overload, template instance, clone, alias and version
|  foo(int)
:  one overload
|  Box::grow
:  geo::Box::grow, unless a function has exactly that name
|  fmt::format
:  fmt::v9::format, in an inline namespace
|  std::string::append
:  that method of std::basic_string<char>, in either ABI; default template arguments are optional
|  Lexer::next
:  Rust's <Lexer as Iterator>::next
|  parse::{closure}
:  the Rust closures in parse, in either mangling
|  app.parse
:  D's app.parse(string)
|  solver::relax
:  a procedure of a Fortran module, in any letter case
|  "lookup\_\*"
:  \* and ? are wildcards, except in parameters and operator names
|  \_Z3fooi
:  a mangled name
|  0x1139
:  an address in the program or the *object*

Leave out the name of a C++20 module. profrun recognises an inline namespace by a version-like name, such as v9 or \_\_ndk1, or
from debug information. An IFUNC, such as *memcpy*, is measured in its implementations, which needs the library's debug symbols.

# REPRODUCIBLE RUNS

With *reproducible: yes*, the program's environment has only these variables, besides those of *env* and *pass-env*:

```
PATH=/usr/local/bin:/usr/bin:/bin
LC_ALL=C  TZ=UTC  PYTHONHASHSEED=0  OMP_WAIT_POLICY=passive
LD_BIND_NOW=1  MALLOC_ARENA_MAX=1
GLIBC_TUNABLES, set to select glibc's baseline routines
```

An active Python virtual environment stays first on PATH. Threads are scheduled fairly. Under profgrind, the stack starts at a
fixed address, and the program sees four processors and no control group. Counts still depend on the command line, and on whether
each stream is a file, a pipe or a terminal.

LD_BIND_NOW keeps the cost of resolving a library function out of the first region that calls it. Remove it with *env* if a
plug-in has undefined symbols that it never uses.

# SYNTAX

- Keys ignore letter case, and may have "\_" for "-".
- A single string may replace a list. It is never split at spaces.
- A number may be written 1500000, 1.5M or 1_500_000.
- Paths are relative to the folder in which profrun starts.
- Anchors and merge keys work. Keys that begin with *x-* are ignored, so they can hold anchors.
- The file is UTF-8, or UTF-16 with a byte-order mark. An invalid byte is an error, and an empty file gets a warning.
- In UTF-8, a no-break space may stand for a plain space. Inside a value it is kept.

For completion in an editor, a JSON Schema is installed as _share/profrun/profile.schema.json_.

A profile may have 1 MiB (8 MiB with aliases expanded), 32 levels of nesting, 16 files in a chain of *extends*, 1,000 regions and
10,000 cases. A region may match 5,000 functions.

# SEE ALSO

*profrun*(1), *profrun-regions*(7), *profrun-gate*(7), *profrun-engines*(7), *profrun-recipes*(7)
