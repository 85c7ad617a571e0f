/* What a replay cannot make up for, on one thread's stack. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Warns if the stack is not known whole, and of regions that were open at a start that
 * the user chose. `is_entering` says that the innermost call counts whole. */
void warn_of_stack(Tracees *tracees, Tracee *tracee, const Stack *stack, bool is_entering);
