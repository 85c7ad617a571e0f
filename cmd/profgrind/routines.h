/* Counts the work of each call of a routine, at its entry, on the edge that leads to it. A routine that another one
 * calls is only a part of that. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* Translated code calls this at the entry of one. */
void routines_on_entry(Registers *registers, UWord routine);
/* The running thread has just taken this edge to the loader. `instructions` are those that the PLT ran only for that.
 */
void routines_on_binding(Edge *edge, UInt instructions);
