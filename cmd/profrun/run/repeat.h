/* --repeat: how far the counts vary from run to run, and in which functions. One run is stored: the first, or
 * for a time, each region's median. */
#pragma once

#include <sys/types.h>

#include "run/setup.h"

/* Runs the job again as often as the options ask, and adds the spread to each region of the first run's record. A
 * median replaces the region's tally. Does nothing if that run did not go well. `input_offset` is where
 * standard input stood before it, or -1. */
bool repeat_runs(const Setup *setup, const RunOptions *options, off_t input_offset, bool was_interrupted,
                 Record *record, Error *error);
