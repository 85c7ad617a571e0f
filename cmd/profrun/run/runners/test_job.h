/* Measures one of a runner's commands, as a suite or as a plain program. Open the TestJob, run it, and close it, even
 * if opening fails. It must not move. */
#pragma once

#include "run/harness/harness.h"
#include "run/runners/runner.h"

typedef enum {
    TEST_IS_SUITE,
    TEST_IS_PROGRAM, /* it is measured from `main`; for a script, from `main` in each of the project's programs */
    TEST_IS_NATIVE,  /* it must run, but has nothing to measure */
    TEST_IS_IDLE,
} TestKind;

typedef struct {
    const Runner *runner;
    const RunnerTest *test;
    Profile profile;
    RunOptions options;
    TestKind kind;
    Harness harness; /* for a program, only its setup is used */
} TestJob;

/* `options` have the folder for its run. A test that is not `in_shard` runs only if it is a fixture. */
bool test_job_open(Arena *arena, const Runner *runner, const RunnerTest *test, const Profile *profile,
                   const RunOptions *options, bool in_shard, TestJob *job, Error *error);
/* The test's output is left in `log`, unless it is a suite, whose run folder holds it. `has_said_why` is set if the
 * suite's failed tests have been reported already. */
bool test_job_run(TestJob *job, const char *log, Ending *ending, const char **output, bool *has_said_why, Error *error);
void test_job_close(TestJob *job);
