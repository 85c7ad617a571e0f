/* Writes the cost model as a callgrind file, for profrun, KCachegrind and callgrind_annotate. The same model always
 * gives the same bytes, and reads back equal. */
#pragma once

#include <stdio.h>

#include "base/files.h"
#include "costs/costs.h"

typedef struct {
    const char *command, *region;
    Count calls;   /* or UNKNOWN_CALLS */
    TreeCopy copy; /* paths inside this copy are written as those of the original */
} Heading;

void costs_write(const Costs *costs, const Heading *heading, FILE *out);
