/* Runs a planned job, and stores it as a run folder. If it fails, an earlier run in that folder stays whole. The
 * workspace is removed either way. */
#pragma once

#include "run/setup.h"

/* True if the run is finished, however the program ended: the record says how. `stored` gets the folder. */
bool measure(const Setup *setup, const RunOptions *options, Record *record, const char **stored, Error *error);
