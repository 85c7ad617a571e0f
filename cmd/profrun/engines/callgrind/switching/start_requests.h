/* Replays the stacks when the program itself starts instrumentation: at its first marker, or with
 * CALLGRIND_START_INSTRUMENTATION. Both are client requests, which are found by their code and get breakpoints. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Sets the breakpoints, unless the program is not expected to start instrumentation. */
void start_requests_watch(Tracees *tracees, Tracee *tracee);
void start_requests_on_breakpoint(Tracees *tracees, Tracee *tracee);
/* Call this when the log says that a request has started instrumentation. It warns if no breakpoint saw that request.
 * No process needs to be stopped. */
void start_requests_confirm(Tracees *tracees);
