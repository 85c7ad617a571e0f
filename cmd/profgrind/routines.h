/* Counts the work of each call of a routine (see routine_kinds.h), at its entry, on the edge that leads to it. When one
 * routine calls another, only the outer call counts. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* Translated code calls this at a routine's entry. */
void routines_on_entry(Registers *registers, UWord routine);
/* The running thread has just taken this edge into the loader, for lazy binding. `instructions` are the PLT's
 * instructions that ran only because the function was not yet bound. */
void routines_on_binding(Edge *edge, UInt instructions);
