/* When idle stop is worth its price. Times are seconds of the process's own processor time.
 *
 * Each switch makes valgrind translate the program anew, and no one can tell how long a pause will last. So switching
 * may take only a fixed share of the run: whatever the program does, it runs little longer than with instrumentation
 * left on. On top of that, a pause that turns out too short makes the next one wait twice as long. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is ready for use. */
typedef struct {
    double spent;      /* on all the stops so far, by estimate */
    double last_price; /* of the last stop */
    double switched_at;
    double extra_quiet;
} Pacing;

/* What it costs to switch off and on again, for a program that has run so many distinct blocks of code. */
double pacing_price(int64_t blocks, int64_t replay_steps);
/* How long it is until a stop at that price can be afforded; 0 or less if it can. */
double pacing_wait(const Pacing *pacing, double now, double price);
/* How long no region must have been entered. */
double pacing_quiet_time(const Pacing *pacing);
/* How long to leave a busy process alone, when a look at it took `look` seconds. */
double pacing_interval(const Pacing *pacing, double now, double look);

void pacing_note_stop(Pacing *pacing, double now, double price);
void pacing_note_start(Pacing *pacing, double now);
