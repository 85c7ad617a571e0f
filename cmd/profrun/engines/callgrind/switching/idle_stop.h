/* Switches instrumentation off while no region needs it: between its calls, and for good once each has its count.
 *
 * Now and then the process is asked to stop, in a way that never wakes it. If no trigger's function is on callgrind's
 * stacks, the triggers are set again, only to watch. If none is hit for a while, instrumentation goes off and late
 * start takes over. Since no region is open at either switch, no result depends on when they happen. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Asks the tracees that are due for a stop, and sets the timer for the next. All that the log holds must have been
 * followed. The tracees are running. */
void idle_stop_poll(Tracees *tracees);
/* Every region has its count. */
void idle_stop_finish(Tracees *tracees);
/* Instrumentation has just begun, or a process that has it on is new. */
void idle_stop_on_start(Tracees *tracees, Tracee *tracee);
/* `is_busy` says that the stop was for a replay or a signal handler. */
void idle_stop_on_stop(Tracees *tracees, Tracee *tracee, bool is_busy);
/* The user has taken over, so that instrumentation stays as it is put. */
void idle_stop_rule_out(Tracee *tracee);
