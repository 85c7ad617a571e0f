/* Opens a test or benchmark suite, which has a region for each test. Then measure it through batches.h, or plan its
 * tests one by one. It must not move. Close it even if opening fails. */
#pragma once

#include "run/harness/harness_state.h"

bool harness_open(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness, Error *error);
/* Makes `setup` that of this batch. */
bool harness_plan(Harness *harness, Batch batch, Error *error);
/* The same for a process that runs only this test. */
bool harness_plan_test(Harness *harness, ListedTest *test, Error *error);
void harness_close(Harness *harness);

/* Whether cargo has handed over what is not measured: a documentation test, or a request for a listing. */
bool harness_passes_over(const Profile *profile, Strings command);
/* Refuses the keys that no suite and no runner can be measured with. */
bool harness_check_keys(const Profile *profile, const RunOptions *options, Error *error);
/* Gives a test's program the variables that keep its counts steady, and then `others`, as a Suite has them. */
void set_steady_variables(Setup *setup, const char *others);
/* After a C suite's run: whether no test has begun in it. */
bool harness_has_seen_none(const Harness *harness);
