profrun(1)

# NAME

profrun - measure chosen regions of a program, and catch regressions

# SYNOPSIS

*profrun* [*-p* _PROFILE_] [_OPTION_...] [*--*] [_PROGRAM_ [_ARG_...]]

*profrun* _VERB_ [_OPTION_...] [_ARG_...]

# DESCRIPTION

profrun runs an unmodified program under valgrind, and counts the instructions (*Ir*) of each _region_. A region is a part of the
program, such as a function with everything that it calls. Build the program with *-g*, and then:

```
profrun -f parse ./app input.txt    # measure parse()
profrun report                      # its functions, by cost
profrun annotate                    # its lines, by cost
profrun export --format html -o report.html
```

A _profile_ is a file that names regions and limits; see *profrun-profile*(5). A run that checks limits or compares with earlier
figures is a _gate_; see *profrun-gate*(7). If you are new to profrun, start with *profrun-tutorial*(7).

# VERBS

A verb must be the first argument. A run prints its summary on standard error, and the other verbs print on standard output.

_RUN_ is a run folder. The default is the latest run under _profrun.out_, or with *-p* the latest run of that profile. _FILE_ is
any file in callgrind format, plain or gzip-compressed. For *run*, *check* and *init*, options end at _PROGRAM_.

*run* [_PROGRAM_ [_ARG_...]]
	Runs the program, and writes a run folder with one callgrind file for each region. This is the default verb.

*check* *-p* _PROFILE_ [_PROGRAM_]
	Validates the profile. Shows what each name matches, where it is inlined, which engines can measure the regions, and what the
	other engines would need.

*list* _PROGRAM_ [_PATTERN_]
	Lists the functions of the program and its own libraries, and marks the inlined ones. With a pattern, it also searches the
	system's libraries and the functions inlined from their headers.

*init* _PROGRAM_ [_ARG_...]
	Runs the program, and prints a profile with its main phases as regions. The program's output goes to standard error.

*report* [_RUN_|_FILE_...]
	Prints each function's costs and calls. See *READING REPORTS*.

*annotate* [_RUN_|_FILE_] [_FUNCTION_]
	Prints your costliest lines, and then the source with each line's cost and calls, your own files first. If the run had
	*detail: [instructions]*, it adds disassembly from *objdump*(1).

*export* *--format* _F_ [_RUN_|_FILE_]
	Writes *html* (see *THE PAGE*), *svg* (a flame graph), *folded*, *speedscope*, *dot*, *bencher* or *github*. Unless the
	profile has *stacks*, call stacks are inferred, and the output says so.

*diff* _OLD_ [_NEW_]
	Compares two runs, files or baselines by region, function and line. With *-p*, it applies that profile's limits. *--format*
	also takes *html*, and *svg* for a differential flame graph. The word *base* as _OLD_ means the base of the last *--against*.

*history* _RANGE_ [*--* _PROGRAM_ [_ARG_...]]
	Measures a range of commits, and shows which ones changed a region's cost. See *profrun-history*(7).

*accept* _BASELINE_ [_RUN_]
	Makes a finished run the baseline, even if it exceeded limits. See *profrun-gate*(7).

*merge* *-o* _DIR_ _RUN_...
	Sums the ranks of an MPI job, or joins the results of shards. _DIR_ may hold an earlier merge, but no other run. If a rank or
	a shard is missing, *merge* names it, writes the partial result, and exits 125. If a region measured nothing in any of the
	runs, *merge* exits 123.

*ctl* *start*|*stop*|*dump* [_LABEL_]|*zero*|*status* [_RUN_]
	Controls counting in a running program. See *MEASURING A SERVER*.

# OPTIONS

## What to measure

*-p*, *--profile* _PROFILE_
	A path or a name. A name is looked up in _profiles/_, from the current folder up to the repository's root; then in
	_$XDG\_CONFIG\_HOME/profrun/_; then among the built-in profiles: *whole*, *cache*, *branches*, *allocator* and *heap*.

*-f*, *--function* _NAME_
	Adds a region for this function. With *--harness*, it adds one in each test. May repeat.

*-r*, *--region* _NAME_
	Selects only this region or test. If the profile has no regions, it selects a marker. May repeat.

*--harness* _NAME_, *--one-process*
	Makes each test or benchmark a region. See *profrun-suites*(7).

*--sizes* _N_,_N_,...
	Runs once for each size, and shows how each region's cost grows. See *profrun-growth*(7).

*--instr-atstart* *auto*|*yes*|*no*|*function:*_NAME_, *--engine* _NAME_, *--inner* *yes*|*no*, *--timeout* _TIME_
	Override the profile's keys of the same names. For *ctl*, *--timeout* is how long to wait: 30 seconds by default.

## How to run

*-o*, *--output* _PATH_
	The run folder, in which an earlier run is replaced. For *export*, *diff* and *history*, the file to write.

*--case* _NAME_
	Runs only this case of the profile. May repeat.

*-j*, *--jobs* _N_
	Runs _N_ cases, tests or commits at once.

*--shard* _I_/_N_
	Runs every _N_\th case or test, starting with number _I_, counted from 1.

*--repeat* _N_
	Runs _N_ times, keeps the first run, and shows the spread and the functions that vary. Standard input is rewound if it is a
	file. For times, see *profrun-engines*(7).

*-n*, *--dry-run*
	Prints a command line for the profile, quoted for a shell, and runs and writes nothing. The command must work without
	profrun, so it uses plain callgrind instead of profgrind, without late start or inlined code. *-v* shows a real run's command.

*--step* _PERCENT_
	For *history*: measures only the commits needed to find each change of this size.

*--pid* _PID_
	For *ctl*: controls only this process.

## Gates

*--limit* _LIMIT_
	Sets a limit for every region, such as Ir:+1%. It overrides the profile's limits on the same figure. May repeat.

*--against* _REF_
	Builds and measures the merge base of HEAD and _REF_ too, and compares with it.

*--build* _COMMAND_
	Overrides the profile's *build*. The command is split at spaces.

*--baseline* _B_, *--save-baseline* _B_
	Compare with a baseline, or save one. _B_ is a path if it ends in _.json_ or contains a slash, and otherwise a name.
	*--baseline* also takes a run folder.

*--allow-new*
	Lets a region that the baseline lacks pass relative limits.

*--summary* _FILE_
	For a run and *merge*: also writes the verdict to _FILE_, in Markdown. The file is emptied first, so it never holds an earlier
	result. If profrun itself fails, the file says why.

## Output

*--format* *text*|*json*|*csv*|*markdown*
	The format of tables. Text shortens names to fit the terminal, or 200 columns in a pipe; *COLUMNS* sets another width.
	Messages shorten very long names too. JSON and CSV keep names whole, and give sizes in bytes and times in nanoseconds.

*--by* *function*|*source*|*own*|*file*|*object*
	Chooses the rows of *report* and *diff*, and the rows that the page opens with. See *READING REPORTS*.

*-e*, *--event* _EVENT_
	Shows this event instead of the first one.

*--sort* _KEY_
	Sorts by *self*, *inclusive*, *calls*, *name* or an event. *report* also takes *per-call*. *diff* also takes *percent*, and
	sorts by the size of the change.

*--threshold* _PERCENT_
	Leaves out rows that cost less than this share of the region, or for *diff* rows that changed by less.

*--top* _N_
	Shows _N_ rows; 0 shows all. The default is 25 for text, and all for JSON and CSV.

*--callers* _NAME_, *--callees* _NAME_, *--tree*
	Show a function's callers, its callees, or the call tree.

*--hide* _PATTERN_
	Charges matching functions to their callers. The split is exact if *stacks* tells the callers apart, and otherwise
	proportional. The pattern is a name as in a profile, so it does not match types. May repeat.

*--source-map* _OLD_=_NEW_
	Looks in folder _NEW_ for the sources that were in _OLD_.

*--context* _N_
	For *annotate*: shows _N_ lines around each line that has a cost.

*-q*, *--quiet*, *-v*, *--verbose*
	*-q* leaves out the summary, but not warnings. *-v* adds how the run was measured, and a gate's summary and details.

*--color*[=*auto*|*always*|*never*], *-h*, *--help*, *--version*
	These have their usual meanings. *NO_COLOR* is honoured.

# READING REPORTS

A function's _self_ cost is that of its own code. Its _inclusive_ cost adds everything that it calls, and counts recursion once.
"≤" marks an upper bound. It appears where a cycle of calls hides the exact figure: in rows by file or object, through inlined
code, or in a file that does not mark recursion.

Callers, callees and *annotate* mark recursive calls. A call that is made while its function is already running shows no cost,
because the outermost call includes it. So a function's callers add up to its inclusive cost. A function that was already running
when the region began, such as a benchmark's, has no count of calls.

In an optimised build, most functions are inlined, and much of the cost is in libraries. Choose the rows with *--by*:

*function*
	Real functions only. This also removes inlined functions from calls, trees and flame graphs.

*source*
	Every function of the source, inlined or not. An inlined function has no cost per call, and is marked "[inlined]" here and
	in calls, trees and exports. The system's libraries keep their real functions.

*own*
	Each line of your own code, with the library code that it calls or inlines. The summary, *annotate*, *diff* and a failed limit
	show these rows first. *profrun-regions*(7) has the rules.

*file*, *object*
	Each source file; each program or library.

*source* and *own* need a build with *-g*. The run and a baseline store both views, so they still work after a rebuild.
In *diff*, *--hide*, *--sort inclusive*, *--by file* and *--by object* need two run folders.

*annotate* shows inlined code twice: in its own file, and as a call at the line where it was inlined.

# THE PAGE

*export --format html* writes one file, which needs no network. The page shows the regions, the rows of *--by own*, *source* and
*function*, the source, a flame graph, and callers and callees. For a region with sizes, it plots the growth.

Choose a function, a line or a frame in any panel, and the others follow. The source marks the function's costliest line or call,
and fades the figures of other functions. Under "Real functions", an inlined function is replaced by its host.

Every panel also follows the event that you choose. A rate, such as *D1-miss*, is shown beside the misses that it counts. The
page's address records the view, so Back and links work. Press */* to search the names of functions and files; a word with a slash
searches their folders too.

*diff --format html* opens with the verdict. It gives the old cost, the new cost and the change of each region, function and line,
and between two runs those of callers and callees too. Lines that only moved show no change. The source is that of _NEW_, so a
removed line appears only in the table, marked "[old line]". The page ignores *--sort*, *--top* and *--threshold*.

Without *stacks* in the profile, the flame graph is inferred from the calls between functions. Each function's frames still add up
to its self cost, but which path led there is an estimate. With *stacks: N*, every path is measured. If a stack is deeper than _N_
and can be reached in several ways, one frame, "(calls left out by `stacks`)", replaces its middle.

A differential flame graph, on the page or as *svg*, colours each call path by the change in its total. A baseline has no stacks,
so against a baseline only functions with a single frame are coloured, by their self cost.

To stay small, the page keeps 6,000 rows of each kind, 40,000 frames and 1.5 MB of source. The regions share these, and each gets
at least 100 rows. The page keeps what costs most or changed most, and says what it left out.

# MEASURING A SERVER

Start the server under profrun, with *instr-atstart: no*. Then, from another shell:

```
profrun ctl start
./load-script
profrun ctl dump under-load
profrun ctl stop
```

*dump* writes the counts since the last dump to a file with that label, at once. *zero* discards those counts instead. A region's
total is everything that was not discarded.

*ctl* acts on all processes of one run, which it finds under _profrun.out_. Name the run's folder if several are in progress, or
if the run has *-o*. profrun cannot attach to a program that it did not start.

*dump* and *zero* wake a blocked process through *ptrace*(2), so its system call may fail with EINTR.

Run *ctl stop* before you end the server with Ctrl-C or SIGTERM. Otherwise the run counts as interrupted, unless every region has
reached its *count*.

# MPI AND SLURM

Put profrun after the launcher, and merge the results:

```
mpirun -n 4 profrun -p hot.yaml -o ranks ./app
profrun merge -o total ranks
```

Each rank writes _ranks/rank-N_, with its number from the variables of Open MPI, PMI, PMIx or Slurm. Ranks share no lock, and may
run on different hosts. *merge* shows each region's minimum, mean and maximum, and the slowest rank.

# HOW THE PROGRAM RUNS

The program keeps its arguments, streams, terminal and signals, and nothing goes through a shell. These things differ from a plain
run:

*Environment*
	valgrind and some engines add to *LD_PRELOAD*. *DEBUGINFOD_URLS* is removed, because valgrind can wait minutes for that
	server. *PROFRUN_MARKERS* is set if the program may use markers. _.valgrindrc_ and *VALGRIND_OPTS* are ignored.

*Terminal*
	valgrind does not stop on Ctrl-Z, so the program starts with SIGTSTP ignored, and profrun stops it instead. After two seconds,
	the last line shows the elapsed time, unless you give *-q*.

*Time-out*
	profrun sends SIGTERM. Two seconds later it saves the counts, and sends SIGKILL. Three Ctrl-Cs within three seconds do the
	same.

*Background processes*
	profrun waits for the measured ones, until Ctrl-C or the time-out. Once all have ended, SIGINT or SIGTERM ends profrun itself,
	and a run that is not yet stored is lost.

*Stack*
	The main thread's stack has the size of *ulimit -s* when profrun starts: at most 32 GiB, or 64 MiB for a 32-bit program.
	*--main-stacksize* in *valgrind.args* overrides it.

*Scripts*
	A script is started through the interpreter on its first line. Under valgrind 3.19, if a child process starts a script, that
	interpreter may not find libraries through *$ORIGIN*.

*File descriptors*
	valgrind reserves the 12 highest. In a measured child program, the hard limit is lowered to the soft limit plus those 12.

*Temporary files*
	The engine works in a private folder under *TMPDIR*. A program that changes its user cannot write there, so start profrun as
	that user. If profrun is killed, a watchdog process ends valgrind and removes the folder.

# EXIT STATUS

profrun exits with the program's status, or with one of these. The program's own failure takes precedence over 122 and 123. If a
signal killed the program, profrun stores the counts, and then dies of the same signal.

|[ *122*
:< A limit failed: it was exceeded, work went uncounted, or the baseline is not comparable.
|  *123*
:  A region measured nothing, and is not *optional*.
|  *124*
:  The time-out passed. The counts so far are kept.
|  *125*
:  profrun itself failed.
|  *126*
:  The program cannot be run.
|  *127*
:  The program was not found.

# SEE ALSO

*profrun-tutorial*(7), *profrun-profile*(5), *profrun-gate*(7), *profrun-regions*(7), *profrun-suites*(7), *profrun-history*(7),
*profrun-growth*(7), *profrun-recipes*(7), *profrun-engines*(7), *profrun*(3), *profrun-run*(5), *profrun-figures*(7),
*valgrind*(1), *callgrind_annotate*(1)
