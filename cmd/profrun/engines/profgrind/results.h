/* Turns the books of the tool's regions into the results of the profile's regions. */
#pragma once

#include "engines/profgrind/reading.h"

/* Moves all that the region has so far to `measured`. */
bool results_close_region(CountsReader *reader, size_t index, Result *measured, Error *error);
/* Fills in the measurement's regions, for a job that does not run a suite's tests. */
bool results_add_all(CountsReader *reader, Error *error);
