profrun-growth(7)

# NAME

profrun-growth - find how a region's cost grows with its input

# DESCRIPTION

*--sizes* runs the program once for each size, with that number in place of *{size}*:

```
$ profrun --sizes 1000,2000,4000,8000 -f join ./app '{size}'
join, by size
 size         Ir  ratio
1,000    565,767
2,000  1,135,149  2.01×
4,000  2,009,415  1.77×
8,000  4,116,256  2.05×
Ir grows as n^2
  join.c:88 grows as n^2, and is 5% at 8,000  (in join)
  join.c:71 grows as n, and is 70% at 8,000  (in join, through malloc)
```

profrun fits each source line separately, so it finds a quadratic line while the total still looks linear. A region's _order_ is
that of its fastest-growing line. The summary and *report* show the order, also for heap events, and the HTML page plots it.

In a profile:

```
command: [./app, '{size}']
sizes: [1000, 2000, 4000, 8000]
limits: {growth: n log n}
```

*{size}* may appear in the command, *env*, *stdin* and *cwd*. Each size is a case, so *-j*, *--case* and *--shard* apply, and a
region is named like _1000/join_. With *cases*, each case runs at every size, as in _small-1000/join_.

A suite needs no *sizes*. Tests whose names differ only in a number, such as _BM\_sort/1024_ or _test\_sort[1024]_, are treated as
one region at several sizes. Numbers that count up from 0 are not treated as sizes.

# CHOOSING SIZES

- Give at least four sizes. The largest must be at least eight times the smallest.
- Start where the real work outweighs special cases, often at about 1,000.
- Double each size to get the next. A container that doubles its capacity is then equally full at every size. With other ratios,
  its resizing can hide a slight quadratic term, or on rare occasions look exactly like n log n.

If you give many sizes, profrun fits up to six of the largest, each at least 1.7 times the previous one.

# THE ORDER

The orders are *1*, *log n*, *n*, *n log n*, *n^2* and *n^3*. A constant set-up cost does not affect the order.

|[ *Result*
:< *Meaning*
|  n^2
:  The counts show this order.
|  n or n log n
:  The counts fit both orders. This is common with a growing hash table.
|  between n log n and n^2
:  The counts grow steadily at a rate between the two, such as n^1.5.
|  no known order
:  The counts fall, jump, or grow faster than n^3, or there are too few sizes. The message says what to change.

Library code is charged to the line of yours that called it. For libc's string, memory and allocator routines, profrun fits the
work that they were given instead of their cost; see *profrun-gate*(7). A line is considered if it makes up 0.5% of the region's
rise, or 0.1% if it fits its order exactly.

The order describes only the sizes that were measured. For example, a hash table that is never resized has a quadratic line,
because its collisions grow quadratically.

# LIMITS

```
limits:
  growth: n log n       # of the first event
  growth(bytes): n
```

A growth limit needs no baseline. It fails, with status 122, if a line grows faster than the limit from each size to the next:

```
limit exceeded: region 'join': Ir grows as n^2; the limit is n log n
  join.c:88 grows as n^2, and is 5% at 8,000  (in join)
```

- If the counts fit two orders, the lower one is compared with the limit.
- A region with no known order fails.
- In a suite, the limit applies to the tests that have sizes. A region such as _BM\_sort_ can set its own limit.
- With shards, *merge* checks the limit.
- The limit needs a run folder, because a baseline lacks the calls that the fit uses.
- The limit cannot apply to a time, which varies too much.

With *--against*, or against another run folder, a note names each line whose order has risen.

# JSON

*report --format json* has the field *growth*, for the event that *-e* chooses. Each region in it has:

|[ *order*, *exponent*
:< those of the fastest-growing line; or null, with *problem* giving the reason
|  *event*
:  the event that was fitted
|  *sizes*
:  each *size*, with its *region* and *totals*
|  *own_lines*
:  the lines, worst first: *file*, *line*, *function*, *order*, *exponent*, *percent* at the largest size, *costs*, and *through*, the library function in which the cost grows

# SEE ALSO

*profrun*(1), *profrun-gate*(7), *profrun-history*(7), *profrun-suites*(7)
