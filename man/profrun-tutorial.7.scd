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

Build it with optimisation, as you would ship it, and with *-g* for line numbers. profrun counts real calls, and functions
this small would be inlined, so prevent that:

```
$ gcc -O2 -g -fno-inline primes.c -o primes
```

# MEASURE ONE FUNCTION

A _region_ is a part of the program that gets figures of its own. The simplest is a function, with all that it calls:

```
$ profrun -f count_primes ./primes
1229 primes
9973 is prime
count_primes: 1 call, 1,215,183 Ir
   95.9%  is_prime
    4.1%  count_primes
  profrun.out/all/20261226-104143.572/callgrind.out.count_primes
```

The first two lines are the program's own. *Ir* is the number of instructions that ran. Unlike time, it is the same on a
busy machine as on an idle one. The last line is the region's file, which KCachegrind can open.

# SEE WHERE THE COST IS

The other verbs read the latest run. A function's _self_ cost is that of its own code, and its _inclusive_ cost adds all
that it calls:

```
$ profrun report
count_primes: 1 call, 1,215,183 Ir
  self Ir      %  inclusive       %  calls   per call  function
1,165,186  95.9%  1,165,186   95.9%  9,998        117  is_prime
   49,997   4.1%  1,215,183  100.0%      1  1,215,183  count_primes
```

The call of is_prime that main makes is not among these: it lies outside the region. Now go down to the lines:

```
$ profrun annotate is_prime
     Ir      %  line  source
573,777  47.2%     5      for (int d = 2; d * d <= n; d++)
567,638  46.7%     6          if (n % d == 0)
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
count: 1 call, 1,215,183 Ir
test: 9,999 calls, 1,166,170 Ir
profrun: saved the baseline perf.json
```

# CATCH A REGRESSION

Make is_prime try every divisor, and compare. *-q* leaves only what needs attention:

```
$ sed -i 's/d . d <= n/d < n/' primes.c
$ gcc -O2 -g -fno-inline primes.c -o primes
$ profrun -q -p hot.yaml --baseline perf.json ./primes; echo "status $?"
limit exceeded: region 'count': Ir is 46,259,235, against 1,215,183 in the baseline (+3706.77%); the limit is +2%
  is_prime: +45,044,052 (+3865.83%), at primes.c:6 +28,288,478, primes.c:5 +16,755,576
   old Ir         new       change          %  calls  region
1,215,183  46,259,235  +45,044,052  +3706.77%      1  count
1,166,170  46,289,010  +45,122,840  +3869.32%  9,999  test
status 122
```

Status 122 fails a CI job. To accept a change, save the baseline again.

# NEXT

*profrun init* _PROGRAM_ writes a first profile for a program of your own. A region can also be several functions, the
calls under another function, or the stretch between two calls; see *profrun-profile*(5). *profrun-recipes*(7) puts the
limits into CI.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-recipes*(7)
