/* What the entry or the exit of one of a suite's functions means for the test that runs. */
#pragma once

#include <stdint.h>

typedef enum {
    STEP_NONE,
    STEP_BEGIN,   /* a test runs, and counts. One inside another is only a part of that. */
    STEP_END,     /* undoes a STEP_BEGIN */
    STEP_RESTART, /* what it has counted since it began was set-up */
    STEP_PAUSE,
    STEP_RESUME,
} Step;

/* What else such a function does. Only profgrind acts on these. */
enum {
    TAKES_ARGUMENTS = 1, /* it is `main` */
    READS_CLOCK = 2,
    HIDES_CLOCK = 4,       /* the readings under it are the suite's, and not the benchmark's */
    TAKES_TIME = 8,        /* the benchmark hands over what it has timed */
    TAKES_ITERATIONS = 16, /* their number is its second or its third argument */
    HOLDS_ITERATIONS = 32, /* it is a field of its first argument */
};

/* How a function is told of tests whose names only the running program knows. Arguments are numbered from 1, with 0 for
 * none. */
typedef struct {
    uint8_t name, function; /* with no function, the test is this call itself */
    uint8_t rows, count;    /* or a table, in which each row begins with those two; with no count, it has one */
    uint8_t row_size;
    uint8_t state_at; /* where a row has the pointer at which its function's argument points; or 0 */
    uint8_t group;    /* a name that they share */
    uint8_t is_early; /* they run only after others have been enrolled too */
} Enrolment;

/* Which part of a benchmark's iteration counts. */
typedef enum {
    TIMED_WHOLE,
    TIMED_BY_CLOCK,       /* what lies between its own readings of the clock */
    TIMED_BY_INNER_CLOCK, /* the same, inside a first and a last reading that are the suite's */
} Timing;

/* What a test that has ended may report. */
enum {
    LACKS_LAP = 1,    /* no loop went round once for each iteration */
    LACKS_TIMING = 2, /* its readings of the clock are not in pairs */
    WAS_JOINED = 4,   /* its function was begun again while it ran, as by a second thread */
};
