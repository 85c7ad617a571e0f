/* The interface of a test runner, such as ctest. It is asked which programs it would run, and how. profrun then runs
 * them, so the runner itself is never measured. */
#pragma once

#include "run/runners/expectation.h"
#include "store/record.h"

/* One command of the runner's. Its program may be a suite with many tests. */
typedef struct {
    const char *name;
    Strings command; /* none if its program was not found */
    const char *cwd;
    Strings env;    /* NAME=VALUE, or NAME alone to remove it */
    double timeout; /* in seconds without valgrind; or 0 */
    Expectation expected;
    Strings required_files;
    Indexes after;  /* the tests that come first */
    Indexes set_up; /* those of `after` that must pass */
    Strings locks;
    int64_t width;  /* as in a Task */
    Table prefixes; /* TestPrefix, if it joins several of the runner's tests; see discovered.h */
    bool is_serial, is_disabled;
    bool is_fixture; /* it sets up for others, or cleans up */
} RunnerTest;

typedef struct {
    VECTOR(RunnerTest) tests;
    int64_t jobs; /* how many tests the runner would run at once */
    bool is_selection;
    Strings unmeasured; /* notes for the user on what is not measured */
    /* The name and output of any tests that the runner ran by itself and that failed; or NULL. */
    const char *failed_name, *failed_output;
} RunnerListing;

typedef struct {
    const char *name;
    bool (*is_its_command)(Strings command);
    /* `cwd` may be NULL. */
    bool (*list)(Arena *arena, Strings command, const char *cwd, RunnerListing *listing, Error *error);
    int failure_status;
    /* The runner starts its programs one at a time. Its filters and jobs apply to the tests inside each program. */
    bool runs_suites;
} Runner;
