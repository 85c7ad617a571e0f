profrun-history(7)

# NAME

profrun-history - which commit made a region slower

# DESCRIPTION

```
profrun history -p ci v1.0..main
profrun history -f parse --build make HEAD~50.. -- ./app input.txt
```

This builds and measures each commit of the range, along first parents, so a merge counts as one commit. The parent of the
first is measured too, as the start. It prints each region's trend, and then what moved it:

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

A *step* is a rise or a fall, from one measured commit to the next, that is larger than the region's relative limit. Without
such a limit, that is 1%. As in a gate, libc's noise is set aside, and *ignore-below* applies. *Drift* is the stretch in which
smaller changes add up to most, if their sum is above the limit.

The status is 0 whatever it finds, and 125 if no commit could be measured.

# OPTIONS

It takes the options that choose a profile and its regions, and these:

*--step* _PERCENT_
	Measures only as many commits as it takes to find each step of this size. See *FEWER BUILDS*.

*-j* _N_
	Builds and measures _N_ commits at once.

*-e* _EVENT_
	Follows this event, such as *bytes*, and not the first. A time has no history, since it depends on the machine's state.

*--format* *text*|*markdown*|*csv*|*json*|*html*, *-o* _FILE_, *--top* _N_
	The page has a chart for each region, in which a step leads to its lines. *profrun-recipes*(7) publishes it from CI. The page
	and Markdown quote nothing that a build or the program printed.

# EACH COMMIT

A commit is built in a private tree, as the base of *--against* is; see *profrun*(1). Your tree is only read. The profile and the
command are today's, and the commit has its own tracked files, data included. A step says so if a file that the run reads has
changed with it. To measure old commits with a new driver, keep that outside the tree, and give *build* its absolute path.

The program's output is dropped. It does not get the variables that name your terminal, such as *TMUX* and *SSH_TTY*.

|[ *Status*
:< *Meaning*
|  measured
:  It was built and run.
|  unchanged
:  It has the result of another commit.
|  skipped
:  *--step* had no need of it.
|  does not build
:  Its *build* failed.
|  fails
:  The program, a case or a test failed. The figures of the other cases and tests stand.
|  lacks a region
:  The region is missing, never ran, or lost some of its work.

A step across commits without figures is shown at the first commit that has them, with a note.

## Renames

A function is followed where a commit replaces the first line of its definition by one with a new name. The profile may have
either name. A test, or a function of an *each*, is followed if its figures are the same under the new name. *lines* follow the
diff, and a renamed file. A renamed class, namespace or program is not followed.

# FEWER BUILDS

profrun sees which files the build and the run open. A commit that edits none of them is not built. One that edits only what the
build opens, or adds a file, is built; and it is not run if the program and all that it reads come out the same. That second
saving needs profgrind.

*--step* measures the two ends, and divides each stretch whose ends differ by a step or in their regions. Where an edited line
explains the step, the commit that edited it is tried first. It misses a rise that is undone before the next measured commit,
and it does not see a broken commit that it skips. It finds a drift, but not each of its commits.

# WHAT IS KEPT

Each result is kept in _profrun.out/PROFILE/history_, and none is ever removed. So you can stop a history at any time, and the same
command goes on from there. Each commit has an ordinary run folder, for *report* and *diff*.

A result is used again for the same profile, command and environment, while the files that it took from outside the commit are
unchanged. In CI that takes *reproducible*, since the environment differs in each job.

A compiler may have been upgraded since. So where a kept result and a newer one differ by a step, the kept one is measured again.
If it comes out differently, so are all that were measured with it.

A failure is kept too, unless it was a time-out or every commit failed. To try that commit again, remove its _COMMIT.json_.

# JSON

|[ *Field*
:< *Meaning*
|  *event*
:  the one that is followed
|  *commits*
:  those of the range, oldest first: *commit*, *subject*, *date*, *status*, and *regions*, each with its *totals*
|  *base*
:  the same for the parent of the first; or null
|  *steps*
:  *commit*, *subject*, *region*, *old*, *new*, *percent*, *notes*, *own_lines*, and *since*, the commit before it with figures
|  *drift*
:  *region*, *since*, *commit*, *percent*, the number of *rises*, and the *largest* of them, as steps
|  *renames*
:  *commit*, *kind*, *from* and *to*

A commit may also have its *run* folder, and the *reason* for its status. A region is listed by its latest name, and has *named*
where it had another. Each of *own_lines* has *file*, *line*, *function*, *change* and *edited*, and where they are known *path* and
*text*. A line that fell is as the earlier commit has it. *percent* leaves out libc's noise.

CSV has a row for each commit and region, from the parent on. Its column *step* has the percentage of a step.

# SEE ALSO

*profrun*(1), *profrun-growth*(7), *profrun-recipes*(7)
