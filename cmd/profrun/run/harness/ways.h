/* The ways of running a listed test: which is tried first, and which follows when a run shows that one does not suit.
 *
 * A test's name only hints at the first way. What the test is, such as on how many threads, is learnt from its run. */
#pragma once

#include "run/harness/harness_state.h"

#define SKIPPED "the suite skipped it"

/* Whether the program can be given its filter at `main`. */
bool way_can_fork(const Harness *harness);
Way way_at_first(const Harness *harness, const ListedTest *test);
/* `planned` has its tests already. */
void way_plan(const Harness *harness, Way way, TestBatch *planned);
/* For a test that has passed. Returns whether it must run again, in the way that this gives. */
bool way_change(const Harness *harness, const TestRun *run, Way *way);
/* Gives the test's result its calls, and a note if its way is not the one that it should have had. `report` is what the
 * suite printed of it, from its name on; or NULL. */
void way_describe(const Harness *harness, const ListedTest *test, const char *report, Measurement *measurement);

bool has_exited_well(const Outcome *outcome);
/* For a process whose failures are to be tried again. */
void forget_ending(Measurement *measurement);
