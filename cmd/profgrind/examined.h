/* How many bytes a call of a routine must examine or write, from its arguments and the program's memory. That depends
 * on the data alone, and not on where it lies. */
#pragma once

#include "profgrind/machine.h"

/* For a call that is about to fault, and for a search that would take too long to follow. */
#define NO_MEASURE (~0ULL)

ULong bytes_examined(const Registers *registers, const RoutineKind *kind);
/* Some of the program's memory may no longer be readable. */
void examined_forget_pages(void);
