/* Divides what a suite runs in one process among its tests. callgrind dumps at each of the suite's hooks, and a hook's
 * step says whether the next dump belongs to a test. See symbols/hooks.h.
 *
 * Nothing in the program names the test that begins, so tests are told apart by their order. If not as many begin as
 * the job lists, none of them gets a figure.
 *
 * What runs between two tests is dumped too, and dropped. Zeroing it would be twice as fast, but callgrind then keeps
 * the cost of PLT stubs, and charges that to a later test.
 *
 * The collector has one region for all of them. It is handed over to the measurement, and emptied, whenever the next
 * test begins. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"
#include "format/header.h"

/* Whether a dump of this thread belongs to the test in progress. */
bool tests_want_dump(const Collector *collector, const ThreadState *thread, const char *trigger);
/* Follows the trigger of a dump that has been split. */
bool tests_follow(Collector *collector, ThreadState *thread, const char *trigger, Error *error);
/* Whether only repetitions are left. */
bool tests_are_over(const Collector *collector);
/* In place of accounts_finish. */
bool tests_finish(Collector *collector, Error *error);
