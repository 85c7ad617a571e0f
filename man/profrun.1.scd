profrun(1)

# NAME

profrun - measure the regions of a program that matter

# SYNOPSIS

*profrun* [*-p* _PROFILE_] [_OPTION_...] [*--*] [_PROGRAM_ [_ARG_...]]

*profrun* _VERB_ [_OPTION_...] [_ARG_...]

# DESCRIPTION

profrun runs an unmodified program once, under valgrind, and leaves one exact callgrind file for each region
that a profile names. A region is a part of the program, such as a function with all that it calls. Begin with
*profrun-tutorial*(7). See *profrun-profile*(5) for profiles, *profrun-suites*(7) for tests and benchmarks,
*profrun-engines*(7) for how it counts and for memory and real time, and *profrun-run*(5) for what a run leaves.

A verb counts only as the first argument. For a run, *check* and *init*, options end at _PROGRAM_. _RUN_ is a run
folder. It defaults to the latest under _profrun.out_, or with *-p* to that profile's latest. _FILE_ is any file in
callgrind format, plain or gzip-compressed.

A run prints its summary on standard error. The other verbs print on standard output.

# VERBS

*check* *-p* _PROFILE_ [_PROGRAM_]
	Validates the profile. Shows what each name resolves to, where it is inlined, and which engines can measure these
	regions, with what the others need.

*list* _PROGRAM_ [_PATTERN_]
	Lists the functions of the program and of its own libraries, and marks those that are inlined. With a pattern, it searches
	the system's libraries too, and what was inlined from their headers.

*init* _PROGRAM_ [_ARG_...]
	Runs the program once, and prints a profile with its main phases as regions. The program's own output goes to
	standard error.

*report* [_RUN_|_FILE_...]
	Prints each function's own (self) cost, its inclusive cost with all that it calls, its calls, and the cost per call.
	Inclusive cost counts recursion once. Where a cycle of
	calls leaves it unknown (by file or object, through an inlined copy, or in a file that does not mark recursion), it is an
	upper bound, shown with "≤".

*annotate* [_RUN_|_FILE_] [_FUNCTION_]
	Prints your costliest lines, and then source with each line's cost and calls, your own files first. Recursive calls nest,
	so their cost is an upper bound. Inlined code stands under its own file, and as a call where it was inlined. If the run had
	*detail: [instructions]*, it adds disassembly from *objdump*(1).

*export* *--format* _F_ [_RUN_|_FILE_]
	Writes *html* (see *THE PAGE*), *svg* (a flame graph), *folded*, *speedscope*, *dot*, *bencher* or *github*.
	Stacks are true ones if the profile has *stacks*. Otherwise they are inferred, and the output says so.

*diff* _OLD_ [_NEW_]
	Compares runs, files or baselines by region, by your own lines, and by function and line. *--format* also takes *html*, and
	*svg* for a differential flame graph. With *-p*, it applies that profile's limits. Functions are matched despite other
	paths, addresses, clone suffixes and Rust hashes. Functions without symbols count as one for each object. One that
	vanished and one that is new are shown as renamed if they have the same file and calls, and either the same name but for
	its parameters, or mostly the same lines with the same costs. _OLD_ may be *base*, for that of the last *--against*.

*history* _RANGE_ [*--* _PROGRAM_ [_ARG_...]]
	Builds and measures a range of commits, and shows each region's trend and the commits that moved it. See *profrun-history*(7).

*accept* _BASELINE_ [_RUN_]
	Makes a finished run the baseline, whatever its limits said. _RUN_ defaults to the latest of the baseline's own profile. A run
	that failed or was interrupted is refused. One of only some regions replaces only those, and so does *-r*. A comparison
	suggests this when a region has fallen by 5% or more.

*merge* *-o* _DIR_ _RUN_...
	Sums the ranks of a job, or gathers the cases or tests of shards. A folder of ranks stands for all of them. If a rank or a shard
	is missing, it names it, writes the partial result, and exits 125. If a region measured nothing in all of them, it
	exits 123. _DIR_ may hold an earlier result of *merge*, but no other run.

*ctl* *start*|*stop*|*dump* [_LABEL_]|*zero*|*status* [_RUN_]
	Steers a running job. See *STEERING A SERVER*.

# OPTIONS

*-p*, *--profile* _PROFILE_
	A path, or a name. A name is looked up in _profiles/_, from here up to the repository's root; then in
	_$XDG\_CONFIG\_HOME/profrun/_; then among the ready profiles: *whole*, *cache*, *branches*, *allocator* and *heap*.

*-f*, *--function* _NAME_
	A region of that function, added to the profile's; with *--harness*, one in each test. May repeat.

*-r*, *--region* _NAME_
	Only this region, or these tests of a suite; where the profile has none, only this marker. May repeat.

*-o*, *--output* _PATH_
	The run folder itself. An earlier run in it is replaced, unless this one is cut short; see *profrun-run*(5). For *export*,
	*diff* and *history*, the file to write; see *FILES THAT ARE WRITTEN*.

*-n*, *--dry-run*
	Prints a command line for the profile, quoted for a shell, and runs and writes nothing. The command runs by itself, so in the place
	of profgrind it has plain callgrind, without the options for late start and inlined code. *-v* on a real run prints
	what ran.

*--instr-atstart* *auto*|*yes*|*no*|*function:*_NAME_, *--engine* _NAME_, *--inner* *yes*|*no*, *--timeout* _TIME_
	Override the profile. For *ctl*, *--timeout* is the deadline: 30 seconds by default.

*--harness* _NAME_, *--one-process*
	A region for each test or benchmark of ctest, meson, cargo, pytest or a suite; see *profrun-suites*(7).

*--against* _REF_, *--build* _COMMAND_
	Compare with the merge base of HEAD and _REF_; see *AGAINST THE BASE*. _COMMAND_ overrides the profile's *build*, and is
	split at spaces. ctest, meson and cargo need none.

*--step* _PERCENT_
	For *history*: measure only as many commits as it takes to find each step of this size.

*--sizes* _N_,_N_,...
	Run once for each size, which stands for *{size}*, and show how each region grows; see *profrun-growth*(7).

*--limit* _LIMIT_
	A limit for every region, such as Ir:+1%, as in the profile's *limits*. May repeat.

*--allow-new*
	A region that the baseline lacks is reported, and passes relative limits.

*--summary* _FILE_
	For a run and *merge*: also write the verdict to _FILE_, in Markdown. The file is emptied first, so it never holds an
	earlier run's result. If profrun cannot do its job, the file says why.

*--baseline* _B_, *--save-baseline* _B_
	Compare with, or store, a baseline. _B_ is a path if it ends in _.json_ or holds a slash, and otherwise a name.
	*--baseline* takes a run folder too. A run that was interrupted, or whose status is not 0, never replaces a baseline. A run
	of only some regions, cases or programs replaces only those.

*--case* _NAME_, *-j*, *--jobs* _N_, *--shard* _I_/_N_
	Choose cases; run _N_ cases, tests or commits at once; take every _N_\th, beginning with the _I_\th, counted from 1.

*--repeat* _N_
	Runs _N_ times, keeps the first run, and shows the spread and the functions that vary. Of a time, it keeps the median
	run and an interval; see *profrun-engines*(7). Standard input is rewound if it is a file.

*--format* *text*|*json*|*csv*|*markdown*
	For every verb that prints a table. Text shortens names to fit the terminal, or 200 columns in a pipe; *COLUMNS* sets
	another width. Very long names are shortened in messages too. JSON and CSV keep them whole, and give sizes in
	bytes and times in nanoseconds.

*--by* *function*|*source*|*own*|*file*|*object*
	What the rows of *report* and *diff* are; see *READING OPTIMISED CODE*. For calls, trees and flame graphs, *function* leaves
	out the inlined frames. The page opens with these rows.

*--sort* _KEY_, *-e*, *--event* _EVENT_
	_KEY_ is *self*, *inclusive*, *calls*, *name*, or an event; for *report* also *per-call*, and for *diff* *percent*. *diff*
	sorts by the size of the change. With *events*, there are derived ones: *I1-miss*, *D1-miss*, *LL-miss*, *branch-miss*, and
	*cycles*, which counts 1 for a first-level hit, 5 for a last-level hit and 35 for memory.

*--threshold* _PERCENT_, *--top* _N_
	Leave out what is cheap, or for *diff* what changed by less than that share of the region. Text shows 25 functions by
	default; JSON and CSV show all.

*--callers* _NAME_, *--callees* _NAME_, *--tree*
	Show a function's relations, or the call tree.

*--hide* _PATTERN_
	Folds matching functions into their callers: exactly where *stacks* tells the callers apart, and otherwise by
	proportion. The pattern is a name as in a profile, so it does not match types. May repeat.

*--source-map* _OLD_=_NEW_, *--context* _N_
	Find the sources of folder _OLD_ in _NEW_; show _N_ lines around each line with cost.

*--pid* _PID_
	For *ctl*: steer only this process.

*-q*, *--quiet*, *-v*, *--verbose*, *--color*[=*auto*|*always*|*never*], *-h*, *--help*, *--version*
	*-q* drops the summary, but not warnings. *-v* gives a gate's summary and all its details. *NO_COLOR* is honoured.

# FILES THAT ARE WRITTEN

An option whose value is forgotten takes the next word. So *--summary*, and *-o* for *export*, *diff* and *history*, refuse to replace an
input of the command, a program, a profile, a baseline, a callgrind file, or any file of a run. A baseline replaces only a
baseline, and a run only a run that is not its *--baseline*.

# THE VERDICT

A run with limits or a baseline is a gate. It prints the regions that moved most, what failed and why, and one line that says
"passed" or "failed". That fits a screen, however many regions there are; *-v* and *diff* have the rest.

```
limit exceeded: region 'parse': Ir is 700,805, against 673,272 in the baseline (+4.09%); the limit is +1%
  p.c:9  +26,698  memchr 0 → 1,000 calls  (in parse)
    edited: if (memchr(s, 1, n))
  the same cause exceeds 17 more limits, in 'load', 'check', 'merge' and 14 more
```

The edited lines that grew come first, each with all that it calls. Neighbouring edited lines count as one edit, less what
they replaced. If no edit explains the rise, as when a macro has changed, the other lines that grew follow.

Lines are paired by their text, of which a run and a baseline keep a short hash; spaces do not count. In a library, and in two
runs of one build, line N is line N. A source that is missing, or newer than the program, has no known text. Its lines are then
paired only if the function ran the same ones, all moved by one distance, and are otherwise shown as the function's.

The verdict also tells what it does not cover:

- changed functions that no region ran;
- a path for AVX-512 in your own code, since valgrind runs another;
- regions without debug information, in which only real calls were counted.

*profrun-profile*(5) says what a limit sets aside as noise.

In Markdown the verdict comes first. One table follows, with a mark for each region that moved, and the details are folded.
Regions that did not move share a line. It is cut to fit a comment on GitHub, unless *diff* has *--top 0*.

# AGAINST THE BASE

```
profrun -f parse --against main --build make --limit Ir:+1% ./app input.txt
```

This builds and measures your work tree, with what is not committed, and the merge base of HEAD and main. It then applies the
limits. The program runs on both sides, and so prints twice.

A region that the base lacks is reported as new, and passes relative limits. So does a test or a case that fails only there.
One that is gone is reported too. A new and a vanished region with the same figures are shown as renamed.

## Each side has its own code

Each side is built from nothing, in a private tree, so no cache or object of an earlier build is on either. *build* must
therefore do all that a fresh clone needs. Your side gets the tracked files as they are now, and untracked ones that are neither
ignored nor left by a build. The base is checked out with your repository's settings, filters and submodules.

The trees are under *TMPDIR* or _/tmp_, and their paths have the same length, since counts depend on that. Paths into your tree
are turned into each side's own: in the command, the profile and the environment, but for *HOME*, *TMPDIR* and the homes of
tools. The numbers of *lines* follow the diff. The run's files name your own sources.

Your index and branches are never written, no hook runs, and the trees are removed even if profrun is killed. What the program
writes in its tree goes with that, but for files that the command names. The base is built first, so a build that writes outside
its tree leaves your code there.

## Both have the same data

After its build, each side gets a copy of your untracked and ignored files, other than programs and libraries. A file or folder of
more than 64 MiB or 2,000 files is only linked. Standard input is rewound if it is a file, and is otherwise empty; a pipe with data in it is refused.

If you have changed a tracked file of data that the program reads, the base gets your version too, and a note says so. Sources
and scripts are each side's own.

## What is never a pass

These exit 125:

- A shallow clone that cannot show the merge base, a missing *build*, and a side that does not build or lacks the program.
- A program that lies outside the tree, and is not the system's.
- A base that takes a source, a script or an object from your tree; and sides that share what they build.
- An input outside the tree that changed between the two runs.

A base whose program fails everywhere exits 122, if there are limits. A library that both sides run from your tree, and that has
no source there, gets a note: no change to it can show.

## The base is kept

Its result is in _profrun.out/PROFILE/bases_, and two gates that want the same one take turns. It is used again for the same
commit, profile, command, fingerprint and program environment, and the usual variables of a build, such as CC and CFLAGS, while
every file that it read is unchanged. In CI that takes *reproducible*, since the environment differs in each job.

What the build takes from outside the tree must be unchanged too: the headers that the debug information names, and the code of
static libraries. Without *-g*, all code counts as that. A header that has only macros is named only under *-g3*.

Only profgrind sees which files a program opens. Under another engine, the inputs are those that the command names, and the base
is measured each time.

# READING OPTIMISED CODE

In an optimised build, most functions of the source are inlined, and most cost lies in libraries. With *-g*, a run keeps
what two more views need in its regions' files, so they still work after the program is rebuilt.

*--by source* has a row for every function of the source, inlined or not. A copy has no calls, so a function with copies has
no cost per call. Call trees, callers, callees and the html, svg, folded and speedscope exports show the copies too, marked
"[inlined]". The system's libraries keep their real functions.

*--by own* has a row for each line of your own code, charged with all the library code under it, whether that was inlined or
called. *own-code* in the profile says what is yours. The summary, *annotate*, *diff* and a failed limit lead with these:

```
w.cc:4  +1,975,270  malloc 0 → 10,000 calls, free 0 → 10,000 calls  (in work)
```

The rows add up to the region's total. A callback, such as qsort's comparison, stays on its own lines; where several lines
call library code that calls back, they share that code by proportion. An instruction with no line is put on its function's
first. A line has led to the library functions that it calls, such as *strtod*, and not to their insides. Only the language's own
library is looked through, as from a std::string to *malloc*, and only where the count is certain.

A baseline holds both views. *--hide*, *--sort inclusive*, and *--by file* or *object* need two run folders.

# THE PAGE

*export --format html* writes one file, which needs no network. It has the regions, the rows of *--by own*, *source* and
*function*, the source, a flame graph, callers and callees, and for a region with sizes a plot of its growth. All of it follows the event that you choose. A rate, such as
*D1-miss*, stands beside the misses that it counts. The address holds the view, so Back works, and a link leads to the same
place. The key */* goes to the search, which looks for each of your words in the whole of a name.

*diff --format html* opens with the verdict, and gives each region, function and line its old cost, its new cost and the
change. Lines that have only moved show no change. The source is that of _NEW_, so a line that is gone is only in the table,
marked "[old line]". The page sorts for itself, and ignores *--sort*, *--top* and *--threshold*.

A differential flame graph, there or as *svg*, colours each path by the change in its total. A baseline has no stacks. Against
one, only a function with a single frame is coloured, by its own cost.

To stay small, the page keeps 6,000 rows of each kind, 40,000 frames and 1.5 MB of source, shared among the regions, and at
least 100 rows for each. It keeps what costs most or changed most, and says what it left out.

# EXIT STATUS

The program's own failure wins over 122 and 123. If a signal killed it, profrun collects, and dies of the same signal.

|[ *122*
:< A limit was exceeded, or cannot pass: work was lost, or the baseline does not compare
|  *123*
:  A region measured nothing, and is not *optional*
|  *124*
:  The time-out passed; what was measured is kept
|  *125*
:  profrun could not do its job
|  *126*, *127*
:  The program cannot be run, or was not found

# THE PROGRAM'S VIEW

Arguments, streams, the terminal and signals belong to the program, and nothing goes through a shell. These things differ
from a plain run:

- valgrind and some engines add to *LD_PRELOAD*. *DEBUGINFOD_URLS* is removed, since valgrind can wait minutes for that server.
  *PROFRUN_MARKERS* is set for a program that may use markers. _.valgrindrc_ and *VALGRIND_OPTS* are ignored.
- valgrind does not stop for Ctrl-Z, so at a terminal the program starts with SIGTSTP ignored, and profrun stops it.
- A time-out sends SIGTERM. Two seconds later profrun saves the counts, and sends SIGKILL. Three Ctrl-Cs within three seconds
  do the same.
- profrun waits for background processes that are measured, until Ctrl-C or the time-out. Once all have ended,
  SIGINT and SIGTERM end profrun itself, and a run that is not stored by then is lost.
- The main thread's stack is that of *ulimit -s* when profrun starts, up to 32 GiB, or 64 MiB for a 32-bit program.
  *--main-stacksize* in *valgrind.args* overrides that.
- A script is started through the interpreter on its first line. Under valgrind 3.19, the interpreter of a script that a
  child starts may not find libraries by *$ORIGIN*.
- valgrind keeps the 12 highest descriptors for itself. In another program that is followed, the hard limit on descriptors
  is lowered to the soft one plus those.
- After two seconds, a terminal's last line shows the elapsed time, unless *-q* is given.

The engine's raw output and vgdb's FIFOs live in a private folder under *TMPDIR*. A program that changes its user cannot
write there, so start profrun as that user. If profrun is killed, a helper ends valgrind's processes and removes the
folder.

# STEERING A SERVER

Run the server with *instr-atstart: no*. Then, from another shell:

```
profrun ctl start
./load-script
profrun ctl dump under-load
profrun ctl stop
```

*ctl* steers one job with all its processes. It finds the run in progress under _profrun.out_; if there are several, or
the run has *-o*, name its folder. *dump* writes what was measured since the last dump to a file with that label, at once.
*zero* drops it instead. The region's total is all that was not dropped.

A run that is ended by Ctrl-C or SIGTERM counts as interrupted, unless *ctl stop* came first, or every region had its *count*.

For *dump* and *zero*, and under callgrind for all of these, a blocked process is woken through *ptrace*(2), and its blocked call may fail with EINTR. profrun cannot attach to a
program that it did not start.

# MPI AND SLURM

Put profrun behind the launcher: *mpirun -n 4 profrun -p hot.yaml -o* _DIR_ *./app*. Each rank, known from the variables
of Open MPI, PMI, PMIx or Slurm, writes _DIR_/rank-_N_. Ranks share no lock and need not share a host. Then
*profrun merge -o* _TOTAL_ _DIR_ shows each region's minimum, mean and maximum, and the slowest rank.

# SEE ALSO

*profrun*(3), *profrun-profile*(5), *profrun-run*(5), *profrun-tutorial*(7), *profrun-suites*(7), *profrun-engines*(7),
*profrun-history*(7), *profrun-growth*(7), *profrun-recipes*(7), *valgrind*(1), *callgrind_annotate*(1)
