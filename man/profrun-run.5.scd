profrun-run(5)

# NAME

profrun-run - the formats of run folders, reports and baselines

# DESCRIPTION

Each run writes a folder with one callgrind file for each region, and a summary in _run.json_. To read a total in a script, or to
open a region in KCachegrind:

```
profrun -f parse -o out ./app
jq .regions.parse.totals.Ir out/run.json
kcachegrind out/callgrind.out.parse
```

# THE RUN FOLDER

Without *-o*, the folder is _profrun.out/PROFILE/TIME/_, with the time in UTC. The link _latest_ beside it points to the newest
run.

_callgrind.out.REGION_
	The region's costs, with demangled names. Its callers appear with no self cost. A region that measured nothing has no file. In
	the file name, each character other than a letter, a digit or ".+-" becomes "\_", and a duplicate name gets a number.

_callgrind.out.REGION.LABEL_
	A part of the region: a labelled dump, _call-N_, _thread-N_ or _pid-N_.

_view.FILE,alone_
	A link that opens _FILE_ by itself in KCachegrind, which otherwise adds up all files whose names start with the chosen name.
	It exists only where needed, as for _callgrind.out.parse_ beside _callgrind.out.parse\_line_.

_run.json_
	The summary. It is written last, by a rename, so a folder without it is not a finished run.

_valgrind.log_, _dhat.out_, _gmon.out_, _xray.data_, _uftrace.data_
	The engine's own output.

_suite.log_
	What a suite's tests printed.

Each case has its own run folder inside the run's folder. The outer _run.json_ lists the cases' regions as _CASE/REGION_.

*--against* keeps run folders for the 20 most recently used bases in _profrun.out/PROFILE/bases/_. *history* keeps one for each
commit in _profrun.out/PROFILE/history/_.

## What profrun replaces

profrun replaces and removes only run files that it wrote. A run's files stay in _.profrun_ until the run finishes, so a failed
run leaves an earlier run intact. Only a labelled dump replaces the earlier run at once.

A run is _cut short_ if it was interrupted, or if it failed and lost counts, as after SIGKILL or when valgrind could not start.
Such a run:

- never replaces a complete run, and does not make *output.keep* remove one;
- goes into the subfolder _cut-short_ if the folder of *-o* holds a complete run, in which case profrun fails, and the next run
  there removes it;
- does not take over the link _latest_ if it lost counts.

If you forget an option's value, the option takes the next word instead. To keep that from destroying a file:

- *--summary*, and *-o* for *export*, *diff* and *history*, refuse to replace an input of the command, a program, a profile, a
  baseline, a callgrind file, or any file of a run.
- A baseline replaces only a baseline.
- A run replaces only a run, and never its own *--baseline*.

## Privacy

Share a run folder as carefully as a build log. It holds the program's whole command line, in _run.json_, the regions' files and
the engine's log. It also holds the absolute paths of the program, its libraries and its sources, and everything that a suite
printed. It holds nothing of the environment. Reports in text, JSON and CSV have the paths too.

The HTML page, Markdown, baselines and the exports for trackers are meant to be shared. They hold none of the program's arguments,
and show your home folder as "~". The page and Markdown do hold the source lines that they show. A baseline holds only hashes of
lines.

# RUN.JSON

```
{"format": 6, "profile": "hot", "command": ["./app"],
 "exit": {"code": 0}, "program": "app", "warnings": [],
 "engine": {"name": "profgrind", "version": "3.19.0",
            "command": ["..."]},
 "regions": {"query": {"totals": {"Ir": 186050}, "calls": 1000,
                       "events": "Ir", "estimated": 0,
                       "files": ["callgrind.out.query"]}}}
```

profrun reads the *format* of every release up to its own, and refuses a newer one. Later formats may add fields.

|[ *engine*
:< the engine that ran
|  *exit*
:  {"code": N} or {"signal": N}
|  *timed_out*, *stopped*
:  present if profrun ended the program, in any case or rank
|  *interrupted*
:  present if a signal asked profrun to end while it was counting
|  *lost_counts*
:  present if SIGKILL ended a process that held counts, or if a case or a test left none
|  *warnings*
:  the text of all caveats, once for each cause
|  *caveats*
:  the caveats of the whole run; see below
|  *instrumentation*
:  where it first *began*, the *reason*, and the number of *switches* on or off in all processes
|  *aliases*
:  the other names of the functions that ran, for limits on their calls
|  *own_code*
:  the *paths* of the profile's *own-code*, and the folder that they start *from*
|  *engine_files*
:  the engine's own output files
|  *links*
:  the links for KCachegrind
|  *profrun*
:  profrun's version
|  *finished*, *seconds*
:  the time in UTC, and how long the program ran
|  *cases*
:  each case's *folder* and *status*
|  *failed_tests*
:  the tests of a runner or a suite that failed
|  *selection*
:  present if only some regions, cases or tests were selected
|  *base_commit*
:  the commit, in a base of *--against* or a run of *history*
|  *inputs*
:  in such a run, the files outside its tree that the program read
|  *conditions*
:  in such a run, a digest of everything else that must be unchanged for it to be reused
|  *changed*
:  on the work tree's side of *--against*, the *names* of each changed function
|  *unmeasured*
:  sentences on what the verdict does not cover
|  *objects*
:  the program and its libraries, except the system's
|  *sources*
:  for each of your files that ran: the *build* ID of its object, and *marks*, a four-letter hash of each line
|  *rank*, *shard*
:  *index* and *size*
|  *merged*
:  present after *merge*
|  *missing*
:  the ranks or shards that *merge* did not find

## A region

Every region has *totals*, *events* and *calls*. *calls* is null if it is unknown: for *lines*, under DHAT, and after merging
files from another tool. A function's *calls* is null under *lead: heap*. These fields are present where they apply:

|[ *files*
:< the region's files, with the main one first
|  *case*, *size*
:  its case, and that case's size
|  *group*
:  the region whose *each* made this one
|  *name*
:  its name, if several programs share the name; its key is then "NAME (PROGRAM)"
|  *caveats*
:  its caveats; see below
|  *empty*
:  why it measured nothing
|  *optional*
:  present if it may measure nothing
|  *elsewhere*
:  how much of its *Ir* ran on other *threads* and in other *programs*; *doubtful* is further work that may belong to it
|  *routines*
:  under profgrind, the calls, bytes and instructions of each libc routine, of lazy binding, and of Python's garbage collector
|  *reads_clock*
:  a function in the region that reads the clock
|  *traced*
:  present if its time includes the engine's overhead at each inner call
|  *estimated*
:  under callgrind, how much of the first event was split among its functions in proportion
|  *upper_bound*
:  under callgrind, present if the total is only an upper bound
|  *inner_calls*
:  "upper bounds" if its functions' call counts may include calls from outside, or "unknown"
|  *accuracy*
:  what is sampled or estimated
|  *inlined*
:  "F into G", for each place where one of its functions is inlined
|  *inlined_cost*
:  the part of *totals* that inlined copies add to the real calls
|  *inlining*
:  "unknown", if there is no debug information to show whether its function is inlined
|  *per_call*
:  *min*, *median*, *max*, and *dearest*, the number of the most expensive call
|  *ranks*
:  *count*, *min*, *mean*, *max*, and the *slowest* rank
|  *repeat*
:  *runs*, *min*, *max*, *spread* in percent, and the *varying* functions; for a time, also the *median*, which is the total, and the two ends of the *interval*

The next five fields are usually the same for all regions, so they are at the top of the file. A region repeats one only if its
own value differs, and has null if it has no value.

|[ *program*
:< the program's file name, without cargo's hash; or the runner that listed the test
|  *harness*
:  the runner or the suite that the test belongs to
|  *method*
:  *copies*, *pins*, *threads*, *children*, *warm-up*, *peak*, *inner* and *code*; see *profrun-gate*(7)
|  *fingerprint*
:  *engine*, *libc*, *compiler*, *processor*, *settings*, the *pins* of *reproducible*, the simulated *caches*, and the compiler's *flags* if known. profgrind is recorded as callgrind, because their counts are comparable.
|  *partial_aliases*
:  present if *aliases* may lack some names of the region's functions

## Caveats

A caveat has a *kind*, a *text* for people, and a *cause*. Caveats with the same cause are printed as one warning.

These kinds mean that work went uncounted: *lost-threads*, *lost-program*, *lost-process*, *lost-stretch*, *lost-calls* and
*lost-allocations*. The kind *lost-boundary* means that other work may be included. The other kinds are notes: *name*, *folded*,
*debug-info*, *setting*, *engine*, *inexact*, *ending*, *missing*, *file* and *other*.

# REPORTS IN JSON

*profrun report --format json* prints the same *regions*. Each has *functions*, sorted by falling self cost:

```
{"name": "query", "file": "db.c", "object": "/src/app",
 "calls": 1000, "self": {"Ir": 186050}, "inclusive": {"Ir": 186050}}
```

|[ *--by file*
:< gives *source_files* instead of *functions*
|  *--by object*
:  gives *objects* instead of *functions*
|  *--by source*
:  adds *source_functions*, in the same form
|  *--by own*
:  adds *own_lines*, as shown below
|  *--callers*, *--callees*, *--tree*
:  add *callers*, *callees* and *tree*

```
{"file": "/src/w.cc", "line": 4, "function": "work(char const*)",
 "cost": {"Ir": 2515270}, "led_to": {"malloc": 10000}}
```

Library code that none of your lines called has the file "???". *inlined* marks a function that has inlined copies, and a frame or
call that was inlined. *recursive* marks a caller or callee with recursive calls, whose cost is not in its *inclusive*. Derived
events are under *derived*.

## diff

*profrun diff --format json* prints these fields:

|[ *passed*
:< whether the gate passed
|  *regions*
:  each with *status* (same, changed, new or vanished), *total*, *calls*, *set_aside*, *notes*, *own_lines*, and *functions* with their *lines*
|  *limits*
:  each limit's result; an exceeded limit has *culprits*, and may have an *explanation*
|  *gaps*
:  why some limits cannot pass
|  *unmeasured*
:  what the verdict does not cover
|  *notes*
:  other remarks

*--by* renames the list of functions as it does for *report*. Each figure has *old*, *new* and *delta*, and unknown calls are
null. *set_aside* is the number of instructions of the change that limits ignore. These fields are present where they apply:

|[ *empty*
:< on a region that measured nothing on either side
|  *edited*
:  on a line whose text changed
|  *within_noise*
:  on a region whose time changed within noise, and on a limit that passed only for that reason
|  *renamed_from*
:  on a renamed region or function

# BASELINES

A baseline is one JSON file that you can commit: it has a fixed order, and no paths or timestamps. A baseline that is given by
name is stored in _profrun.out/PROFILE/baselines/NAME.json_.

It has *format* 6, *kind* "baseline", the *profile*, any *aliases*, and the *regions*, sorted by name. *selection* is present
until a run of all regions has been saved in it.

A region's *totals*, *calls* and *events* are on the line with its name, and each function is on one line below. So this shows
what a commit did to the totals:

```
git show perf.json | grep '^[-+].*"totals"'
```

A region has the fields of _run.json_, except those that vary between runs. Of its caveats, only the "lost-" kinds are kept. It
also has:

|[ *functions*
:< each with *name*, *file*, *calls* and *self*. One with at least 0.2% of the region's cost also has *lines*: those in your own files, or all if none are known to be yours.
|  *own_functions*
:  with debug information, your functions. Their *self* and *lines* include the library code under them, and *led_to* has each line's library calls. A line that calls your other code also has its *inclusive* cost.
|  *source_functions*
:  your source functions, if any function is inlined; *inlined* marks one whose copies ran
|  *repeat*
:  for a repeated time, its *runs*, *median* and *interval*

Two fields serve all regions. *library_source_functions* has the libraries' source functions by name, file and region: first the
calls, then the self cost of each event, then 1 if its copies ran. *texts* has the *marks* of each source file, by the file's name.
A function has its own *texts* only to name a different entry.

With over 5,000 functions and own lines in all, these details and *routines* are stored as *packed*: compressed with xz, in
base64. Only your own source lines are packed; the others are dropped. The line with each region's totals stays readable, and
*diff* reads the rest. After a merge conflict, take either version and save the baseline again.

## Saving

Saving removes a region only if the run shows that the region is gone. It keeps the regions of other programs, and those that
*-r*, *--case*, *--shard* or a suite's filter left out, each with its own fingerprint.

So several programs can share a baseline, and each is compared with its own regions. If a baseline holds only one program, it is
compared with a run of any program.

profrun refuses to save a run with different events, or a run of another profile that lacks some of the baseline's regions. Remove
the file first to replace it. Concurrent saves take turns. A symbolic link is followed, and the file keeps its mode.

# CALLGRIND FILES

profrun reads the files of callgrind, cachegrind, Xdebug, pprof, ruby-prof and others. It adds up the self costs of all parts, and
checks them against "totals:". It ignores callgrind's "summary:", which is unreliable.

- A file from callgrind, cachegrind or profrun that lacks its closing totals is truncated, and is refused. Other tools write no
  totals, so truncation between two lines goes unnoticed.
- cachegrind records no calls, so its calls are shown as unknown.
- Old versions of callgrind, and yappi, refer to names that they never define. Those are read as "???", with a warning.

profrun's own files have two kinds of comment, which other tools ignore:

*#frame*
	Says which source function a cost belongs to, and where that function was inlined.

*#next-call-began-earlier*
	Marks a call that started before the region. Its true count is 0, but it is written as 1, because *callgrind_annotate*(1)
	misreads a 0.

A file may have 32 events, lines of 16 MiB, and 128 million names if they are numbered in sequence. Counts are signed 64-bit
numbers, and an overflow is an error. _run.json_ and baselines may have 64 MiB.

# ENCODINGS

_run.json_ and baselines are UTF-8. In a callgrind file, names and paths may hold any bytes. A byte that is not UTF-8 is shown and
stored as an escape, such as \\xe9. A UTF-8 byte-order mark and CRLF are accepted everywhere. Any other encoding, such as UTF-16,
is refused, with the line and column of the first invalid byte.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-gate*(7)
