/* Follows a benchmark that times itself. Its readings of the clock come in pairs, at one depth of the stack. Any that
 * lie deeper are those of the code that it times, or of its set-up. */
#pragma once

#include "profgrind/frames.h"

/* A zeroed one has had no reading. */
typedef struct {
    UWord started_at; /* the depth of the reading that it runs since; 0 while it stands */
    UWord own_depth;  /* the least depth of any pair so far; or 0 */
    bool has_begun, is_unpaired;
} Stopwatch;

typedef enum {
    READING_IGNORED,
    READING_STARTS, /* if it was running, that stretch was no pair's */
    READING_STOPS,
    READING_STOPS_FIRST, /* the pairs so far were not the benchmark's own */
    READING_STOPS_OTHER, /* this one was not */
} Reading;

/* The running thread's top frame reads the clock. */
Reading stopwatch_read(Stopwatch *watch);
/* The benchmark hands over a time. */
void stopwatch_report(Stopwatch *watch);
/* At the benchmark's end: whether all that counted lay inside its own pairs. */
bool stopwatch_holds(const Stopwatch *watch);
