/* --repeat: how much the counts vary from run to run, and in which functions. Only the first run is stored; but where
 * the event is a time, each region gets the costs of its median run. */
#pragma once

#include <sys/types.h>

#include "run/setup.h"

/* Runs the job again as often as the options ask, and adds the spread to each region of the first run's record. Does
 * nothing if the first run failed. `input_offset` is the position of standard input before the first run, or -1. */
bool repeat_runs(const Setup *setup, const RunOptions *options, off_t input_offset, bool was_interrupted,
                 Record *record, Error *error);
