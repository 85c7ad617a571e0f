/* Late start switches instrumentation on when one of the plan's start functions is entered. Each has a breakpoint, and
 * a tracee that waits for them is "armed".
 *
 * Under `instr-atstart: auto`, every function whose call can change what a region counts is a start function. So while
 * instrumentation is off, no region is open. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Instrumentation must be off. */
void late_start_arm(Tracees *tracees, Tracee *tracee);
void late_start_disarm(Tracee *tracee);
/* Whether any start function is mapped, and so has a breakpoint. */
bool late_start_has_breakpoints(const Tracee *tracee);

/* For an armed tracee. */
void late_start_on_breakpoint(Tracees *tracees, Tracee *tracee);
void late_start_on_signal(Tracees *tracees, Tracee *tracee);
