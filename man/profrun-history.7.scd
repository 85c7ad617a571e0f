profrun-history(7)

# NAME

profrun-history - find the commits that changed a region's cost

# DESCRIPTION

```
profrun history -p ci v1.0..main
profrun history -f parse --build make HEAD~50.. -- ./app input.txt
```

*history* builds and measures each commit of the range, and the parent of the first. It follows first parents, so a merge counts
as one commit. It prints each region's trend, and then the commits that changed it:

```
Ir over 30 commits of v1.0..main: 27 measured, 3 unchanged
  first     last  change  trend                     region
500,003  525,004  +5.00%  ▁▁▁▁▁▁██████████████████  parse
500,009  512,021  +2.40%  ▁▁▁▁▁▁▁▂▃▅▆▇████████████  render

step: 55b10ab check the input
  parse: 500,003 → 525,004 (+5.00%)
    app.c:6  +25,001  (in parse)
      edited: check(text);

drift: render: +2.40% from dec507a to 220a7e7, in 6 rises that each stay under 1%
```

A _step_ is a rise or fall between two measured commits that exceeds the region's relative limit, or 1% if it has none. As in a
gate, libc's noise is set aside, and *ignore-below* applies.

_Drift_ is a series of smaller rises that together exceed the limit. profrun shows the series with the largest sum.

The exit status is 0 whatever *history* finds, and 125 if no commit could be measured.

# OPTIONS

*history* takes the options that choose a profile and its regions, and these:

*--step* _PERCENT_
	Measures only the commits needed to find each step of this size. See *FEWER BUILDS*.

*-j* _N_
	Builds and measures _N_ commits at once. Two commits with the same program may then both be run. The figures are the same.

*-e* _EVENT_
	Follows this event, such as *bytes*, instead of the first. Times are not supported, because they depend on the machine's
	state.

*--format* *text*|*markdown*|*csv*|*json*|*html*, *-o* _FILE_, *--top* _N_
	The HTML page has a chart for each region, in which each step links to its lines. *profrun-recipes*(7) publishes it from CI.
	The page and Markdown quote no output of a build or of the program.

# HOW A COMMIT IS MEASURED

Each commit is built in a private tree, like the base of *--against*; see *profrun-gate*(7). Your own tree is only read.

Every commit uses your current profile and command, but its own tracked files, including data. If a step's commit changed a file
that the program reads, the step says so. To measure old commits with a new driver program, keep the driver outside the tree, and
use its absolute path in *build*.

The program's output is discarded. The program does not get the variables that identify your terminal, such as *TMUX* and
*SSH_TTY*.

|[ *Status*
:< *Meaning*
|  measured
:  The commit was built and run.
|  unchanged
:  It reuses the result of another commit.
|  skipped
:  *--step* did not need it.
|  does not build
:  *build* failed.
|  fails
:  The program, a case or a test failed. The other cases and tests keep their figures.
|  lacks a region
:  A region is missing, never ran, or has uncounted work.

If a step spans commits without figures, it is shown at the next commit that has figures, with a note.

## Renames

profrun follows a renamed function if the commit changes the name on the first line of its definition. The profile may use either
name.

A renamed test, or a function of an *each*, is followed if its figures stay the same. A *lines* region follows the diff, also into
a renamed file. A renamed class, namespace or program is not followed.

# FEWER BUILDS

profrun sees which files the build and the program open. A commit that edits none of those files is not built. A commit that adds
a file, or edits only the build's inputs, is built. It is then run only if the program or its inputs came out different.

*--step* searches by bisection. It measures both ends of the range, and splits each part whose ends differ by a step or have
different regions. If an edited line explains a step, the commit that edited the line is tried first.

This search misses a rise that is undone before the next measured commit, and a broken commit that it skips. It finds drift, but
not each commit of the drift.

# CACHED RESULTS

Results are cached in _profrun.out/PROFILE/history_, and are never removed. So you can stop *history* at any time, and the same
command resumes it. Each commit has an ordinary run folder, for *report* and *diff*.

A result is reused while the profile, the command, the environment and the files from outside the commit are unchanged. In CI this
needs *reproducible*, because each job has a different environment.

A compiler upgrade could look like a step. So if a cached result and a newer one differ by a step, the cached commit is measured
again. If its result has changed, all commits that were measured together with it are measured again too.

Failures are cached too, except after a time-out or when every commit failed. To retry a commit, remove its _COMMIT.json_.

# JSON AND CSV

|[ *Field*
:< *Meaning*
|  *event*
:  the event that is followed
|  *commits*
:  the commits of the range, oldest first: *commit*, *subject*, *date*, *status*, and *regions*, each with its *totals*
|  *base*
:  the same for the parent of the first commit, or null
|  *steps*
:  *commit*, *subject*, *region*, *old*, *new*, *percent*, *notes*, *own_lines*, and *since*, the previous commit with figures
|  *drift*
:  *region*, *since*, *commit*, *percent*, the number of *rises*, and the *largest* rises, in the form of steps
|  *renames*
:  *commit*, *kind*, *from* and *to*

A commit may also have its *run* folder, and the *reason* for its status. A region is listed under its latest name, and has
*named* in commits where its name was different. *percent* leaves out libc's noise.

Each of *own_lines* has *file*, *line*, *function*, *change* and *edited*, and if known *path* and *text*. A line whose cost fell
is given as it was in the earlier commit.

CSV has a row for each commit and region, starting with the parent. The column *step* has a step's percentage.

# SEE ALSO

*profrun*(1), *profrun-gate*(7), *profrun-growth*(7), *profrun-recipes*(7)
