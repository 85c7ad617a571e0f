#include "engines/native/overhead.h"

#include <math.h>

#include "base/clock.h"

static const double NOTABLE_SHARE = 0.1;

/* Some virtual machines take twenty times longer than others. The quickest round is the one that nothing disturbed. */
static double nanoseconds_to_read_clock(void)
{
    enum { ROUNDS = 5, READINGS = 50 };
    double quickest = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_now(), end = start;
        for (int i = 0; i < READINGS; i++)
            end = clock_now();
        quickest = fmin(quickest, (end - start) * 1e9 / READINGS);
    }
    return quickest;
}

/* For the calls of the region itself, only half of the overhead falls inside the measured time. */
void warn_of_overhead(const Job *job, const Result *region, Count inner_calls, Count call_overhead, Caveats *caveats)
{
    Arena *arena = job->arena;
    double each = (double)call_overhead + 2 * nanoseconds_to_read_clock(),
           total = (double)region->tally.costs.totals[0];
    double inner = each * (double)inner_calls, own = each * (double)MAX(region->tally.calls, 0) / 2;
    if (total <= 0 || inner + own <= NOTABLE_SHARE * total)
        return;
    bool can_leave_out = job->profile->inner != NO && inner > own;
    WARN_OF_CAUSE(
        arena, *caveats, NOTE_INEXACT, region->name, can_leave_out ? "inner calls" : "short calls",
        ": over a tenth of its time is likely the engine's own work, in timing %s; %s",
        counted(arena, inner_calls + MAX(region->tally.calls, 0), "call"),
        can_leave_out
            ? "set `inner: no`, or use --inner no, to time only its entry and exit"
            : "its calls are too short for that, so time a function further up, or count instructions with callgrind");
}
