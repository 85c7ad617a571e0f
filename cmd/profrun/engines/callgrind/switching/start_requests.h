/* Replays the stacks when the program itself starts instrumentation: at its first marker, or with
 * CALLGRIND_START_INSTRUMENTATION. Both are client requests, which are found by their code and get breakpoints. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Does nothing where the program is not expected to start it. */
void start_requests_watch(Tracees *tracees, Tracee *tracee);
void start_requests_on_breakpoint(Tracees *tracees, Tracee *tracee);
/* The log says that a request has started it. Warns if that one was not seen coming. Needs no stop. */
void start_requests_confirm(Tracees *tracees);
