/* Works out how many bytes a call of a routine must examine or write, from its arguments and the program's memory. The
 * number depends only on the data, and not on its address or alignment. */
#pragma once

#include "profgrind/machine.h"

/* For a call that is about to fault, and for a search that would take too long to follow. */
#define NO_MEASURE (~0ULL)

ULong bytes_examined(const Registers *registers, const RoutineKind *kind);
/* Some of the program's memory may no longer be readable. */
void examined_forget_pages(void);
