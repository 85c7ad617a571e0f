/* Turns callgrind's dumps into regions, one dump at a time, while the program runs.
 *
 * A dump holds what one thread, or one process, ran since its last dump, and names its trigger: the entry or exit of
 * a function, a marker's request, a fork, the end. The plan asks for a dump wherever a window, a marker or a counted
 * call begins or ends. So no region opens or closes in the middle of a dump, and the triggers so far say which are
 * open during the next. Each dump is first split among those regions. Only then is its own trigger followed.
 *
 * A region's costs then pass through three accounts on their thread:
 *
 *   call     The call or window in progress. When it ends it gets its number, and `skip` and `count` decide whether
 *            it moves on or is dropped. A region whose calls are not counted passes over this account. So
 *            does one with inlined copies, whose real calls come here besides, only for their own figures.
 *   pending  What was measured since the last labelled dump. A zeroing drops it.
 *   kept     What a labelled dump has written to a file. Nothing drops it.
 *
 * When a process ends, its threads' `pending` and `kept` join those of the region. At the end of the run, those two
 * are the result. Every instruction is in exactly one dump, and is in one account of a region at a time, so it
 * counts once. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"

typedef enum { DUMP_OTHER, DUMP_AT_EXEC, DUMP_AT_END } DumpKind;

void collector_init(Collector *collector, const Execution *execution, CallgrindPlan *plan, Markers *markers,
                    Measurement *measurement);
void collector_release(Collector *collector);
/* `is_replay` says that the dump holds only what a replay made up. */
bool collector_take(Collector *collector, pid_t pid, const char *path, bool is_replay, DumpKind *kind, Error *error);
/* Whether every region has all the calls that it wants. */
bool collector_is_satisfied(const Collector *collector);
