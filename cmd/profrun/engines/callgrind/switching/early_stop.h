/* Switches instrumentation off for good once every region has its count. Nothing that runs after that is in a region,
 * so no result depends on when it happens. The process is asked in a way that never wakes it. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Every region has its count. */
void early_stop_begin(Tracees *tracees);
/* Asks the tracees that are due for a stop, and sets the timer for the next. The tracees are running. */
void early_stop_poll(Tracees *tracees);
/* For a stop that was neither a replay's nor a signal handler's. */
void early_stop_on_stop(Tracees *tracees, Tracee *tracee);
