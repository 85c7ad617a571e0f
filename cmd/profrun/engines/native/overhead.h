/* How much of a traced region's time is the engine's own work. That cannot be taken out, since it also changes how the
 * processor runs the code around it; so it is estimated, and reported in a warning. */
#pragma once

#include "engines/job.h"
#include "engines/measurement.h"

/* `call_overhead` is in nanoseconds, besides reading the clock twice. */
void warn_of_overhead(const Job *job, const Result *region, Count inner_calls, Count call_overhead, Caveats *caveats);
