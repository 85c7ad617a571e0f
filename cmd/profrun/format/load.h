/* Loads a callgrind file into the cost model. Lines and stacks take most of the memory, so they are kept only on
 * request. */
#pragma once

#include "costs/costs.h"

enum { KEEP_LINES = 1, KEEP_STACKS = 2 };

/* Fills a zeroed Costs, with all parts summed. Release it even if this fails. */
bool costs_load(const char *path, unsigned keep, Costs *costs, Error *error);
