/* The one writer of baselines. People commit them, so a file has no paths or times, its order is fixed, and each
 * region's totals stand on the line with its name. A change to what is written raises BASELINE_FORMAT. */
#pragma once

#include "gate/snapshot.h"

/* Fails if the file exists and is not a baseline. */
bool baseline_check_replaceable(const char *path, Error *error);
/* `keeps_others` is for a run of only some regions or cases: the file's other regions stay. */
bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error);
