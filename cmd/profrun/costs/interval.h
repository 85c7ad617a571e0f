/* The noise of a time that was measured several times. Real time differs from run to run, so profrun reports the
 * median, with an interval that says how far the median can be trusted. */
#pragma once

#include "costs/events.h"

/* With fewer runs, even the range from the lowest to the highest sample misses the true median too often. */
enum { ENOUGH_RUNS = 5 };

/* A zeroed Interval means that the figure was measured once. */
typedef struct {
    Count runs;
    Count low, median, high;
} Interval;

/* Sorts the samples, of which there must be at least one. With an even number, the median is the lower of the two
 * middle samples. The interval is the median's 95% confidence interval, widened to at least the middle half of the
 * samples: a machine's speed drifts, so more runs must not shrink the interval to nothing. */
Interval interval_of(Count *samples, size_t count);
/* Returns `interval`; or, for a figure that was measured once, an interval that holds only `figure`. */
Interval interval_or_point(Interval interval, Count figure);

static inline bool intervals_overlap(Interval a, Interval b)
{
    return a.low <= b.high && b.low <= a.high;
}
