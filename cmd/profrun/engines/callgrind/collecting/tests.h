/* Divides what a suite runs in one process among its tests. callgrind dumps at each of the suite's hooks, and a hook's
 * step says whether the next dump belongs to a test. See symbols/hooks.h.
 *
 * What runs between two tests is dumped too, and dropped. Zeroing it would be twice as fast, but callgrind then keeps
 * the cost of PLT stubs, and charges that to a later test. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"
#include "format/header.h"

/* Whether a dump of this thread belongs to the test in progress. */
bool tests_want_dump(const Collector *collector, const ThreadState *thread, const char *trigger);
/* Follows the trigger of a dump that has been split. */
bool tests_follow(Collector *collector, ThreadState *thread, const char *trigger, Error *error);
/* In place of accounts_finish. */
bool tests_finish(Collector *collector, Error *error);
