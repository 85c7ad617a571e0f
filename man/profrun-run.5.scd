profrun-run(5)

# NAME

profrun-run - run folders, run.json and baselines

# THE RUN FOLDER

A run goes to _profrun.out/PROFILE/TIME/_, named in UTC, with a link _latest_ beside it; or to the folder of *-o*.

_callgrind.out.REGION_
	Demangled, for KCachegrind and *callgrind_annotate*(1). The region's callers stand in it with no cost of their own. A
	region that measured nothing has no file. In a file's name, all but letters, digits and ".+-" becomes "\_", and a name
	that is taken gets a number.

_callgrind.out.REGION.LABEL_
	A part of the region: a labelled dump, _call-N_, _thread-N_ or _pid-N_.

_view.FILE,alone_
	A link to give to KCachegrind, which adds up every file whose name begins with the chosen one's. Only a file that another
	begins like has one, such as _callgrind.out.parse_ beside _callgrind.out.parse\_line_ or its own parts.

_run.json_
	Written last, by rename. A folder without it is not a finished run.

_valgrind.log_, _dhat.out_, _gmon.out_, _xray.data_, _uftrace.data_
	The engine's own output.

_suite.log_
	What a suite's tests printed.

The bases of *--against* are run folders too, in _profrun.out/PROFILE/bases/_. The 20 that were used last stay. So are the
commits of *profrun-history*(7), in _history/_ beside that.

With cases, each has a run folder of its own inside the run's, and the outer _run.json_ lists their regions as
_CASE/REGION_.

profrun overwrites and removes only what it wrote. Until a run is finished, its files wait in _.profrun_, so a run that
fails leaves an earlier one whole. Only a labelled dump replaces the earlier run at once.

A run is _cut short_ if it was interrupted, or if it failed and lost counts, as to SIGKILL or when valgrind could not start. It
never replaces a whole run, and *output.keep* removes none for it. With *-o*, it goes to _cut-short_ inside the earlier run,
profrun fails, and the next run there removes it. One that lost counts does not take _latest_ from another.

## What is private

A run folder holds the program's whole command line, in _run.json_, in each region's file and in the engine's log. It holds the
absolute paths of the program, its libraries and its sources, and all that a suite printed. Nothing of the environment is stored. Share
it as you would a build log. Reports in text, JSON and CSV have its paths too.

The page, Markdown, baselines and the exports for trackers are made to be shared. They hold no argument of the program, and
have "~" for your home folder. The page and Markdown do hold the source lines that they show; a baseline has only their hashes.

# RUN.JSON

```
{"format": 6, "profile": "hot", "command": ["./app"], "exit": {"code": 0},
 "engine": {"name": "profgrind", "version": "3.19.0", "command": ["..."]},
 "program": "app",
 "regions": {"query": {"totals": {"Ir": 186050}, "calls": 1000, "events": "Ir",
                       "estimated": 0, "files": ["callgrind.out.query"]}},
 "warnings": []}
```

A newer *format* is refused, and that of every release opens. Later formats may add fields.

|[ *engine*
:< the one that ran
|  *exit*
:  {"code": N} or {"signal": N}
|  *timed_out*, *stopped*
:  present if profrun ended the program, in any case or rank
|  *interrupted*
:  present if a signal asked profrun to end while it was counting
|  *lost_counts*
:  present if SIGKILL ended a process that held counts, or a case or a test left none
|  *warnings*
:  all caveats as sentences, one for each cause
|  *caveats*
:  those of the whole run; see below
|  *instrumentation*
:  where it first *began*, the *reason*, and how many *switches* on or off profrun made in all processes
|  *aliases*
:  the other names of the functions that ran, for a limit on their calls
|  *own_code*
:  the profile's *paths*, and the folder that they are relative to, as *from*
|  *engine_files*
:  the engine's own output
|  *links*
:  those for KCachegrind
|  *profrun*, *finished*, *seconds*
:  its version, the time in UTC, and how long the program ran
|  *cases*
:  each case's *folder* and *status*
|  *failed_tests*
:  those of a runner or a suite
|  *selection*
:  present if only some regions, cases or tests were asked for
|  *base_commit*
:  present in the base of *--against*, and in a commit of a history
|  *inputs*, *conditions*
:  in such a base: the files outside its tree that it read, and a digest of all else that it is kept for
|  *changed*, *unmeasured*
:  in the other side: the *names* of each changed function; and in both, sentences on what a verdict does not cover
|  *objects*
:  the program, and its libraries that are not the system's
|  *sources*
:  for each of your files that ran: the *build* ID of its object, and *marks*, a hash of four letters for each line
|  *rank*, *shard*
:  *index* and *size*
|  *merged*, *missing*
:  present after *merge*; and the ranks or shards that it lacks

## A region

It has *totals*, *events* and *calls*. The last is null if it is not known, as after merging files from another tool, for
*lines*, and under DHAT. A function's is null wherever the heap leads. It has these too, where they apply:

|[ *files*
:< its own file first
|  *case*, *size*, *group*
:  its case, the size of that, and the region whose *each* made it
|  *name*
:  its name, if several programs have that; its key is then "NAME (PROGRAM)"
|  *caveats*
:  see below
|  *empty*
:  why it measured nothing
|  *optional*
:  the profile allows that
|  *elsewhere*
:  how much of its *Ir* ran on other *threads*, and in other *programs*; and as *doubtful*, how much more may be its own
|  *routines*
:  under profgrind: the calls, bytes and instructions of each of libc's routines, of lazy binding, and of Python's collector
|  *reads_clock*
:  a function that does
|  *traced*
:  its time includes the engine's work at each inner call
|  *estimated*
:  under callgrind, how much of the first event was shared out among its functions by proportion
|  *upper_bound*
:  under callgrind, the total is only that
|  *inner_calls*
:  "upper bounds" if its functions' call counts may include calls from outside, or "unknown"
|  *accuracy*
:  what is sampled or estimated
|  *inlined*
:  "F into G", for each place where a function that it names is inlined
|  *inlined_cost*
:  if copies count: what they add to the *totals* of the real calls
|  *inlining*
:  "unknown", if its function has no debug information that could show that
|  *per_call*
:  *min*, *median*, *max*, and as *dearest*, the number of the most expensive call
|  *ranks*
:  *count*, *min*, *mean*, *max*, and the *slowest* rank
|  *repeat*
:  *runs*, *min*, *max*, *spread* in percent, and the *varying* functions; for a time, also the *median*, which is its total, and the two ends of its *interval*

Regions mostly share the next five. So they stand at the top of the file, and in a region only where its own differs; null there
means that it has none.

|[ *program*
:< the program's file name, without the hash that cargo adds; or the runner that listed it
|  *harness*
:  the runner or the suite whose test it is
|  *method*
:  *copies*, *pins*, *threads*, *children*, *warm-up*, *peak* and *inner*; see *LIMITS* in *profrun-profile*(5)
|  *fingerprint*
:  *engine*, *libc*, *compiler*, *processor*, *settings*, the *pins* of *reproducible*, the simulated *caches*, and the compiler's *flags* where debug information has them. profgrind stands as callgrind, since their counts compare.
|  *partial_aliases*
:  its functions may have other names than those in *aliases*

## Caveats

Each has a *kind*, a *text* for people, and a *cause* that is the same for all that are told as one. A kind that begins with
"lost-" says that the figures lack work: *lost-threads*, *lost-program*, *lost-process*, *lost-stretch*, *lost-calls* or
*lost-allocations*. The others are notes: *name*, *debug-info*, *setting*, *engine*, *inexact*, *ending*, *missing*, *file* and
*other*.

# REPORTS IN JSON

*profrun report --format json* prints the same *regions*, each with *functions*, by falling self cost:

```
{"name": "query", "file": "db.c", "object": "/src/app", "calls": 1000,
 "self": {"Ir": 186050}, "inclusive": {"Ir": 186050}}
```

*--by file* and *--by object* give *source_files* or *objects* instead. *--by source* adds *source_functions*, of the same
shape, and *--by own* adds *own_lines*. There, library code with no line of yours above it has the file "???":

```
{"file": "/src/w.cc", "line": 4, "function": "work(char const*)",
 "cost": {"Ir": 2515270}, "led_to": {"malloc": 10000}}
```

*--callers*, *--callees* and *--tree* add *callers*, *callees* and *tree*. A function with copies, a frame that is one, and a
call that was inlined have *inlined*. Derived events stand under *derived*.

*profrun diff --format json* prints *regions*, each with a *status* (same, changed, new or vanished), *total*, *calls*,
*set_aside*, *notes*, *own_lines*, and *functions*, which have *lines*; *--by* names that list as for *report*. Each figure has *old*,
*new* and *delta*; calls that are not known are null. A region is *empty* if it measured nothing on either side. Beside
the regions stand *passed*, *limits*, *notes*, *gaps* and *unmeasured*. *set_aside* is the number of instructions of the change
that no limit judges. An exceeded limit has its *culprits*, and may have an *explanation*; a line may be *edited*. A region, or a limit that holds only for that reason, may be
*within_noise*. A region or a function that was renamed has *renamed_from*.

# BASELINES

A baseline is one JSON file with a fixed order and no paths or times, fit to commit. A named one is
_profrun.out/PROFILE/baselines/NAME.json_. It has *format* 6, *kind* "baseline", the *profile*, any *aliases*, and
*regions*, sorted by name. They are those of _run.json_, without what differs from run to run, and of their caveats only the kinds
of loss. *selection* says that no run of all regions has been saved in it. A region's *totals*, *calls* and *events* stand on the line with its name, and each function on one
line below. So this shows what a commit did to the totals:

```
git show perf.json | grep '^[-+].*"totals"'
```

A time that was repeated has *repeat*, with its *runs*, *median* and *interval*.

Each of a region's *functions* has *name*, *file*, *calls* and *self*. If it has 0.2% of the region's cost, it also has
*lines*: those in your own files, or all if none are known to be yours.

With debug information, a region has *own_functions*, whose *self* and *lines* include the library code under them, and which
say what each line *led_to*. If any function is inlined, it has your *source_functions* too. The libraries' stand once for all
regions, in *library_source_functions*: by name, file and region, the calls and then the self cost of each event.

An own line that calls your other code has its *inclusive* cost too. *texts* has the *marks* of each file, by its name; a
function has *texts* of its own only to name another.

With more than 5,000 functions and own lines in all, these and *routines* are *packed*: compressed as xz, in base64. The regions'
lines stay as they are, so the command above still works, and *diff* reads the rest. Of lines, a pack keeps only your own.
After a conflict in a merge, take either version and save it anew.

## Saving

A save takes out only the regions that the run has shown to be gone. Those of other programs stay, and so do those that
*-r*, *--case*, *--shard* or a suite's filter left out, each with the fingerprint that it was measured with.

So several programs can share a baseline, and each is compared with its own regions. A baseline of one program matches any.

A run of other events, or one of another profile that lacks some of the baseline's regions, is refused. Remove the file if that
run is to take its place. Saves to one file take turns. A link is followed, and the file keeps its mode.

# CALLGRIND FILES

profrun reads the files of callgrind, cachegrind, Xdebug, pprof, ruby-prof and others. It adds up the self costs of all
parts, checks them against "totals:", and ignores callgrind's "summary:", which is unreliable. A file from callgrind,
cachegrind or profrun that lacks its closing totals is cut short, and is refused. Other tools write none, so a cut between
two of their lines cannot be seen.

cachegrind records no calls, so they are shown as not known.

Old callgrind and yappi use numbers for names that they never define. Those are read as "???", with a warning.

A call that began before a region did has a count of 0. callgrind_annotate misreads that, so profrun writes it as one call,
behind the comment "#next-call-began-earlier".

Comments that begin with "#frame" say which function of the source each cost belongs to, and where that was inlined. Other
tools pass over them.

A file may have 32 events, lines of 16 MiB and 128 million names, if they are numbered in sequence. Counts are signed
64-bit numbers, and an overflow is an error. _run.json_ and baselines may have 64 MiB.

# ENCODINGS

_run.json_ and baselines are UTF-8. In a callgrind file, names and paths may be any bytes; those that are not UTF-8 are
shown, and stored in JSON, spelled out as in \\xe9. A UTF-8 byte-order mark and CRLF are harmless everywhere. Any other encoding,
such as UTF-16, is refused, with the line and column of the first byte that is not UTF-8.

# SEE ALSO

*profrun*(1), *profrun-profile*(5)
