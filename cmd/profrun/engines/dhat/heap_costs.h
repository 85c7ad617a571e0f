/* One region's allocations in one process, as the cost model has them: an allocation is the cost of the line that
 * called the allocator, and of every call above it. DHAT counts no calls, so each has a count of 0. */
#pragma once

#include "costs/tally.h"
#include "engines/dhat/places.h"

typedef struct {
    Tally tally;
    Arena arena;
    Table callees; /* maps a caller in `tally` and a real function to the callee in `tally` */
    Table entries; /* the calls from outside the region */
} HeapCosts;

/* `stack_depth` is how many callers are kept apart. */
void heap_costs_open(HeapCosts *heap, int64_t stack_depth);
/* `inside` is outermost first, and `caller` is NULL if nothing called the first of them. */
void heap_costs_add(HeapCosts *heap, const CodePlace *caller, CodePlaces inside, const Count *counts);
/* Adds the calls from outside the region, and releases everything but the tally. */
void heap_costs_finish(HeapCosts *heap);
