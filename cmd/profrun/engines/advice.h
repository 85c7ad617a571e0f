/* Warnings that hold whichever engine runs. Each gives the cause and the remedy. */
#pragma once

#include "engines/job.h"
#include "engines/measurement.h"

/* `sees_fibers` is the engine's. */
void advise_before(const Job *job, bool sees_fibers, Caveats *caveats);
void advise_after(const Job *job, bool sees_fibers, Measurement *measurement);
/* For an object that the run loaded, among all the paths in `loaded`. Another copy of a library has the region's
 * functions, but is not part of it. */
void advise_on_other_copy(const Job *job, const Target *target, const Object *object, Strings loaded,
                          Measurement *measurement);
/* Why a region of functions may have measured nothing. */
const char *why_never_called(Arena *arena, const Target *target);

/* Whether the work of other threads is in a region, while it is open. */
bool counts_all_threads(const Job *job, const char *region);
