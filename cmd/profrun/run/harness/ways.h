/* The ways of running a listed test (see harness_state.h): which is tried first, and which comes next when a run shows
 * that one does not suit the test.
 *
 * A test's name only suggests the first way. Its real properties, such as whether it runs on several threads, are
 * learnt from its run. */
#pragma once

#include "run/harness/harness_state.h"

#define SKIPPED "the suite skipped it"

/* Whether the program can be given its filter at `main`. */
bool way_can_fork(const Harness *harness);
Way way_at_first(const Harness *harness, const ListedTest *test);
/* Fills in `planned` for this way. Its `tests` must be set already. */
void way_plan(const Harness *harness, Way way, TestBatch *planned);
/* Call it for a test that has passed. Returns whether the test must run again, and updates `way` for that run. */
bool way_change(const Harness *harness, const TestRun *run, Way *way);
/* Sets the number of calls of a benchmark's result, and adds a note if it could not be warmed up or timed as intended.
 * `report` is the suite's output from the test's name on; or NULL. */
void way_describe(const Harness *harness, const ListedTest *test, const char *report, Measurement *measurement);

bool has_exited_well(const Outcome *outcome);
/* Clears the failure of a process whose failed tests will run again. */
void forget_ending(Measurement *measurement);
