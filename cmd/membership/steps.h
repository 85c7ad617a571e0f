/* What the entry or the exit of one of a suite's functions means for the test that runs. */
#pragma once

#include <stdint.h>

typedef enum {
    STEP_NONE,
    STEP_BEGIN,   /* A test begins, and counts. A nested STEP_BEGIN starts no new test. */
    STEP_END,     /* undoes a STEP_BEGIN */
    STEP_RESTART, /* the counts since the test began were set-up, and are dropped */
    STEP_PAUSE,
    STEP_RESUME,
} Step;

/* A habit is anything else that a suite's function does. Only profgrind acts on habits. */
enum {
    TAKES_ARGUMENTS = 1, /* it is `main` */
    READS_CLOCK = 2,
    HIDES_CLOCK = 4,       /* clock readings in its callees are the suite's, not the benchmark's */
    TAKES_TIME = 8,        /* the benchmark calls it to report a time that it has measured */
    TAKES_ITERATIONS = 16, /* its second or third argument is the number of iterations */
    HOLDS_ITERATIONS = 32, /* its first argument points to a struct that holds that number */
};

/* An enrolment describes the arguments through which a program registers tests with its suite at run time. Arguments
 * are numbered from 1, with 0 for none. */
typedef struct {
    uint8_t name, function; /* with no `function`, the registering call is itself the test */
    uint8_t rows, count;    /* or a table whose rows begin with a name and a function; one row if no `count` */
    uint8_t row_size;
    uint8_t state_at; /* the offset in a row of the pointer that the test's argument points to; or 0 */
    uint8_t group;    /* the name of the tests' group */
    uint8_t is_early; /* these tests run only after later calls have registered more */
} Enrolment;

/* How much of a benchmark's iteration counts. */
typedef enum {
    TIMED_WHOLE,
    TIMED_BY_CLOCK,       /* what lies between its own readings of the clock */
    TIMED_BY_INNER_CLOCK, /* the same, inside a first and a last reading that are the suite's */
} Timing;

/* Flags that a test may report when it ends. */
enum {
    LACKS_LAP = 1,    /* no loop was found that runs once for each iteration */
    LACKS_TIMING = 2, /* its readings of the clock are not in pairs */
    WAS_JOINED = 4,   /* its function was entered again while it ran, for example by a second thread */
};
