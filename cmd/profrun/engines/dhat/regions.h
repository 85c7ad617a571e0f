/* Charges each stack's allocations to the regions that it passes through, process by process.
 *
 * A stack is read from its outermost frame. A region is armed by its `within` function, entered at the first member
 * after that, and gets nothing if any frame is excluded. A tail call that is only possible counts for nothing; but if
 * it would change the answer, the region is in doubt, and says so. */
#pragma once

#include "engines/dhat/heap_costs.h"
#include "engines/dhat/stacks.h"
#include "engines/job.h"

typedef struct {
    Tally tally;
    bool was_entered; /* by some stack, even an excluded one */
    Count doubtful_blocks;
    const CodePlace *doubtful_jump;
} HeapRegion;

typedef struct {
    Arena arena;
    const Job *job;
    Places places;
    RoleFinder roles;
    StackMaker stacks;
    HeapRegion *regions;
    Count cut_blocks; /* with a stack that lacks the frames in which a region may have begun */
} HeapRegions;

void heap_regions_open(HeapRegions *heap, const Job *job, LoadedObjects *loaded);
void heap_regions_close(HeapRegions *heap);
bool heap_regions_add_image(HeapRegions *heap, const Image *image, Caveats *caveats, Error *error);
