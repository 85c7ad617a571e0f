/* Switches instrumentation off for good once every region has its count. Nothing that runs after that is in a region,
 * so no result depends on when it happens. The request to stop never wakes a process that is blocked in a system
 * call. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Call this once every region has its count. */
void early_stop_begin(Tracees *tracees);
/* Asks each tracee whose request is due to stop, and sets the timer for the next request. The tracees must be
 * running. */
void early_stop_poll(Tracees *tracees);
/* Call this at a stop that was not for a replay or a signal handler. */
void early_stop_on_stop(Tracees *tracees, Tracee *tracee);
