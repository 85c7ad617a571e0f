/* The cost model, to and from a file in callgrind format. */
#pragma once

#include <stdio.h>

#include "costs/reader.h"

enum { KEEP_LINES = 1, KEEP_STACKS = 2 };

/* Fills a zeroed Costs, with all parts summed. Release it even if this fails. */
bool costs_load(const char *path, unsigned keep, Costs *costs, Error *error);

typedef struct {
    const char *command, *region;
    Count calls; /* -1 if unknown */
} Heading;

void costs_write(const Costs *costs, const Heading *heading, FILE *out);
