/* What is to be measured: a profile, and the program and command that it is applied to. A job is resolved and
 * checked before anything runs, and never changes. It may be executed many times, as with --repeat; see execution.h. */
#pragma once

#include "symbols/targets.h"

/* A test or benchmark of a suite. */
typedef struct {
    const char *name;
    int64_t iterations; /* over all its threads */
    int64_t threads;    /* on which the suite begins it */
    bool is_wanted;     /* if not, it only runs because the suite's filter cannot leave it out */
} Test;
typedef VECTOR(Test) Tests;

/* Whose work counts. */
typedef enum {
    TEST_THREADS_ALL,     /* every thread's, while the test runs */
    TEST_THREADS_OWN,     /* that of those on which the suite begins it */
    TEST_THREADS_SPAWNED, /* and all the work of any other but the main one; only for a test that runs alone */
} TestThreads;

/* What a suite runs in one process, in its order. */
typedef struct {
    Tests tests;
    TestThreads threads;
    bool reenters;   /* a test's function is called once for each of its sections */
    bool may_repeat; /* the suite may run a test again, to time it better; only its first run counts */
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
