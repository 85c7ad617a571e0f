/* When idle stop is worth its price. Times are seconds of the process's own processor time.
 *
 * Each switch makes valgrind translate the program anew, and no one can tell how long a pause will last. So stops are
 * paid from a budget: a fixed share of the run, plus what the earlier ones have saved. Whatever the program does, it
 * then runs little longer than with instrumentation left on. On top of that, a pause that turns out too short makes the
 * next one wait twice as long. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a process has done since its start. */
typedef struct {
    double seconds;
    int64_t blocks_run; /* or fewer: valgrind counts none that a jump forward leads to */
    int64_t translations, instrumented_translations;
} Usage;

/* A zeroed one is ready for use. */
typedef struct {
    int64_t stops;
    Usage at_last_stop;
    int64_t replay_steps; /* since then */
    double balance;       /* what the stops have saved, less what they cost until instrumentation last began */
    double price;         /* of the next stop, or of the last while it lasts */
    double switched_at;
    double extra_quiet;
} Pacing;

/* A pause may have begun. Prices a stop: what ran since the last start would have to be translated again. */
void pacing_note_pause(Pacing *pacing, const Usage *usage);
/* How long it is until that stop can be afforded; 0 or less if it can. */
double pacing_wait(const Pacing *pacing, const Usage *usage);
/* How long no region must have been entered. */
double pacing_quiet_time(const Pacing *pacing);
/* How long to leave a busy process alone, when a look at it took `look` seconds. */
double pacing_interval(const Pacing *pacing, double now, double look);

void pacing_note_stop(Pacing *pacing, const Usage *usage);
/* Of `usage`, the instrumented translations are not needed; and before the first stop, only the seconds are. */
void pacing_note_start(Pacing *pacing, const Usage *usage);
