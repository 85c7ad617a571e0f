/* Measures a suite's batches, a few at a time, and stores them as one run with a region for each test. What the
 * tests print is kept in the run's suite.log, and shown if they fail. A test that fails does not stop the others. */
#pragma once

#include "run/harness/harness.h"

/* `stored` gets the folder, and `interruption` the signal that cut the run short, or 0. */
bool harness_measure(Arena *arena, Harness *harness, const RunOptions *options, const char **stored, int *interruption,
                     Error *error);
