profrun-gate(7)

# NAME

profrun-gate - fail a build when a region costs too much

# DESCRIPTION

```
profrun -f parse --against main --build make --limit Ir:+1% ./app
```

This builds and measures your work tree, and its merge base with main. If parse now runs over 1% more instructions, profrun names
the lines that caused the rise, and exits 122.

A run with limits or a baseline is a _gate_, and its result is the _verdict_. The old figures come from one of two places:

*--against* _REF_
	profrun measures the merge base with _REF_, called the _base_. Nothing is stored in the repository.

*--baseline* _FILE_
	profrun reads figures that you saved earlier. This needs no second build, and small rises cannot add up unnoticed.

Put *reproducible: yes* in the profile, so that the counts do not vary with the environment.

# LIMITS

```
limits:
  Ir: +2%               # a rise over the old figure
  Ir/call: 1.5M         # a maximum, for each call
  calls: 100            # the region's calls
  calls(malloc): 0      # a function's calls in the region
  peak: 4MiB            # needs events: [heap]
  ns/call: 2.5ms        # needs a timing engine
  growth: n log n       # see profrun-growth(7)
```

A limit with a percentage is _relative_. Without old figures it is not checked, and profrun says so. Any event can have a limit, in
total or per call. On the command line, write *--limit Ir:+2%*.

Sizes take the units B, KiB, MiB, GiB and TiB, or kB, MB, GB and TB for powers of 1,000. Times take ns, us, ms and s.

The name in *calls(*_NAME_*)* must match a function. If the program may load more code, a name without a match is only a warning.
The function's aliases count too. So do an IFUNC's implementations, some of which *memcpy* shares with *memmove*.

A run, *diff* and *merge* give the same verdict on the same figures, whether those come from a run folder or a baseline. Only
*growth* needs a run folder.

# THE VERDICT

The verdict shows the regions that changed most, each failure with its cause, and a last line that says "passed" or "failed".
It fits on a screen; *-v* and *diff* show the rest.

```
limit exceeded: region 'parse': Ir is 700,805, against 673,272 in the baseline (+4.09%); the limit is +1%
  p.c:9  +26,698  memchr 0 → 1,000 calls  (in parse)
    edited: if (memchr(s, 1, n))
  the same cause exceeds 17 more limits, in 'load', 'check', 'merge' and 14 more
```

The edited lines whose cost rose come first, each with everything that it calls. Adjacent edited lines count as one edit, less the
cost of the lines that they replaced. If no edit explains the rise, as when a macro changed, the other lines that rose follow.

The verdict also lists what it does not cover:

- changed functions that no region ran;
- AVX-512 paths in your own code, because valgrind runs another path;
- regions without debug information, where inlined code was not counted.

In Markdown (*--summary*), the result comes first, then one table that marks each changed region, then the details, folded.
Unchanged regions share one line. The text is cut to fit a GitHub comment; *diff --top 0* writes all of it.

## How old and new code are matched

Functions are matched even if their paths, addresses, clone suffixes or Rust hashes differ. The functions without symbols count as
one function for each object file.

A vanished function and a new one are shown as renamed if they have the same file and calls, and one of these holds:

- Their names differ only in the parameters.
- Most of their lines have the same text and cost.

Lines are matched by a short hash of their text, ignoring spaces. In a library, or in two runs of one build, lines are matched by
number.

If a source file is missing or newer than the program, its text is unknown. A function's lines are then matched only if the same
lines ran, all shifted by the same distance. Otherwise the change is shown for the whole function.

# NOISE THAT LIMITS IGNORE

A call of *strcmp* can cost a quarter more because an unused string moved its data. The cost of *malloc* depends on earlier
allocations. A harmless edit must not fail for such reasons.

So profgrind also counts the _work_ of libc's string, memory and allocator routines: their calls, and the bytes that they had to
examine or write. A search counts bytes up to the terminator, the match or the first difference. An allocation counts the
requested size.

A relative limit on *Ir* judges a routine's cost only as far as its work changed. The rest of the change, up or down, is _set
aside_, and so is the loader's lazy binding. *Ir* remains the true count, and the verdict says how much was set aside. Twice the
calls, twice the bytes, or a later match in *memchr* still fails.

Nothing is set aside for other libc functions, for a routine that the region itself names, or for an allocator other than libc's.
Both sides must have been measured by profgrind.

The verdict points out two other causes of noise, but the limit still fails: a function that reads the clock, and a rise that lies
entirely in Python's garbage collector.

# STORED BASELINES

```
profrun -p ci --save-baseline perf.json    # once; commit the file
profrun -p ci --baseline perf.json         # after each change
profrun accept perf.json                   # if the rise is intended
```

*accept* makes a finished run the baseline. By default it takes the latest run of the baseline's profile. A comparison also
suggests *accept* when a region's cost has fallen by 5% or more.

A run that was interrupted, or whose status is not 0, never replaces a baseline through *--save-baseline*. *accept* takes a run
that exceeded limits, but refuses one whose program failed or was interrupted.

A run of only some regions, cases or programs replaces only those, and so does *accept -r*. *profrun-run*(5) describes the file.

# COMPARING WITH THE MERGE BASE

*--against* measures two _sides_: the base, and your work tree with its uncommitted changes. The program runs on both sides, so
its output appears twice.

A region that the base lacks is reported as new, and passes relative limits. So does a test or case that fails only in the base. A
vanished region is reported, and fails no limit. If a new region has the same figures as a vanished one, it is shown as renamed.

## Code

Each side is built from scratch in a private tree, so *build* must do everything that a fresh clone needs. With *harness*, ctest,
meson and cargo need no *build*.

Your side gets the tracked files in their current state. It also gets untracked files, except ignored files and build output. The
base is checked out with your repository's settings, filters and submodules.

The trees are under *TMPDIR* or _/tmp_. Their paths have equal lengths, because counts depend on the length. profrun rewrites
paths into your tree for each side: in the command, the profile and the environment. It leaves *HOME*, *TMPDIR* and tools' home
folders alone. The line numbers of a *lines* region follow the diff, and the results name your own source files.

profrun does not write to your index or branches, and runs no git hook. The trees are removed even if profrun is killed. Files
that the program writes in its tree are removed too, unless the command names them. The base is built first, so a build that
writes outside its tree leaves your version there.

## Data

Both sides read the same data:

- After the build, each side gets a copy of your untracked and ignored files, except programs and libraries. A file or folder of
  over 64 MiB or 2,000 files is linked instead.
- If you changed a tracked data file that the program reads, the base gets your version, and a note says so. This never applies to
  sources or scripts.
- Standard input is rewound if it is a file. A pipe that holds data is refused. Any other input is replaced by an empty one.

## Errors

profrun exits 125 if it cannot make a fair comparison:

- The clone is too shallow to show the merge base.
- *build* is missing, a side does not build, or a side lacks the program.
- The program lies outside the tree, and is not a system program.
- The base uses a source file, script or object file from your tree.
- The two sides share build output.
- An input outside the tree changed between the two runs.

If the base's program fails in every case and there are limits, profrun exits 122. If both sides run a library from your tree that
has no source there, a note says that changes to it cannot show.

## Reusing the base

The base's result is cached in _profrun.out/PROFILE/bases_. Two gates that need the same base take turns. The result is reused
while all of these are unchanged:

- the commit, the profile, the command, and the fingerprint (see *profrun-run*(5));
- the program's environment, which in CI needs *reproducible*;
- the usual build variables, such as CC and CFLAGS;
- every file that the program read;
- the headers and static libraries that the build took from outside the tree.

profrun finds those headers in the debug information, which names a header that holds only macros only under *-g3*. Without *-g*,
it treats all code as coming from outside the tree.

# WHEN A LIMIT FAILS WITHOUT A RISE

A limit passes only if the figures are complete and comparable. Otherwise profrun exits 122, and gives the cause and the remedy.
Each cause is printed once, with the number of regions that it affects.

## Uncounted work

The limits of all regions fail if:

- the program failed or was stopped, in any case or rank;
- the run was interrupted;
- a rank or a shard is missing, or one rank is compared with a whole job.

The limits of one region fail if:

- the region measured nothing, and is not *optional*;
- it may lack the work of other threads or programs, and you have not chosen that with *threads* or *children*;
- a process lost its counts, or the program unexpectedly switched counting off or zeroed the counts;
- the engine could not follow its calls, or for a heap limit could not see its allocations.

If a total is only an upper bound, as it can be under callgrind, a maximum can still hold. Relative limits and limits per call
fail.

Relative limits also fail if the old run failed, or has uncounted work. A loss that is merely possible, as with missing debug information,
gets a warning, and does not fail a limit.

## A different method

Each result records the _method_ by which it was measured. If the baseline's method differs in a way that changed a region's
figures, up or down, the region's relative limits fail. Run *profrun accept* to make the new run the baseline.

|[ *What differs*
:< *The limits fail if*
|  whether inlined copies count
:  copies ran on one side, and may have run on the other
|  what *reproducible* fixes
:  the cost of library code changed
|  *threads*, *children*
:  a total changed, and may include other threads or programs
|  *inner*, *warm-up*
:  a total changed
|  whether the function is folded with an identical one
:  a total changed
|  the meaning of *peak*
:  the peak changed (only limits on *peak* fail)

Another compiler, libc or valgrind gets only a note, because it changes what the program really costs.

## Calls that cannot be counted

An inlined copy has no calls. So these limits fail, until you mark the function noinline or limit a total instead:

- a limit on *calls* or *calls(*_NAME_*)*, if a copy of that function ran in the region;
- a limit per call, if there was no real call.

A limit on calls also fails if they are unknown, as in a file from another tool.

If a region counts only real calls, as under *inlined: no*, a call that becomes inlined takes its cost out of the region. So in
such a region, a relative limit also fails if:

- the calls fell, and the function is newly inlined; or
- the calls fell by half, and the function is inlined somewhere or has no debug information.

## Missing regions

With *--baseline*, a region that the baseline lacks fails its relative limits, unless you give *--allow-new*. A region that the
run lacks fails all its limits.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-regions*(7), *profrun-recipes*(7), *profrun-history*(7)
