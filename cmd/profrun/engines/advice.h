/* Warnings that hold whichever engine runs. Each gives the cause and the remedy. */
#pragma once

#include "engines/engine.h"

void advise_before(const Job *job, const Engine *engine, Caveats *caveats);
void advise_after(const Job *job, const Engine *engine, Measurement *measurement);
/* Warns if `object` is another copy of a library in which the region's names were resolved: its functions have the same
 * names, but are not part of the region. `loaded` has the paths of all objects that the run loaded. */
void advise_on_other_copy(const Job *job, const Target *target, const Object *object, Strings loaded,
                          Measurement *measurement);
/* Why a region of functions may have measured nothing. */
const char *why_never_called(Arena *arena, const Target *target);

/* The effective value of `threads`, for a region of any kind. */
Threads threads_of_region(const Job *job, const char *region);
