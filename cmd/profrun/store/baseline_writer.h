/* Writes baselines. People commit these files, so a baseline has no paths or timestamps, its order is fixed, and each
 * region's totals are on the same line as its name.
 *
 * Saving updates an existing baseline. It removes a region only if the run should have measured that region and did
 * not, so it keeps the regions of other programs and those that a selection left out. It refuses to replace or remove a
 * region that has a different first event, and to remove a region that came from another profile. */
#pragma once

#include "store/stored_run.h"

/* Fails if the file exists and is not a baseline. */
bool baseline_check_replaceable(const char *path, Error *error);
/* `run` must have its outlines. A lock serializes concurrent saves to the same file. */
bool baseline_save(const char *path, const StoredRun *run, Error *error);
