profrun-growth(7)

# NAME

profrun-growth - how a region's cost grows with its input

# DESCRIPTION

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

The program runs once for each size, with that number in the place of *{size}*. profrun fits each line by itself, so it finds a
quadratic line while the total still looks linear. The region has the order of its fastest line.

The summary and *report* show this, also for the heap's events, and the page of *export --format html* plots it. In a profile:

```
command: [./app, '{size}']
sizes: [1000, 2000, 4000, 8000]
limits: {growth: n log n}
```

*{size}* may stand in the command, *env*, *stdin* and *cwd*. Each size is a case, so *-j*, *--case* and *--shard* apply, and its
regions are named as in _1000/join_. With *cases*, each gets every size, as in _small-1000/join_.

A suite needs no *sizes*. Tests whose names differ only in a number, such as _BM\_sort/1024_ or _test\_sort[1024]_, are one
region at several sizes. Numbers that count up from 0 are not taken for sizes.

# CHOOSING SIZES

It takes at least four sizes, and the largest must be at least eight times the smallest. Double each size to get the next: a
container that doubles is then equally full at every size, and the orders are told apart best. At other sizes, its steps can on rare
occasions trace n log n exactly, and a slight quadratic term can hide among them.

Begin where the real work outweighs
special cases, which is often at about 1,000. Of many sizes, up to six of the largest are fitted, each at least 1.7 times the last.

# THE ORDER

The orders are *1*, *log n*, *n*, *n log n*, *n^2* and *n^3*. A constant set-up does not change them.

|[ *It says*
:< *Meaning*
|  n^2
:  The counts show that order.
|  n or n log n
:  They cannot tell the two apart. The steps of a growing hash table often look so.
|  between n log n and n^2
:  They grow steadily at a rate between the two, such as n^1.5.
|  no known order
:  They fall, leap, or grow faster than n^3; or the sizes are too few. The message says what to change.

For libc's string, memory and allocator routines, profgrind fits the work that they were given, and not what it cost; see
*profrun-profile*(5). Library code is charged to the line of yours that led to it. A line counts once it makes up 0.5% of the
region's rise, or 0.1% if it follows its order exactly.

The order is that of the sizes that were measured. A hash table that never grows has a quadratic line, since its collisions do
grow so.

# LIMITS

```
limits:
  growth: n log n       # of the first event
  growth(bytes): n
```

Such a limit needs no baseline. It fails, with status 122, where a line outgrows it from each size to the next:

```
limit exceeded: region 'join': Ir grows as n^2; the limit is n log n
  join.c:88 grows as n^2, and is 5% at 8,000  (in join)
```

Of two orders that cannot be told apart, the lower is held to the limit. A region with no known order passes none. In a suite,
the limit is for the tests that have sizes, and a region such as _BM\_sort_ can set its own. Shards leave it to *merge*. It needs a run, since a baseline holds no calls, and a
count, since a time varies too much.

Under *--against*, and against another run folder, a note names each line whose order has risen.

# JSON

*report --format json* has *growth*, for the event of *-e*. Each region there has:

|[ *order*, *exponent*
:< those of its fastest line; or null, with the *problem*
|  *event*
:  what was fitted
|  *sizes*
:  each *size*, with its *region* and *totals*
|  *own_lines*
:  the worst first: *file*, *line*, *function*, *order*, *exponent*, its *percent* at the largest size, its *costs*, and the library function that it grows *through*

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-history*(7), *profrun-suites*(7)
