/* valgrind counts an instruction such as `rep movsb` once for each byte, though a processor does many bytes at a time.
 * A region that spends much of its count there is far cheaper than its count suggests. */
#pragma once

#include "engines/measurement.h"
#include "symbols/loaded.h"

/* It needs line information: the instruction is known by its line. */
void warn_of_repetition(Arena *arena, LoadedObjects *loaded, const Result *region, Caveats *caveats);
