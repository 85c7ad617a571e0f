/* Warnings that hold whichever engine runs. Each gives the cause and the remedy. */
#pragma once

#include "engines/engine.h"

void advise_before(const Job *job, const Engine *engine, Caveats *caveats);
void advise_after(const Job *job, const Engine *engine, Measurement *measurement);
/* For an object that the run loaded, among all the paths in `loaded`. Another copy of a library has the region's
 * functions, but is not part of it. */
void advise_on_other_copy(const Job *job, const Target *target, const Object *object, Strings loaded,
                          Measurement *measurement);
/* Why a region of functions may have measured nothing. */
const char *why_never_called(Arena *arena, const Target *target);

/* What `threads` comes to for a region of any kind. */
Threads threads_of_region(const Job *job, const char *region);
