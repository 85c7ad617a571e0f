/* The noise of a time that was measured several times. Real time differs from run to run, so one figure stands for
 * all, the median, and an interval says how far that can be trusted. */
#pragma once

#include "costs/events.h"

/* With fewer runs, even the whole range holds the true median too seldom. */
enum { ENOUGH_RUNS = 5 };

/* A zeroed one is for a figure that was measured once. */
typedef struct {
    Count runs;
    Count low, median, high;
} Interval;

/* Sorts the samples, of which there must be one. The median is one of them: of two in the middle, the lower. The
 * interval is the median's 95% confidence interval, but at least the middle half of the samples: a machine drifts, so
 * more runs must not shrink it to nothing. */
Interval interval_of(Count *samples, size_t count);
/* That of a figure, which for a single run is the figure alone. */
Interval interval_or_point(Interval interval, Count figure);

static inline bool intervals_overlap(Interval a, Interval b)
{
    return a.low <= b.high && b.low <= a.high;
}
