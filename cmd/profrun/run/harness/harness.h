/* Opens a test or benchmark suite, which has a region for each test. Then measure it through batches.h, or plan its
 * tests one by one. The Harness must not move. Close it even if opening fails. */
#pragma once

#include "run/harness/harness_state.h"

bool harness_open(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness, Error *error);
/* Plans the job in `harness->setup` for this batch. */
bool harness_plan(Harness *harness, Batch batch, Error *error);
/* The same for a process that runs only this test. */
bool harness_plan_test(Harness *harness, ListedTest *test, Error *error);
void harness_close(Harness *harness);

/* Whether cargo has started profrun for something that is not measured: a documentation test, or a listing of tests. */
bool harness_passes_over(const Profile *profile, Strings command);
/* Refuses the profile keys that cannot be used with a suite or a runner. */
bool harness_check_keys(const Profile *profile, const RunOptions *options, Error *error);
/* Sets the environment variables that keep a test's counts steady, and then `others`, which is in the form of a Suite's
 * `variables`. */
void set_steady_variables(Setup *setup, const char *others);
/* After a C suite's run: whether no test has begun in it. */
bool harness_has_seen_none(const Harness *harness);
