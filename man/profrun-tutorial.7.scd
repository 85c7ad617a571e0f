profrun-tutorial(7)

# NAME

profrun-tutorial - measure a function, find its expensive lines, and catch a regression

# A PROGRAM

This takes five minutes, and needs a C compiler. Your figures may differ a little from those here, since they depend on the
compiler, and long outputs are shown only in part.

Save this as _primes.c_:

```
#include <stdio.h>

int is_prime(int n)
{
    for (int d = 2; d * d <= n; d++)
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
    printf("9973 is %s\\n", is_prime(9973) ? "prime" : "not");
}
```

Build it with optimisation, as you would ship it, and with *-g*, which tells profrun the lines, and what was inlined where:

```
$ gcc -O2 -g primes.c -o primes
```

# MEASURE ONE FUNCTION

A _region_ is a part of the program that gets figures of its own. The simplest is a function, with all that it calls:

```
$ profrun -f count_primes ./primes
1229 primes
9973 is prime
count_primes: 1 call, 1,162,649 Ir
   97.3%  is_prime, most at primes.c:5
    2.7%  count_primes, most at primes.c:14
  profrun.out/all/20261226-104143.572/callgrind.out.count_primes
```

The first two lines are the program's own. *Ir* is the number of instructions that ran. Unlike time, it is the same on a
busy machine as on an idle one. The last line is the region's file, which KCachegrind can open.

# SEE WHERE THE COST IS

The other verbs read the latest run. A function's _self_ cost is that of its own code, and its _inclusive_ cost adds all
that it calls:

```
$ profrun report --by source
count_primes: 1 call, 1,162,649 Ir
  self Ir      %  inclusive       %  calls   per call  function
1,131,419  97.3%  1,131,419   97.3%                    is_prime [inlined]
   31,230   2.7%  1,162,649  100.0%      1  1,162,649  count_primes
```

The compiler inlined is_prime, so it has no calls, and a plain *profrun report*, which lists real functions, lacks it. What
main spends in is_prime is not here: it lies outside the region. Now go down to the lines:

```
$ profrun annotate is_prime
     Ir      %  line  source
573,777  49.4%     5      for (int d = 2; d * d <= n; d++)
557,642  48.0%     6          if (n % d == 0)
```

For all of this in a browser, with a flame graph:

```
$ profrun export --format html -o report.html
```

# KEEP THE REGIONS IN A PROFILE

A _profile_ names any number of regions, and one run measures them all. Save this as _hot.yaml_:

```
regions:
  count: count_primes
  test: is_prime
reproducible: yes
limits: {Ir: +2%}
```

*reproducible* gives the program a fixed environment, so that the counts repeat to the digit. The limit allows each region
to grow by 2% over a _baseline_: a small file of earlier figures, which you can commit. Make one:

```
$ profrun -p hot.yaml --save-baseline perf.json ./primes
count: 1 call, 1,162,649 Ir
test: 1,132,396 Ir
  all of it is in inlined copies, which have no calls to count
profrun: saved the baseline perf.json
```

# CATCH A REGRESSION

Make is_prime try every divisor, and compare. *-q* leaves only what needs attention:

```
$ sed -i 's/d . d <= n/d < n/' primes.c
$ gcc -O2 -g primes.c -o primes
$ profrun -q -p hot.yaml --baseline perf.json ./primes; echo "status $?"
   old Ir         new       change          %  calls  region
1,132,396  52,012,919  +50,880,523  +4493.17%         test
1,162,649  51,964,383  +50,801,734  +4369.48%      1  count
limit exceeded: region 'test': Ir is 52,012,919, against 1,132,396 in the baseline (+4493.17%); the limit is +2%
  primes.c:5  +22,542,681  (in is_prime)
    edited: for (int d = 2; d < n; d++)
  primes.c:6  +28,337,842  (in is_prime)
  the same cause exceeds 1 more limit, in 'count':
limit exceeded: region 'count': Ir is 51,964,383, against 1,162,649 in the baseline (+4369.48%); the limit is +2%
failed: 2 limits exceeded, in 'test', 'count'
status 122
```

Status 122 fails a CI job. If the change is meant, *profrun accept perf.json* makes this run the baseline.

# NEXT

*profrun init* _PROGRAM_ writes a first profile for a program of your own. A region can also be several functions, a loop,
the calls under another function, or the stretch between two calls; see *profrun-profile*(5). *profrun-suites*(7) measures
the tests and benchmarks that you have, and *profrun-recipes*(7) puts the limits into CI.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-recipes*(7)
