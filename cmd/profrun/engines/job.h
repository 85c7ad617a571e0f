/* What is to be measured: a profile, and the program and command that it is applied to. A job is resolved and
 * checked before anything runs, and never changes. It may be executed many times, as with --repeat; see execution.h. */
#pragma once

#include "symbols/targets.h"

/* A test or benchmark of a suite. */
typedef struct {
    const char *name;
    const char *filter; /* the last argument of a command that runs only this one; or NULL */
} Test;
typedef VECTOR(Test) Tests;

/* Whose work counts. */
typedef enum {
    TEST_THREADS_ALL,     /* every thread's, while the test runs */
    TEST_THREADS_OWN,     /* only that of the threads on which the suite begins the test */
    TEST_THREADS_SPAWNED, /* those threads', and all the work of any other but the main thread; for a lone test */
} TestThreads;

/* What one start of a suite's program runs, and which part of each test counts. */
typedef struct {
    Tests tests; /* the tests to run; empty with `is_named` or `next` */
    TestThreads threads;
    bool reenters;        /* a test's function is called once for each of its sections */
    bool may_repeat;      /* the suite may run a test again, and only one run counts */
    int64_t warm_up_runs; /* how many runs come before the one that counts */

    /* The rest is only for an engine that steers tests. */
    bool is_named;        /* the program names each test that begins */
    bool has_functions;   /* the job's other regions are measured in each test, and take its place */
    int64_t warm_up_laps; /* how many iterations of a benchmark's loop come before the one that counts */
    int64_t laps;         /* how many iterations the benchmark is given in all */
    Timing timing;
    /* A placeholder for the filter, or NULL. The program starts with it as its last argument, and gets the real filter
     * at `main`. */
    const char *any_filter;
    /* With `any_filter`, the program forks at `main` for each test that this returns, until NULL. If the program cannot
     * fork there, it runs only the first test. */
    const Test *(*next)(void *self);
    void *self;
} TestBatch;

typedef struct {
    Arena *arena; /* for all that must outlast an execution */
    const Profile *profile;
    const Program *program; /* with the environment and the folder that it runs in */
    const Targets *targets;
    Strings command;
    const char *input;      /* the path of its standard input; NULL for profrun's own */
    const TestBatch *tests; /* for a region of tests; or NULL */
} Job;

/* The target that the result with this name measures. NULL for a test, and for a marker that the profile does not
 * list. */
static inline const Target *target_of_result(const Job *job, const char *name)
{
    const Target *target = targets_find(job->targets, name);
    return target && job->tests && (!job->tests->has_functions || target->kind == REGION_TESTS) ? NULL : target;
}
