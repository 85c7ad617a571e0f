profrun-tutorial(7)

# NAME

profrun-tutorial - find a hot line, fix it, and keep it fast

# THE PROGRAM

In this tutorial you find the slow line of a small program, fix it, guard the fix with a limit, and look at the history. It
takes five minutes, and needs gcc and git. Your figures may differ a little, because they depend on the compiler. Long outputs are
shortened here.

Start in an empty folder. Save this as _primes.c_:

```
#include <stdio.h>

int is_prime(int n)
{
    for (int d = 2; d < n; d++)
        if (n % d == 0)
            return 0;
    return 1;
}

int count_primes(int limit)
{
    int count = 0;
    for (int n = 2; n < limit; n++)
        count += is_prime(n);
    return count;
}

int main(void)
{
    printf("%d primes\\n", count_primes(10000));
}
```

Commit the file, and build it with optimisation, as you would ship it. *-g* lets profrun see source lines and inlined functions.

```
$ git init -q -b main
$ git add primes.c && git commit -qm "Count primes" && git tag v1
$ gcc -O2 -g primes.c -o primes
```

# FIND THE HOT LINE

A _region_ is a part of the program that profrun measures separately. The simplest region is a function, with everything that
it calls:

```
$ profrun -f count_primes ./primes
1229 primes
count_primes: 1 call, 51,964,383 Ir
   99.9%  is_prime, most at primes.c:6
    0.1%  count_primes, most at primes.c:14
  profrun.out/all/20270103-013945.318/callgrind.out.count_primes
```

The first line is the program's own output. *Ir* is the number of instructions that ran. Unlike time, it is the same on a busy
machine as on an idle one. The last line names the region's file, which KCachegrind can open.

Nearly all of the cost is in is_prime. profrun can tell this even though the compiler inlined that function. *annotate* reads the
latest run, and shows the cost of each line:

```
$ profrun annotate is_prime
        Ir      %  line  source
                      3  int is_prime(int n)
                      4  {
23,087,035  44.4%     5      for (int d = 2; d < n; d++)
28,846,119  55.5%     6          if (n % d == 0)
```

The loop tries every divisor below n. In a larger program, start with *profrun report*, which lists the functions by cost. Or
write a page with the functions, the source and a flame graph, and open it in a browser:

```
$ profrun export --format html -o report.html
```

# FIX IT

The loop can stop at the square root of n. Make that change, and measure again:

```
$ sed -i 's|d < n|d * d <= n|' primes.c
$ gcc -O2 -g primes.c -o primes
$ profrun -f count_primes ./primes
count_primes: 1 call, 1,162,649 Ir
   97.3%  is_prime, most at primes.c:5
$ git commit -qam "Stop at the square root"
```

The cost has fallen from 52 million instructions to 1.2 million.

# GATE IT

A _gate_ is a run that fails if a region costs too much. Its settings go into a _profile_. Save this as _ci.yaml_:

```
command: [./primes]
build: [gcc, -O2, -g, primes.c, -o, primes]
regions: [count_primes]
reproducible: yes
limits: {Ir: +2%}
```

*reproducible* gives the program a fixed environment, so that the counts repeat exactly. The limit lets the region grow by 2%.

Now suppose that someone fears an overflow in the multiplication, and changes the loop on a branch. *--against main* builds and
measures both the branch and its merge base with main:

```
$ git switch -qc overflow
$ sed -i 's|d \\* d <= n|d <= n / 2|' primes.c
$ git commit -qam "Avoid an overflow"
$ profrun -p ci.yaml --against main; echo "status $?"
   old Ir         new       change          %  calls  region
1,162,649  23,291,033  +22,128,384  +1903.27%      1  count_primes
limit exceeded: region 'count_primes': Ir is 23,291,033, against 1,162,649 in the baseline (+1903.27%); the limit is +2%
  primes.c:5  +8,172,821  (in is_prime)
    edited: for (int d = 2; d <= n / 2; d++)
  primes.c:6  +13,955,563  (in is_prime)
failed: 1 limit exceeded, in 'count_primes'
status 122
```

The gate names the edited line, and status 122 fails the CI job. A division avoids the overflow and still stops at the square
root, so this version passes:

```
$ sed -i 's|n / 2|n / d|' primes.c
$ git commit -qam "Divide instead"
$ profrun -p ci.yaml --against main
passed: 1 limit held
```

# LOOK AT THE HISTORY

*history* builds and measures each commit of a range. It shows the trend, and each _step_: a commit that changed the cost by more
than the limit.

```
$ profrun history -p ci.yaml v1..HEAD
Ir over 3 commits of v1..HEAD: 3 measured
     first     last   change  trend  region
51,964,383  948,816  -98.17%  █▁▄▁   count_primes

step: 2e33119 Stop at the square root
  count_primes: 51,964,383 → 1,162,649 (-97.76%)
    primes.c:5  -22,513,258  (in is_prime)
      was: for (int d = 2; d < n; d++)

step: 88a3e4b Avoid an overflow
  count_primes: 1,162,649 → 23,291,033 (+1903.27%)
    primes.c:5  +8,172,821  (in is_prime)
      edited: for (int d = 2; d <= n / 2; d++)

step: 953c486 Divide instead
  count_primes: 23,291,033 → 948,816 (-95.93%)
```

# NEXT STEPS

- *profrun init* _PROGRAM_ prints a first profile for a program of your own.
- *profrun-profile*(5) describes other kinds of region, such as a range of lines.
- *profrun-suites*(7) measures the tests and benchmarks that you already have.
- *profrun-gate*(7) explains limits and stored baselines.
- *profrun-recipes*(7) puts the gate into CI.

# SEE ALSO

*profrun*(1), *profrun-history*(7)
