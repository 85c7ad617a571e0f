/* Switches instrumentation on when a function is entered, by a breakpoint on it: a trigger.
 *
 * Under `instr-atstart: auto`, every function whose call can change what a region counts is a trigger. So while
 * instrumentation is off, no region is open. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Instrumentation must be off. */
void late_start_arm(Tracees *tracees, Tracee *tracee);
void late_start_disarm(Tracee *tracee);
/* Whether any of the triggers' functions is mapped. */
bool late_start_has_triggers(const Tracee *tracee);

/* For an armed tracee. */
void late_start_on_breakpoint(Tracees *tracees, Tracee *tracee);
void late_start_on_signal(Tracees *tracees, Tracee *tracee);
