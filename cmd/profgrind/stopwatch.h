/* Follows a benchmark that times itself. It reads the clock in pairs, a start and a stop, at the same depth of the
 * stack. Deeper readings belong to the code that it times, or to its set-up. */
#pragma once

#include "profgrind/frames.h"

/* A zeroed one has had no reading. */
typedef struct {
    UWord started_at; /* the depth of the reading that started it; 0 while it is stopped */
    UWord own_depth;  /* the least depth of any pair so far; or 0 */
    bool has_begun, is_unpaired;
} Stopwatch;

typedef enum {
    READING_IGNORED,
    READING_STARTS, /* if it was already running, the earlier start had no stop */
    READING_STOPS,
    READING_STOPS_FIRST, /* stops; the earlier pairs were not the benchmark's own */
    READING_STOPS_OTHER, /* stops; this pair was not the benchmark's own */
} Reading;

/* The running thread's top frame reads the clock. */
Reading stopwatch_read(Stopwatch *watch);
/* The benchmark reports a measured time to its suite. */
void stopwatch_report(Stopwatch *watch);
/* At the benchmark's end: whether all that counted lay between its own starts and stops. */
bool stopwatch_holds(const Stopwatch *watch);
