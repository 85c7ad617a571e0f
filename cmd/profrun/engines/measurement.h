/* What an engine found in one execution. Its results go on, as they are, into the run's record.
 *
 * A region whose figures are anything less than exact says so in its own fields, and a caveat gives the remedy. */
#pragma once

#include "launch/launch.h"
#include "profile/profile.h"
#include "store/record.h"

#define NEVER_RAN \
    "its function never ran: the suite skipped it, or it is registered in a way that profrun does not know"

/* How one of a suite's tests went. Each of its results has the test's name, either as its own name or as its case. */
typedef struct {
    const char *name;
    const char *why_empty; /* or NULL */
    int64_t threads;       /* the number of threads on which the suite began it */
    unsigned reports;      /* see steps.h */
    bool has_begun;
    bool has_company;           /* a second test began in its process, and was counted with it */
    bool is_forked, has_passed; /* `has_passed` needs a forked test that left nothing running */
} TestRun;

typedef struct Measurement {
    Outcome outcome;
    Results regions;
    VECTOR(TestRun) tests;
    Strings command;
    /* This includes the caveats of single regions, since most arise before the region has a result. A loss that names
     * no region applies to all. */
    Caveats caveats;
    const char *began_at, *began_because; /* where and why instrumentation began; NULL if that does not apply */
    int64_t switches;                     /* how often profrun switched it on or off */
    const char *stopped;                  /* why profrun ended the program; or NULL */
    bool lost_counts;                     /* SIGKILL ended a process that held unsaved counts */
    bool is_switched_off;                 /* by `ctl stop`, for all processes */

    const char *caches;   /* the geometry of the simulated caches; or NULL */
    Table inputs;         /* the files that were read, if the profile asks and the engine sees them */
    Strings engine_files; /* the engine's log and raw output, in the workspace */
} Measurement;

/* Records where and why instrumentation began. Calls after the first do nothing. */
void measurement_note_beginning(Measurement *measurement, const char *where, const char *why);
/* The name of the test that a result is of. */
const char *test_of_result(const Result *result);
/* Renames a result to TEST, or to TEST/NAME if it has a case, and updates its caveats to match. */
void measurement_move_to_test(Arena *arena, Measurement *measurement, Result *result, Name test);
/* Removes the results whose names are in `names`, a table of Name, and their caveats. */
void measurement_drop(Measurement *measurement, const Table *names);
/* Releases its regions' costs. Their figures stay. */
void measurement_release(Measurement *measurement);
