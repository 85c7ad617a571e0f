/* What an engine found in one execution. Its results go on, as they are, into the run's record.
 *
 * A region whose figures are anything less than exact says so in its own fields, and a caveat gives the remedy. */
#pragma once

#include "launch/launch.h"
#include "profile/profile.h"
#include "store/record.h"

#define NEVER_RAN \
    "its function never ran: the suite passed over it, or it is registered in a way that profrun does not know"

/* How one of a suite's tests went. Its results have its name, or that as their case. */
typedef struct {
    const char *name;
    const char *why_empty; /* or NULL */
    int64_t threads;       /* on which the suite began it */
    unsigned reports;      /* see steps.h */
    bool has_begun;
    bool has_company;           /* another function began as a test in its process, and has counted for it */
    bool is_forked, has_passed; /* the second only if it is, and has left nothing running */
} TestRun;

typedef struct Measurement {
    Outcome outcome;
    Results regions;
    VECTOR(TestRun) tests;
    Strings command;
    /* Also those of regions, by name, since most are known before a region has a result. A loss that names none is of
     * all. */
    Caveats caveats;
    const char *began_at, *began_because; /* of instrumentation; NULL if that does not apply */
    int64_t switches;                     /* how often profrun switched it on or off */
    const char *stopped;                  /* why profrun ended the program; or NULL */
    bool lost_counts;                     /* SIGKILL ended a process that held some */
    bool is_switched_off;                 /* by `ctl stop`, for all processes */

    const char *caches;   /* the geometry of those that were simulated; or NULL */
    Table inputs;         /* if the profile keeps them, and the engine sees them */
    Strings engine_files; /* the engine's log and raw output, in the workspace */
} Measurement;

/* Only the first beginning is kept. */
void measurement_note_beginning(Measurement *measurement, const char *where, const char *why);
/* The name of the test that a result is of. */
const char *test_of_result(const Result *result);
/* Names a result after that test, or if it has a case, after the test and its own name. Its caveats follow it. */
void measurement_move_to_test(Arena *arena, Measurement *measurement, Result *result, Name test);
/* Takes out the results that have those names, a table of Name, with their caveats. */
void measurement_drop(Measurement *measurement, const Table *names);
/* Releases its regions' costs. Their figures stay. */
void measurement_release(Measurement *measurement);
