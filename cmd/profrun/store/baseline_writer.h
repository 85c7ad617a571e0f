/* The one writer of baselines. People commit them, so a file has no paths or times, its order is fixed, and each
 * region's totals stand on the line with its name.
 *
 * A save takes out only what the run has shown to be gone. It keeps the regions of other programs, and those that a
 * selection left out. It refuses a run that would put figures of another kind, or of another profile, in their place.
 */
#pragma once

#include "store/stored_run.h"

/* Fails if the file exists and is not a baseline. */
bool baseline_check_replaceable(const char *path, Error *error);
/* `run` must have its outlines. Saves to one file take turns. */
bool baseline_save(const char *path, const StoredRun *run, Error *error);
