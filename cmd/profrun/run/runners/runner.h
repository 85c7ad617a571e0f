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
    Indexes set_up; /* those of them that must pass */
    Strings locks;
    int64_t width;  /* as in a Task */
    Table prefixes; /* TestPrefix, if it stands for several of the runner's; see discovered.h */
    bool is_serial, is_disabled;
    bool is_fixture; /* it sets up for others, or cleans up */
} RunnerTest;

typedef struct {
    VECTOR(RunnerTest) tests;
    int64_t jobs; /* how many tests the runner would run at once */
    bool is_selection;
    Strings unmeasured; /* sentences */
    /* Of what the runner has run by itself, if that failed; or NULL. */
    const char *failed_name, *failed_output;
} RunnerListing;

typedef struct {
    const char *name;
    bool (*is_its_command)(Strings command);
    /* `cwd` may be NULL. */
    bool (*list)(Arena *arena, Strings command, const char *cwd, RunnerListing *listing, Error *error);
    int failure_status;
    /* Its programs run in turn. It is the tests inside each that it filters, and runs at once. */
    bool runs_suites;
} Runner;
