/* What an engine found in one execution, in memory. store/record.h is its stored form.
 *
 * A region whose figures are anything less than exact says so in its own fields, and a warning gives the remedy. */
#pragma once

#include "costs/tally.h"
#include "launch/launch.h"

typedef struct {
    Count min, median, max; /* of the first event */
    Count most_expensive;   /* the number of that call; 0 if calls were not kept apart */
} CallSpread;

typedef struct {
    const char *name;
    bool optional;
    Tally tally;
    const char *why_empty; /* NULL if it measured something */
    bool inner_calls_are_bounds;
    const char *accuracy; /* NULL for measured figures; or what else they are */
    CallSpread spread;
} MeasuredRegion;

typedef struct {
    Outcome outcome;
    VECTOR(MeasuredRegion) regions;
    Strings command, warnings;
    const char *began_at, *began_because; /* of instrumentation; NULL if that does not apply */
    int64_t switches;                     /* how often profrun switched it on or off */
    const char *stopped;                  /* why profrun ended the program; or NULL */
    bool lost_counts;                     /* SIGKILL ended a process that held some */
    const char *caches;                   /* the geometry of those that were simulated; or NULL */
    Strings engine_files;                 /* the engine's log and raw output, in the workspace */
} Measurement;

/* Adds a warning, unless it is there already. */
#define WARN(arena, warnings, ...) strings_add_once((arena), &(warnings), format((arena), __VA_ARGS__))

/* Only the first beginning is kept. */
void measurement_note_beginning(Measurement *measurement, const char *where, const char *why);
void measurement_release(Measurement *measurement);
