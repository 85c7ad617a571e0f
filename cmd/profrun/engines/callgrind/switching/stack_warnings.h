/* Warnings about what a replay cannot repair on one thread's stack. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Warns if the stack could not be unwound completely, and of regions that were already open at a start that the user
 * chose. `is_entering` says that the innermost call has only just begun, and so is measured in full. */
void warn_of_stack(Tracees *tracees, Tracee *tracee, const Stack *stack, bool is_entering);
