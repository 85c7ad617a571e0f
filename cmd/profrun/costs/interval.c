#include "costs/interval.h"

#include <math.h>

static const double EACH_TAIL = 0.025;

static int compare_counts(const void *a, const void *b)
{
    return ORDER(*(const Count *)a, *(const Count *)b);
}

/* How many samples to drop at each end. Whatever the distribution, each sample lies below the true median with
 * probability 1/2, so the probability that the interval misses the median is binomial. */
static size_t droppable(size_t count)
{
    double n = (double)count, tail = 0;
    size_t dropped = 0;
    for (size_t below = 0; below <= count / 4; below++) {
        double k = (double)below;
        tail += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
        dropped = tail <= EACH_TAIL ? below : dropped;
    }
    return dropped;
}

Interval interval_of(Count *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_counts);
    size_t dropped = droppable(count);
    return (Interval){(Count)count, samples[dropped], samples[(count - 1) / 2], samples[count - 1 - dropped]};
}

Interval interval_or_point(Interval interval, Count figure)
{
    return interval.runs ? interval : (Interval){1, figure, figure, figure};
}
